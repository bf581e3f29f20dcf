package io.pinwatch.collector.regions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.testing.FuzzTarget;
import io.pinwatch.wire.ProcessRegions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;

/** Whatever a job writes into its table gives counts that a frame may hold. */
class RegionTableFuzzTest extends FuzzTarget {
  private record Span(int offset, int length) {}

  /** The table is megabytes of mostly nothing, so the input fills the start of each part. */
  private static final List<Span> SPANS =
      List.of(
          new Span(0, TableLayout.REQUESTED + 8),
          new Span(TableLayout.INCOMPLETE, 2),
          new Span(TableLayout.MEMBERS, 2 * TableLayout.MEMBER_SIZE),
          new Span(TableLayout.CELLS, 4 * TableLayout.CELL_SIZE),
          new Span(TableLayout.SITES + TableLayout.SITE_MODULE, 100),
          new Span(TableLayout.SITES, 200));

  private final ProbeClient task = ProbeClient.of((int) ProcessHandle.current().pid());

  @Override
  protected List<byte[]> seeds() {
    ByteBuffer table =
        ByteBuffer.allocate(TableLayout.CELLS + 4 * TableLayout.CELL_SIZE)
            .order(ByteOrder.nativeOrder())
            .putInt(TableLayout.HEADER_VERSION, TableLayout.VERSION)
            .putInt(TableLayout.HEADER_THREADS, 2)
            .putInt(TableLayout.HEADER_CELLS, 4)
            .putInt(TableLayout.SITES + TableLayout.SITE_DESCRIBED, 1)
            .put(TableLayout.SITES + TableLayout.SITE_SYMBOL, "f(é) [clone .1]".getBytes(UTF_8))
            .put(TableLayout.SITES + TableLayout.SITE_MODULE, "/bin/solver".getBytes(UTF_8));
    for (int at = 0; at < 4; at++) {
      int cell = TableLayout.CELLS + at * TableLayout.CELL_SIZE;
      table
          .putInt(cell + TableLayout.CELL_TEAM, 2)
          .putChar(cell + TableLayout.CELL_SITE, (char) (at / 2))
          .putChar(cell + TableLayout.CELL_THREAD, (char) (at % 2))
          .putLong(cell + TableLayout.CELL_WALL, 2000)
          .putLong(cell + TableLayout.CELL_WORK, 1000)
          .putLong(cell + TableLayout.CELL_INSTANCES, 1);
    }
    ByteBuffer seed = ByteBuffer.allocate(SPANS.stream().mapToInt(Span::length).sum());
    SPANS.forEach(span -> seed.put(table.slice(span.offset(), span.length())));
    return List.of(seed.array());
  }

  @Override
  protected void check(byte[] input) throws IOException {
    var table = new SharedTable();
    try (var process = new ProbedProcess(task, table);
        var file = FileChannel.open(Path.of("/proc/self/fd/" + table.descriptor()), WRITE)) {
      int used = 0;
      for (Span span : SPANS) {
        int length = Math.min(span.length(), input.length - used);
        file.write(ByteBuffer.wrap(input, used, length), span.offset());
        used += length;
      }
      process.read(input.length % 2 == 0, RegionLimits.REGIONS, RegionLimits.THREADS, _ -> {});
      ProcessRegions read = process.regions();
      assertThat(RegionLimits.allow(read)).isTrue();
      assertThat(ProcessRegions.parseFrom(read.toByteArray())).isEqualTo(read);
    }
  }
}
