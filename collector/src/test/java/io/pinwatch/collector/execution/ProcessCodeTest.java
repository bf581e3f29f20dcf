package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.linux.Libc;
import io.pinwatch.collector.trace.CodeMapping;
import io.pinwatch.collector.trace.CpuSample;
import io.pinwatch.frame.CounterColumns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Classifies samples of a made-up process, whose files only its own root holds. */
@Timeout(60)
class ProcessCodeTest {
  private static final long OWN = 0x101000;
  private static final long MPI = 0x201000;
  private static final long UCX = 0x301000;
  private static final long MEMCPY = 0x401000;
  private static final long YIELD = 0x401100;
  private static final long POLL = 0x401200;
  private static final long WRITE = 0x401300;
  private static final long VDSO = 0x501000;
  private static final long DATA = 5;

  @TempDir Path proc;
  private NodeFiles node;
  private ProcessCode code;
  private Path libc;
  private long inode;

  @BeforeEach
  void writeProcess() throws IOException {
    libc = Files.createDirectories(proc.resolve("7/root/in a box")).resolve("libc.so.6");
    Files.write(
        libc,
        new ElfBuilder(ElfFile.DYNAMIC_SYMBOLS)
            .function("sched_yield", 0x1100, 0x100)
            .function("poll", 0x1200, 0x100)
            .build());
    inode = (Long) Files.getAttribute(libc, "unix:ino");
    Files.writeString(
        proc.resolve("7/maps"),
        """
        00101000-00102000 r-xp 00001000 fe:00 11     /in a box/solver
        00102000-00103000 rw-p 00002000 fe:00 14     /in a box/libgomp.so.1
        00201000-00202000 r-xp 00001000 fe:00 12     /in a box/libmpi.so.12
        00301000-00302000 r-xp 00001000 fe:00 13     /in a box/libucp.so.0
        00401000-00402000 r-xp 00001000 fe:00 %d     /in a box/libc.so.6
        00501000-00502000 r-xp 00000000 00:00 0      [vdso]
        ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0 [vsyscall]
        """
            .formatted(inode));
    node = new NodeFiles(proc);
    code = ProcessCode.unknown(7, node.of("job"));
  }

  @AfterEach
  void close() {
    node.close();
  }

  private SampleClass classify(boolean atSystemCall, long address, long... stack) {
    var sample = new CpuSample();
    sample.address = address;
    sample.atSystemCall = atSystemCall;
    sample.depth = stack.length;
    System.arraycopy(stack, 0, sample.stack, 0, stack.length);
    var thread = new ThreadActivity();
    var waiting = new WaitingSamples();
    waiting.count(sample, code, thread);
    code.refresh(1);
    while (thread.waiting > 0) {
      node.beginFrame();
      waiting.resolve(0);
    }
    thread.settle(0, 0, true, "solver", code);
    var counts = new CounterColumns(1);
    thread.writeSamples(counts, 0);
    return SampleClass.ALL.stream()
        .filter(found -> counts.get(0, found.counter) == 1)
        .findAny()
        .orElseThrow();
  }

  @Test
  void aSampleCountsAsItsLibrary() {
    assertThat(classify(false, OWN, MPI)).isEqualTo(SampleClass.USEFUL);
    assertThat(classify(false, MPI, OWN)).isEqualTo(SampleClass.MPI);
    assertThat(classify(false, UCX)).isEqualTo(SampleClass.MPI);
    assertThat(classify(false, 0x999000)).isEqualTo(SampleClass.USEFUL);
    assertThat(code.runtimes()).containsExactly("mpich");
  }

  @Test
  void aWaitCountsForItsCaller() {
    assertThat(classify(true, YIELD, MPI, OWN)).isEqualTo(SampleClass.MPI);
    assertThat(classify(true, YIELD, OWN, MPI)).isEqualTo(SampleClass.SPIN);
    assertThat(classify(true, POLL, DATA, DATA, UCX, OWN)).isEqualTo(SampleClass.MPI);
    assertThat(classify(true, WRITE, POLL, DATA, UCX)).isEqualTo(SampleClass.MPI);
    assertThat(classify(false, VDSO, DATA, MEMCPY, MPI)).isEqualTo(SampleClass.MPI);
    assertThat(classify(false, VDSO, DATA, MEMCPY, OWN, MPI)).isEqualTo(SampleClass.USEFUL);
  }

