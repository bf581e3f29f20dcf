package io.pinwatch.collector.regions;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.wire.ProcessRegions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job can do to its table, done through a second descriptor as a job would. */
class DamagedTableTest {
  private static final int CELLS = 40;

  private ProbedProcess process;
  private FileChannel file;

  @BeforeEach
  void share() throws IOException {
    var table = new SharedTable();
    process = new ProbedProcess(ProbeClient.of((int) ProcessHandle.current().pid()), table);
    file = FileChannel.open(Path.of("/proc/self/fd/" + table.descriptor()), WRITE);
  }

  @AfterEach
  void close() throws IOException {
    file.close();
    process.close();
  }

  @Test
  void itsSizeCannotChange() {
    assertThatIOException().isThrownBy(() -> file.truncate(100));
    assertThatIOException().isThrownBy(() -> file.write(ByteBuffer.allocate(1), TableLayout.SIZE));
  }

  @Test
  void anotherVersionIsNotRead() throws IOException {
    assertThat(read(sound()).getRegionsCount()).isEqualTo(CELLS);
    assertThat(read(sound().putInt(TableLayout.HEADER_VERSION, 2)).getRegionsList()).isEmpty();
  }

  @Test
  void anImpossibleTimeCostsOnlyItsOwnRegion() throws IOException {
    ProcessRegions read = read(sound().putLong(TableLayout.CELLS + TableLayout.CELL_WORK, -2));

    assertThat(read.getRegionsCount()).isEqualTo(CELLS - 1);
    assertThat(read.getOverflowed()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "solve._omp_fn.3|solve",
        "step.constprop.0|step",
        "mesh::Grid<3>::smooth(double, int) const [clone .isra.0]|mesh::Grid<3>::smooth",
        "(anonymous namespace)::Step::operator()(int)|(anonymous namespace)::Step::operator()",
        "run(void (*)(int), std::function<void (int)>)|run",
        "a\u001b[2Jb|a?[2Jb"
      })
  void functionsAreNamedAsPeopleCallThem(String symbol, String name) {
    assertThat(ParallelConstruct.functionName(symbol)).isEqualTo(name);
  }

  private ProcessRegions read(ByteBuffer table) throws IOException {
    file.write(table, 0);
    process.read(true, RegionLimits.REGIONS, RegionLimits.THREADS, _ -> {});
    return process.regions();
  }

  private static ByteBuffer sound() {
    ByteBuffer table =
        ByteBuffer.allocate(TableLayout.CELLS + CELLS * TableLayout.CELL_SIZE)
            .order(ByteOrder.nativeOrder())
            .putInt(TableLayout.HEADER_VERSION, TableLayout.VERSION)
            .putInt(TableLayout.HEADER_THREADS, 2)
            .putInt(TableLayout.HEADER_CELLS, CELLS);
    for (int site = 0; site < CELLS; site++) {
      int cell = TableLayout.CELLS + site * TableLayout.CELL_SIZE;
      table
          .putInt(TableLayout.SITES + site * TableLayout.SITE_SIZE, 1)
          .putInt(cell + TableLayout.CELL_TEAM, 2)
          .putChar(cell + TableLayout.CELL_SITE, (char) site)
          .putLong(cell + TableLayout.CELL_WALL, 2000)
          .putLong(cell + TableLayout.CELL_WORK, 1000)
          .putLong(cell + TableLayout.CELL_INSTANCES, 1);
    }
    return table;
  }
}
