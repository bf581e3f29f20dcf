package io.pinwatch.collector.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StatTest {
  @Test
  void theKernelsOwnLineIsRead() {
    var stat = new Stat();

    assertThat(stat.parse(new ProcReader().readOnce("/proc/self/stat"))).isTrue();

    assertThat(stat.name).isEqualTo("java");
    assertThat((long) stat.parentPid)
        .isEqualTo(ProcessHandle.current().parent().orElseThrow().pid());
    assertThat(stat.start).isBetween(1L, Host.local().clock().getAsLong() / 1_000_000);
    assertThat(SysTopology.read(Path.of("/")).online().contains(stat.lastPu)).isTrue();
  }
}
