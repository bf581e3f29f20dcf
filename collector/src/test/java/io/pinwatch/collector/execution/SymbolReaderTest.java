package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SymbolReaderTest {
  @TempDir Path folder;

  private FileSymbols read(ElfBuilder elf) throws IOException {
    Path path = Files.write(folder.resolve("program"), elf.build());
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      return SymbolReader.read(file);
    }
  }

  @Test
  void aRuntimeThatIsLinkedInIsFoundByItsFunctions() throws IOException {
    FileSymbols symbols =
        read(
            new ElfBuilder(ElfFile.SYMBOL_TABLE)
                .function("main", 0x1000, 0x100)
                .function("MPID_Init", 0x1100, 0x100)
                .function("_Z15tMPI_Event_waitP12tMPI_Event_t", 0x1200, 0x100)
                .function("_Z5solveP19ompi_communicator_t", 0x1300, 0x100)
                .function("mpi_exchange_", 0x1400, 0x100)
                .function("unlucky_sched_yield", 0x1500, 0x100)
                .function("sched_yield", 0x1600, 0x100)
                .imported("GOMP_parallel"));
    assertThat(symbols.kindAt(0x1000)).isNull();
    assertThat(symbols.kindAt(0x1100)).isEqualTo(CodeKind.MPI);
    assertThat(symbols.kindAt(0x12ff)).isEqualTo(CodeKind.MPI);
    assertThat(symbols.kindAt(0x1300)).isNull();
    assertThat(symbols.kindAt(0x1400)).isNull();
    assertThat(symbols.kindAt(0x1500)).isNull();
    assertThat(symbols.kindAt(0x1600)).isEqualTo(CodeKind.YIELD);
    assertThat(symbols.runtimes).containsExactly("mpich");
  }

  @Test
  void noNameIsLostBetweenTheFilesPieces() throws IOException {
    var elf = new ElfBuilder(ElfFile.SYMBOL_TABLE);
    for (int i = 0; i < 5000; i++) {
      elf.function("gomp_barrier_" + i, 0x1000 + 16L * i, 16);
    }
    assertThat(read(elf).size()).isEqualTo(5000);
  }

  @Test
  void theUnnamedLoopOfAStrippedOpenBlasSpins() throws IOException {
    FileSymbols symbols =
        read(
            new ElfBuilder(ElfFile.DYNAMIC_SYMBOLS)
                .function("dgemm_kernel", 0x1000, 0x100)
                .function("openblas_read_env", 0x2000, 0x100)
                .function("openblas_setaffinity", 0x2500, 0x100));
    assertThat(symbols.kindAt(0x1800)).isNull();
    assertThat(symbols.kindAt(0x20ff)).isNull();
    assertThat(symbols.kindAt(0x2300)).isEqualTo(CodeKind.SPIN);
    assertThat(symbols.kindAt(0x2500)).isNull();
  }

  @Test
  void aLongStretchWithoutNamesIsNotTakenForThatLoop() throws IOException {
    var elf =
        new ElfBuilder(ElfFile.DYNAMIC_SYMBOLS)
            .function("dgemm_", 0x1000, 0x100)
            .function("openblas_setaffinity", 0x9000, 0x100);
    assertThat(read(elf).size()).isZero();
  }

  @Test
  void aRuntimeIsHiddenOnlyInAStrippedFileThatHoldsItsText() throws IOException {
    String text = "\0  GOMP_SPINCOUNT = '%lu'\n\0";
    assertThat(read(new ElfBuilder(ElfFile.DYNAMIC_SYMBOLS).constants(text)).hiddenRuntime)
        .isEqualTo("openmp");
    assertThat(read(new ElfBuilder(ElfFile.SYMBOL_TABLE).constants(text)).hiddenRuntime).isNull();
    var setsTheVariable = new ElfBuilder(ElfFile.DYNAMIC_SYMBOLS).constants("GOMP_SPINCOUNT\0");
    assertThat(read(setsTheVariable).hiddenRuntime).isNull();
  }
}
