package io.pinwatch.collector.sampling;

import static io.pinwatch.run.ThreadCounter.MPI;
import static io.pinwatch.run.ThreadCounter.OPENMP;
import static io.pinwatch.run.ThreadCounter.SPIN;
import static io.pinwatch.run.ThreadCounter.USEFUL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import io.pinwatch.collector.trace.CpuSampling.Mode;
import io.pinwatch.collector.trace.PerfSources;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.testing.Needs;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.JobSample;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Samples real programs with the real kernel, until they have enough samples. Each test has a
 * thread of its own, which can give up its privilege.
 */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RealActivityTest {
  private static final int ENOUGH = 60;

  @TempDir Path folder;

  private record SeenThread(String name, Map<ThreadCounter, Long> counts) {}

  private final Map<Long, SeenThread> threads = new HashMap<>();
  private final Set<String> runtimes = new HashSet<>();
  private String reason = "";
  private PerfSources perf;
  private Sampler sampler;
  private Process process;

  @ParameterizedTest
  @EnumSource(names = {"PER_PU", "INHERITED", "PER_THREAD"})
  void aRankThatYieldsIsInMpi(Mode mode) throws Exception {
    String program = build("mpicc.openmpi", "-DWITH_MPI");
    String options = "--allow-run-as-root --oversubscribe --bind-to none -np 2";
    String yielding = " --mca mpi_yield_when_idle 1 --mca btl self,vader ";
    start(mode, ("mpirun.openmpi " + options + yielding + program + " ranks").split(" "));
    assertMostly("waits", MPI);
    assertMostly("works", USEFUL);
    assertThat(runtimes).contains("open-mpi").doesNotContain("mpich");
  }

  @Test
  void aTeamIsFollowedThroughDlopenAndFork() throws Exception {
    String library = build("gcc", "-fopenmp", "-shared", "-fPIC", "-Wl,-Bsymbolic");
    start(Mode.INHERITED, build("gcc"), "load", library, "team");
    assertMostly("waits", OPENMP);
    assertMostly("works", USEFUL);
    assertThat(runtimes).containsExactly("openmp");
  }

  @Test
  void aStaticRuntimeIsKnownByItsSymbols() throws Exception {
    start(Mode.PER_THREAD, build("gcc", "-fopenmp", "-static"), "team");
    assertMostly("waits", OPENMP);
    assertMostly("works", USEFUL);
  }

  @Test
  void aStaticRuntimeWithoutSymbolsIsUnknown() throws Exception {
    start(Mode.INHERITED, build("gcc", "-fopenmp", "-static", "-s"), "team");
    sampleUntil(() -> !reason.isEmpty() && total("waits", ThreadCounter.CPU) > 0);
    assertThat(reason).contains("linked in with no symbols");
    assertThat(total("waits", USEFUL)).isEqualTo(ThreadRows.UNKNOWN);
  }

  @ParameterizedTest
  @EnumSource(names = {"PER_PU", "INHERITED"})
  void yieldingIsSpinningWhileCopyingAndReadingAreWork(Mode mode) throws Exception {
    start(mode, "sh", "-c", "$0 yield & $0 copy & $0 read & wait", build("gcc"));
    assertMostly("yields", SPIN);
    assertMostly("copies", USEFUL);
    assertMostly("reads", USEFUL);
  }

  @Test
  void processesThatLiveBetweenTwoFramesHaveSamples() throws Exception {
    start(Mode.INHERITED, build("gcc"), "brief");
    while (total("brief", USEFUL) < 10) {
      Thread.sleep(500);
      sample();
    }
    assertThat(threads.values().stream().filter(thread -> thread.counts().get(USEFUL) > 0))
        .hasSizeGreaterThan(1);
  }

  @Test
  void eachSleeperShowsItsReason() throws Exception {
    start(Mode.OFF, build("gcc"), "sleep");
    for (String name : List.of("lock", "timer", "pipe", "network", "other")) {
      ThreadCounter expected = ThreadCounter.valueOf("SLEEP_" + name.toUpperCase(Locale.ROOT));
      sampleUntil(() -> total(name, ThreadCounter.Unit.SLEEP_SAMPLES) >= 5);
      assertThat(total(name, expected)).as(name).isGreaterThanOrEqualTo(3);
      assertThat(total(name, USEFUL)).isEqualTo(ThreadRows.UNKNOWN);
    }
    assertThat(reason).isEqualTo("refused");
  }

  @Test
  void runtimesAreKnownWithoutSamples() throws Exception {
    start(Mode.OFF, build("gcc", "-fopenmp"), "team");
    sampleUntil(() -> !runtimes.isEmpty());
    assertThat(runtimes).containsExactly("openmp");
  }

  private void assertMostly(String name, ThreadCounter expected) throws InterruptedException {
    // Threads that share a PU and yield to each other switch too often to be sampled unprivileged.
    sampleUntil(() -> total(name, ThreadCounter.Unit.CPU_SAMPLES) >= ENOUGH || !reason.isEmpty());
    assumeTrue(!reason.contains("switch so often"), "the machine is too busy");
    assertThat(reason).isEmpty();
    assertThat(total(name, expected))
        .as("%s of %s in %s", expected, name, threads)
        .isGreaterThan(total(name, ThreadCounter.Unit.CPU_SAMPLES) / 2);
  }

  private String build(String compiler, String... flags) throws Exception {
    String output = folder.resolve("waits" + flags.length).toString();
    var command = new ArrayList<>(List.of(Needs.program(compiler).toString(), "-O1", "-pthread"));
    command.addAll(List.of(flags));
    command.addAll(List.of("src/test/c/waits.c", "-o", output));
    Process building = new ProcessBuilder(command).redirectErrorStream(true).start();
    String messages = new String(building.getInputStream().readAllBytes(), UTF_8);
    assertThat(building.waitFor()).as(messages).isZero();
    return output;
  }

  /** Only inherited events are opened before the program starts. */
  private void start(Mode mode, String... command) throws Exception {
    Host host = Host.local();
    PuSet pus = host.masks().apply(0);
    if (mode == Mode.INHERITED || mode == Mode.PER_THREAD) {
      dropCapabilitiesForPerf();
    }
    perf =
        switch (mode) {
          case PER_PU, PER_THREAD -> PerfSources.ofRunningJob();
          case INHERITED -> PerfSources.ofChildren(pus, host.clock().getAsLong());
          case OFF -> PerfSources.none("refused");
        };
    var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().put("OMP_WAIT_POLICY", "active");
    process = builder.start();
    sampler = new Sampler(host, new Scope.OneJob((int) process.pid(), pus), perf, "", "n1");
    sample();
    assumeTrue(perf.sampling().mode() == mode, "the kernel's settings do not give " + mode);
  }

  /** For this thread and what it starts. */
  private static void dropCapabilitiesForPerf() {
    int sysAdmin = 21;
    int perfmon = 38;
    int dropFromBoundingSet = 24;
    var libc = new Libc();
    libc.call("prctl", dropFromBoundingSet, sysAdmin);
    libc.call("prctl", dropFromBoundingSet, perfmon);
    // A header, and then the low and the high words of the effective, permitted and inherited sets.
    ByteBuffer struct = Libc.buffer(32).putInt(0, 0x20080522);
    long address = Libc.address(struct);
    libc.call("capget", address, address + 8);
    for (int set : new int[] {8, 12}) {
      struct.putInt(set, struct.getInt(set) & ~(1 << sysAdmin));
      struct.putInt(set + 12, struct.getInt(set + 12) & ~(1 << (perfmon - 32)));
    }
    assertThat((int) libc.call("capset", address, address + 8)).isZero();
  }

  private void sampleUntil(BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      assertThat(process.isAlive()).isTrue();
      Thread.sleep(100);
      sample();
    }
  }

  private void sample() {
    for (JobSample job : sampler.sample().getJobsList()) {
      reason = job.getUnsampledReason();
      job.getProcessesList().forEach(each -> runtimes.addAll(each.getRuntimesList()));
      ThreadRows rows = ThreadRows.decode(job.getThreads());
      for (int row = 0; row < rows.size(); row++) {
        var counts = new EnumMap<ThreadCounter, Long>(ThreadCounter.class);
        for (ThreadCounter counter : ThreadCounter.ALL) {
          counts.put(counter, rows.counters().get(row, counter));
        }
        threads.put(
            rows.table().get(row, ThreadColumn.TID), new SeenThread(rows.name(row), counts));
      }
    }
  }

  private long total(String name, ThreadCounter counter) {
    return threads.values().stream()
        .filter(thread -> name.equals(thread.name()))
        .mapToLong(thread -> thread.counts().get(counter))
        .sum();
  }

  private long total(String name, ThreadCounter.Unit unit) {
    return ThreadCounter.ALL.stream()
        .filter(counter -> counter.unit == unit)
        .mapToLong(counter -> total(name, counter))
        .sum();
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (process != null) {
      Stream.concat(Stream.of(process.toHandle()), process.descendants())
          .toList()
          .forEach(ProcessHandle::destroyForcibly);
      process.waitFor();
    }
    if (sampler != null) {
      sampler.close();
    }
  }
}