  @Test
  void workInTheCLibraryIsUsefulDespiteStaleAddressesOfMpi() {
    assertThat(classify(false, MEMCPY, OWN, MPI)).isEqualTo(SampleClass.USEFUL);
    assertThat(classify(false, MEMCPY, DATA, MPI)).isEqualTo(SampleClass.USEFUL);
    assertThat(classify(true, WRITE, MPI, DATA, OWN)).isEqualTo(SampleClass.USEFUL);
    assertThat(classify(true, WRITE, MPI, DATA, MEMCPY)).isEqualTo(SampleClass.USEFUL);
    assertThat(classify(false, MEMCPY, MPI, DATA, UCX)).isEqualTo(SampleClass.MPI);
  }

  @Test
  void aTransportIsUsefulUntilMpiIsLoadedAndAForkKeepsBoth() {
    code = ProcessCode.empty(7, node.of("job"));
    code.map(new CodeMapping(UCX, UCX + 0x1000, 0, 13, "/libucp.so.0"));
    assertThat(classify(false, UCX)).isEqualTo(SampleClass.USEFUL);
    code.map(new CodeMapping(MPI, MPI + 0x1000, 0, 12, "/libmpi.so.40"));
    assertThat(classify(false, UCX)).isEqualTo(SampleClass.MPI);
    code = code.fork(8, node.of("job"));
    assertThat(classify(false, UCX)).isEqualTo(SampleClass.MPI);
  }

  @Test
  void pastAJobsLimitOfFilesTheirNamesStillCount() {
    code = ProcessCode.empty(7, node.of("job"));
    for (int file = 1; file < 5000; file++) {
      code.map(new CodeMapping(OWN, OWN + 0x1000, 0, file, "/memfd:generated"));
    }
    code.map(new CodeMapping(MPI, MPI + 0x1000, 0, 12, "/libmpi.so.40"));
    assertThat(code.find(MPI).file().path).isEmpty();
    assertThat(classify(false, MPI)).isEqualTo(SampleClass.MPI);
    assertThat(classify(false, OWN)).isEqualTo(SampleClass.USEFUL);
  }

  @Test
  void onlyTheRegularFileThatWasMappedIsRead() throws Exception {
    var cache = new SymbolCache(proc);
    assertThat(cache.read(new Libc(), 7, "/in a box/libc.so.6", inode).size()).isEqualTo(2);
    assertThat(cache.read(new Libc(), 7, "/in a box/libc.so.6", inode + 1)).isNull();
    Path pipe = namedPipe(libc.resolveSibling("pipe"));
    assertThat(
            cache.read(
                new Libc(), 7, "/in a box/pipe", (Long) Files.getAttribute(pipe, "unix:ino")))
        .isNull();
  }

  @Test
  void aJobWhoseMapsHangDoesNotHoldUpAnother() throws Exception {
    Path pipe = namedPipe(Files.createDirectory(proc.resolve("9")).resolve("maps"));
    ProcessCode stuck = ProcessCode.unknown(9, node.of("other job"));
    stuck.wantMaps();
    stuck.refresh(1);
    assertThat(classify(true, YIELD, MPI)).isEqualTo(SampleClass.MPI);
    stuck.update();
    assertThat(stuck.isKnown()).isFalse();

    Files.writeString(pipe, "1000-2000 r-xp 00000000 fe:00 12 /libgomp.so.1\n");
    while (!stuck.isKnown()) {
      stuck.awaitReads(System.nanoTime() + TimeUnit.SECONDS.toNanos(1));
    }
    assertThat(stuck.runtimes()).containsExactly("openmp");
  }

  private static Path namedPipe(Path path) throws Exception {
    assertThat(new ProcessBuilder("mkfifo", path.toString()).start().waitFor()).isZero();
    return path;
  }
}
