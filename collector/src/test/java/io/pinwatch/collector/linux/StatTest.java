package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.topology.PuSet;
import java.nio.file.Path;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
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

  @Property(tries = 5000, seed = "5")
  void anyBytesGiveValuesInRangeOrARefusal(@ForAll long seed) {
    var random = new Random(seed);
    byte[] alphabet = "() 0123456789999-\nRZ".getBytes(UTF_8);
    byte[] bytes = new byte[random.nextInt(200)];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = alphabet[random.nextInt(alphabet.length)];
    }
    var stat = new Stat();

    assertThat(stat.parse(new Fields().over(bytes, bytes.length)) ? stat.lastPu : 0)
        .isBetween(0, PuSet.MAX_PUS - 1);
  }
}
