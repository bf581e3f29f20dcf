package io.pinwatch.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.pinwatch.testing.SimulatedJob;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.Machine;
import io.pinwatch.wire.ProcessSample;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FramesTest {
  private static final Frame FRAME =
      new SimulatedNode("n1", 256).runs("job", "ada", 256, 256, 1, 99).frame(50);

  private static void assertRefused(Consumer<Frame.Builder> damage, String reason) {
    Frame.Builder frame = FRAME.toBuilder();
    damage.accept(frame);
    assertThatThrownBy(() -> Frames.decode(Frames.encode(frame.build())))
        .isInstanceOf(BadFrameException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aFrameDecodesAlone() throws BadFrameException {
    assertThat(Frames.decode(Frames.encode(FRAME))).isEqualTo(FRAME);
  }

  @Test
  void theLargestNodeFitsInAFrame() throws BadFrameException {
    var node = new SimulatedNode("n1", PuSet.MAX_PUS);
    SimulatedJob job = node.job();
    for (int pid = 1; pid <= Frames.MAX_THREADS; pid++) {
      job.process(pid, 0, "p" + pid, pid).thread().pinned(pid % PuSet.MAX_PUS).runs(0.1);
    }

    assertThat(Frames.decode(Frames.encode(node.frame(9))).getJobs(0).getProcessesCount())
        .isEqualTo(Frames.MAX_THREADS);
  }

  @Test
  void junkACutAndANewerVersionAreNamed() {
    byte[] bytes = Frames.encode(FRAME);
    assertThatThrownBy(() -> Frames.decode("junk".getBytes(UTF_8)))
        .hasMessageContaining("does not start as");
    assertThatThrownBy(() -> Frames.decode(Arrays.copyOf(bytes, bytes.length - 1)))
        .hasMessageContaining("cut short");
    bytes[2] = 2;
    assertThatThrownBy(() -> Frames.decode(bytes)).hasMessageContaining("format 2");
  }

  @Test
  void limitsHold() {
    assertRefused(
        frame ->
            frame
                .getJobsBuilder(0)
                .addAllProcesses(
                    Collections.nCopies(2_000_000, ProcessSample.getDefaultInstance())),
        "parts");
    assertRefused(
        frame -> frame.setMachine(ByteString.copyFrom(new byte[Frames.MAX_BYTES])),
        "more than 16 MiB");
    assertRefused(
        frame -> frame.getJobsBuilder(0).getThreadsBuilder().setCount(Frames.MAX_THREADS + 1),
        "more than 65536 threads");
    assertRefused(
        frame ->
            frame.setMachine(
                Machine.newBuilder().setCount(PuSet.MAX_PUS + 1).build().toByteString()),
        "8192 PUs");
    assertRefused(frame -> frame.setNode("n".repeat(2000)), "1024 characters");
  }

  @Test
  void framesThatContradictThemselvesAreRefused() {
    assertRefused(Frame.Builder::clearNode, "names no node");
    assertRefused(frame -> frame.addJobs(frame.getJobs(0)), "a job twice");
    assertRefused(frame -> frame.getJobsBuilder(0).clearProcesses(), "process is 0");
    assertRefused(frame -> frame.getJobsBuilder(0).getThreadsBuilder().clearCpu(), "no CPU time");
    assertRefused(
        frame ->
            frame.getJobsBuilder(0).getThreadsBuilder().setWait(DeltaCoding.encode(3, row -> row)),
        "fewer than 256 entries");
    assertRefused(frame -> frame.getJobsBuilder(0).setAllocation("3-1"), "no range of PUs");
    assertRefused(
        frame ->
            frame
                .getJobsBuilder(0)
                .getSwitchesBuilder()
                .addSplitThread(999)
                .addSplitPu(0)
                .addSplitMicros(1),
        "out of range");
  }
}
