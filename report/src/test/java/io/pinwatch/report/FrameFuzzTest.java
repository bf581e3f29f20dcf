package io.pinwatch.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.BadFrameException;
import io.pinwatch.frame.Frames;
import io.pinwatch.live.job.JobStatuses;
import io.pinwatch.live.job.JobTracker;
import io.pinwatch.live.node.JobOnNode;
import io.pinwatch.live.node.NodeTracker;
import io.pinwatch.live.tables.RunAssembler;
import io.pinwatch.testing.FieldEdit;
import io.pinwatch.testing.FuzzTarget;
import io.pinwatch.testing.SampleNode;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A frame is refused, or the analysis takes it among sound ones and its job can be shown. The first
 * byte says what the input is: a frame, a frame before compression, or edits to the sound ones.
 */
class FrameFuzzTest extends FuzzTarget {
  private static final long RESTART_AT = 4000;

  /** With a gap, and with one that comes late. */
  private static final List<Frame> SOUND =
      IntStream.of(1, 2, 6, 7, 4, 80).mapToObj(SampleNode::frame).toList();

  @Override
  protected List<byte[]> seeds() {
    Frame frame = SOUND.get(2);
    var seeds = new ArrayList<>(List.of(Frames.encode(frame)));
    seeds.add(
        ByteBuffer.allocate(1 + frame.getSerializedSize())
            .put((byte) 0)
            .put(frame.toByteArray())
            .array());
    for (int field = 0; field < 100; field += 10) {
      seeds.add(new byte[] {1, 62, (byte) field, 0, 1, 4, (byte) (field + 5), 1, 2});
    }
    return seeds;
  }

  @Override
  protected void check(byte[] input) throws IOException {
    List<Frame> frames;
    try {
      frames = frames(input);
    } catch (BadFrameException | InvalidProtocolBufferException refusal) {
      assertThat(refusal.getMessage()).isNotBlank();
      return;
    }
    var node = new NodeTracker();
    var job = new JobTracker(Thresholds.DEFAULTS);
    var jobsOnNodes = new LinkedHashMap<String, JobOnNode>();
    long now = 0;
    for (Frame frame : frames) {
      now += 1000;
      for (JobOnNode jobOnNode : node.accept(frame, now, jobsOnNodes::get)) {
        jobsOnNodes.put(jobOnNode.key(), jobOnNode);
        var _ = jobOnNode.dueSnapshot();
        job.accept(jobOnNode.summary(Thresholds.DEFAULTS));
        assertThat(JobStatuses.job(job.status("job")).id()).isEqualTo("job");
      }
      if (now == RESTART_AT) {
        node = NodeTracker.parse(node.toBytes());
        job = JobTracker.parse(job.toBytes(), Thresholds.DEFAULTS);
        jobsOnNodes.replaceAll((_, jobOnNode) -> JobOnNode.parse(jobOnNode.toBytes()));
      }
    }
    if (!jobsOnNodes.isEmpty()) {
      Renderings.check(
          List.of(RunAssembler.of(job, "job", List.copyOf(jobsOnNodes.values()), now)));
    }
  }

  private static List<Frame> frames(byte[] input)
      throws BadFrameException, InvalidProtocolBufferException {
    var frames = new ArrayList<>(SOUND);
    if (input.length == 0 || input[0] == 'P') {
      frames.set(2, Frames.decode(input));
    } else if (input[0] == 0) {
      frames.set(2, Frame.parseFrom(Arrays.copyOfRange(input, 1, input.length)));
    } else {
      // Four bytes are one edit, of which the first has a bit for each frame that it applies to.
      for (int at = 1; at + 3 < input.length; at += 4) {
        var edit = new FieldEdit(input[at + 1] & 0xff, input[at + 2] & 0xff, input[at + 3] & 0xff);
        for (int frame = 0; frame < frames.size(); frame++) {
          if ((input[at] >> frame & 1) == 1) {
            frames.set(frame, edit.applyTo(frames.get(frame)));
          }
        }
      }
    }
    var accepted = new ArrayList<Frame>();
    for (Frame frame : frames) {
      accepted.add(SOUND.contains(frame) ? frame : Frames.decode(Frames.encode(frame)));
    }
    return accepted;
  }
}
