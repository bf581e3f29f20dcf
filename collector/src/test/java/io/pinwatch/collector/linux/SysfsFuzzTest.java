package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.testing.FuzzTarget;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Lists of PUs read back, and a machine that is read from sysfs can be sent. */
class SysfsFuzzTest extends FuzzTarget {
  private static final List<String> FILES =
      Stream.of(
              "cpu/online",
              "cpu/isolated",
              "node/node0/cpulist",
              "cpu/cpu0/topology/physical_package_id",
              "cpu/cpu0/topology/thread_siblings",
              "cpu/cpu0/cache/index3/level",
              "cpu/cpu0/cache/index3/shared_cpu_map")
          .map(file -> "sys/devices/system/" + file)
          .toList();

  /** Each PU costs several look-ups, and only the first has files here. */
  private static final int MOST_PUS = 4;

  @Override
  protected List<byte[]> seeds() {
    return texts("0-1,4\n\f1\n\f0-3,8191\n\f0\n\f00000011\n\f3\n\fff,ff\n", "0-63,128-191,8191\n");
  }

  @Override
  protected void check(byte[] input) throws IOException {
    PuSet online;
    Topology topology;
    try {
      online = PuSet.parse(new String(pieces(input).getFirst(), UTF_8));
      assertThat(PuSet.parse(online.toString())).isEqualTo(online);
      if (online.size() > MOST_PUS) {
        return;
      }
      topology = SysTopology.read(asFiles(input, FILES));
    } catch (IllegalArgumentException refusal) {
      assertThat(refusal.getMessage()).isNotBlank();
      return;
    }
    assertThat(topology.online()).isEqualTo(online);
    assertThat(TopologyCoding.decode(TopologyCoding.encode(topology)).pus())
        .isEqualTo(topology.pus());
  }
}
