package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitChannelsTest {
  @ParameterizedTest
  @CsvSource({
    "futex_wait_queue_me, S, , LOCK",
    "futex_do_wait, S, , LOCK",
    "pipe_wait, S, , PIPE",
    "anon_pipe_write, S, , PIPE",
    "unix_stream_read_generic, S, , PIPE",
    "hrtimer_nanosleep, S, , TIMER",
    "inet_csk_accept, S, , NETWORK",
    "wait_woken, S, socket:[77], NETWORK",
    "wait_woken, S, /dev/pts/1, OTHER",
    "ptlrpc_set_wait, S, , DISK",
    "xlog_wait_on_iclog, D, , DISK",
    "kernel_clone, D, , OTHER",
    "poll_schedule_timeout.constprop.0, S, , OTHER",
    "do_sigtimedwait, S, , OTHER",
    "0, R, ,"
  })
  void aSleepIsKnownByItsKernelFunction(
      String channel, String state, String descriptor, SleepReason expected, @TempDir Path thread)
      throws IOException {
    Files.writeString(thread.resolve("wchan"), channel);
    Files.writeString(thread.resolve("stat"), "7 (a) D (b) " + state + " 1 7");
    if (descriptor != null) {
      Files.writeString(thread.resolve("syscall"), "0 0x1a 0x7f00 0x1");
      Files.createSymbolicLink(
          Files.createDirectory(thread.resolve("fd")).resolve("26"), Path.of(descriptor));
    }
    assertThat(WaitChannels.read(thread)).isEqualTo(expected);
  }
}
