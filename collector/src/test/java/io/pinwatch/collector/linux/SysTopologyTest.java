package io.pinwatch.collector.linux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.pinwatch.run.Pu;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SysTopologyTest {
  @TempDir Path root;

  @Test
  void coreIdsThatRepeatAcrossPackagesAreDifferentCores() {
    Topology topology = SysTopology.read(new FakeHost(root).root);

    assertThat(topology.pus()).extracting(Pu::core).containsExactly(0, 1, 2, 3, 0, 1, 2, 3);
    assertThat(topology.pus()).extracting(Pu::numa).containsExactly(0, 0, 8, 8, 0, 0, 8, 8);
    assertThat(List.of(topology.distance(0, 4), topology.distance(0, 1), topology.distance(0, 2)))
        .containsExactly(Distance.SMT, Distance.CORE, Distance.PACKAGE);
  }

  @Test
  void offlinePusLeaveGapsAndIsolatedOnesAreMarked() {
    var host = new FakeHost(root);
    host.online("1-2,5");
    host.write("sys/devices/system/cpu/isolated", "5-7");

    Topology topology = SysTopology.read(root);

    assertThat(topology.pus())
        .extracting(Pu::pu, Pu::core)
        .containsExactly(tuple(1, 0), tuple(2, 1), tuple(5, 0));
    assertThat(topology.isolated()).hasToString("5");
  }

  @Test
  void whatSysfsLacksIsAbsent() {
    var host = new FakeHost(root);
    host.remove("sys/devices/system/node");
    host.remove("sys/devices/system/cpu/cpu0");

    assertThat(SysTopology.read(root).pus().getFirst())
        .isEqualTo(new Pu(0, 0, null, null, null, null));
  }

  @Test
  void aFolderWithoutAMachineIsRefused() {
    assertThatThrownBy(() -> SysTopology.read(root)).hasMessageContaining("cpu/online is missing");
  }

  @Test
  void filesMayEndInANewlineAndANul() throws IOException {
    List<Pu> plain = SysTopology.read(new FakeHost(root).root).pus();
    try (Stream<Path> files = Files.walk(root.resolve("sys"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Files.writeString(file, "\0", StandardOpenOption.APPEND);
      }
    }

    assertThat(SysTopology.read(root).pus()).isEqualTo(plain);
  }
}
