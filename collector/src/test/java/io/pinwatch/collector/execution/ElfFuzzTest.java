package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.testing.FuzzTarget;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Any file is read or refused, and gives no more ranges than it has room for. */
class ElfFuzzTest extends FuzzTarget {
  @Override
  protected List<byte[]> seeds() {
    return List.of(seed(ElfFile.SYMBOL_TABLE), seed(ElfFile.DYNAMIC_SYMBOLS));
  }

  private static byte[] seed(int tableType) {
    return new ElfBuilder(tableType)
        .function("_Z15tMPI_Event_waitv", 0x1000, 0x100)
        .function("openblas_setaffinity", 0x1200, 0x100)
        .constants("GOMP_SPINCOUNT = '")
        .build();
  }

  @Override
  protected void check(byte[] input) throws IOException {
    Path path = Files.write(asFiles(input, List.of()).resolve("program"), input);
    FileSymbols symbols;
    try (var file = new RandomAccessFile(path.toFile(), "r")) {
      symbols = SymbolReader.read(file);
    } catch (IOException _) {
      return;
    }
    assertThat(symbols.size()).isLessThanOrEqualTo(input.length / 24 + 1);
    assertThat(symbols.kindAt(Long.MAX_VALUE)).isNull();
  }
}
