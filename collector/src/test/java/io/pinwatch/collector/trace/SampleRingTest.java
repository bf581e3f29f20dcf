package io.pinwatch.collector.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SampleRingTest {
  private static final int PAGE = 4096;
  private static final int DATA = 2048;
  private static final int KERNEL_MODE = 1;

  /** Writes records as the kernel does. */
  static final class Records {
    final ByteBuffer bytes = ByteBuffer.allocate(DATA).order(ByteOrder.LITTLE_ENDIAN);

    Records add(int type, int misc, long... body) {
      bytes.putInt(type).putShort((short) misc).putShort((short) (8 + 8 * body.length));
      Arrays.stream(body).forEach(bytes::putLong);
      return this;
    }

    Records sample(int mode, int pid, long time, long register, long address, long... stack) {
      long[] body = new long[7 + CpuSample.STACK_BYTES / 8];
      long[] head = {
        pair(pid, pid + 1), time, SampleRing.ABI_64, register, address, CpuSample.STACK_BYTES
      };
      System.arraycopy(head, 0, body, 0, head.length);
      System.arraycopy(stack, 0, body, head.length, stack.length);
      body[body.length - 1] = 8L * stack.length;
      return add(Ring.SAMPLE, mode, body);
    }

    Records mapping(int pid, long time, String path) {
      long name =
          ByteBuffer.wrap(Arrays.copyOf(path.getBytes(UTF_8), 8))
              .order(ByteOrder.LITTLE_ENDIAN)
              .getLong();
      long self = pair(pid, pid);
      return add(Ring.MMAP2, 0, self, 4096, 8192, 512, 0, 77, 0, 0, name, self, time);
    }

    byte[] toArray() {
      return Arrays.copyOf(bytes.array(), bytes.position());
    }
  }

  static long pair(int low, int high) {
    return low | (long) high << 32;
  }

  static SampleRing ring(byte[] records, Architecture architecture) {
    ByteBuffer memory = ByteBuffer.allocate(PAGE + DATA);
    var ring = new SampleRing(memory, PAGE, architecture);
    memory.put(PAGE, records, 0, Math.min(DATA, records.length)).putLong(Ring.HEAD, records.length);
    return ring;
  }

  /** What the rings tell of all processes but 99. */
  static List<String> drain(SampleRing... rings) {
    var heard = new ArrayList<String>();
    Ring.drain(
        List.of(rings),
        Long.MAX_VALUE,
        new SampleListener() {
          @Override
          public boolean watches(int pid) {
            return pid != 99;
          }

          @Override
          public void sampled(int pid, int tid, CpuSample sample) {
            heard.add(
                (tid + " at " + sample.address + (sample.atSystemCall ? " call " : " "))
                    + Arrays.toString(Arrays.copyOf(sample.copy().stack, sample.depth)));
          }

          @Override
          public void mapped(int pid, CodeMapping mapping) {
            heard.add(pid + " " + mapping);
          }

          @Override
          public void forked(int pid, int parentPid) {
            heard.add(pid + " from " + parentPid);
          }

          @Override
          public void executed(int pid) {
            heard.add(pid + " executes");
          }
        });
    return heard;
  }

  @Test
  void samplesComeAfterTheRecordsThatExplainThem() {
    var first =
        new Records()
            .sample(SampleRing.USER_MODE, 7, 40, 1, 5000, 11, 12)
            .sample(SampleRing.USER_MODE, 99, 50, 1, 5000);
    var second =
        new Records()
            .add(Ring.FORK, 0, pair(7, 3), pair(7, 3), 10, pair(3, 3), 10)
            .add(Ring.COMM, SampleRing.EXEC, pair(7, 7), 'a', pair(7, 7), 20)
            .mapping(7, 30, "/a.so")
            // A new thread and a new name change no mapping.
            .add(Ring.FORK, 0, pair(7, 7), pair(8, 7), 31, pair(7, 7), 31)
            .add(Ring.COMM, 0, pair(7, 8), 'b', pair(7, 8), 32);
    assertThat(
            drain(
                ring(first.toArray(), Architecture.X86_64),
                ring(second.toArray(), Architecture.X86_64)))
        .containsExactly(
            "7 from 3",
            "7 executes",
            "7 " + new CodeMapping(4096, 12288, 512, 77, "/a.so"),
            "8 at 5000 [11, 12]");
  }

  @Test
  void onX86RcxTellsASystemCallFromAPageFault() {
    var records =
        new Records()
            .sample(KERNEL_MODE, 7, 1, 5000, 5000)
            .sample(SampleRing.USER_MODE, 7, 2, 5000, 5006)
            .sample(KERNEL_MODE, 7, 3, 64, 5000);
    assertThat(drain(ring(records.toArray(), Architecture.X86_64)))
        .containsExactly("8 at 5000 call []", "8 at 5006 call []", "8 at 5000 []");
  }

  @Test
  void onAarch64TheLinkRegisterComesFirstAndSignaturesAreRemoved() {
    var records = new Records().sample(SampleRing.USER_MODE, 7, 1, 6000, 5000, 0x2aL << 48 | 7000);
    assertThat(drain(ring(records.toArray(), Architecture.AARCH64)))
        .containsExactly("8 at 5000 [6000, 7000]");
  }

  @Test
  void aThreadThatIsExitingHasNoAddress() {
    var records = new Records().add(Ring.SAMPLE, KERNEL_MODE, pair(7, 8), 1, 0, 0);
    assertThat(drain(ring(records.toArray(), Architecture.X86_64))).containsExactly("8 at 0 []");
  }

  @Test
  void lostRecordsAreNoticed() {
    SampleRing ring =
        ring(new Records().add(Ring.LOST, 0, 7, 5, pair(7, 7), 1).toArray(), Architecture.X86_64);
    assertThat(drain(ring)).isEmpty();
    assertThat(ring.lossy).isTrue();
  }
}
