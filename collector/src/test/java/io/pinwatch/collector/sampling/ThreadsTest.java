package io.pinwatch.collector.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.collector.linux.FakeHost;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.run.Job;
import io.pinwatch.run.Metrics;
import io.pinwatch.run.Placement;
import io.pinwatch.run.PuShare;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.run.ThreadRun;
import io.pinwatch.topology.PuSet;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What happens to threads between two reads, and to the machine under them. */
class ThreadsTest {
  @TempDir Path root;
  private FakeHost host;
  private Sampling sampling;

  @BeforeEach
  void startJob() {
    host = new FakeHost(root);
    host.process(100, 1, "solver", 54_321, "/", "PINWATCH_JOB=job");
    host.totals(100, 1, "solver", 2, 1, 0);
    host.thread(100, 101, "worker", 60, 1, 0, 2);
  }

  private void start() {
    sampling = new Sampling(host, new Scope.Everything());
    sampling.next();
  }

  @AfterEach
  void stop() {
    sampling.close();
  }

  @Test
  void involuntarySwitchesReachTheRun() {
    host.thread(100, 101, "worker", 60, 1, 7, 2);
    start();

    assertThat(sampling.threads().getLast().counters().count(ThreadCounter.INVOLUNTARY_SWITCHES))
        .isEqualTo(14);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"'a) R 1 (b'|'a) R 1 (b'", "'two\nlines )'|'two\nlines )'", "cafÃ|caf\ufffd"})
  void aNameIsAnyBytes(String bytes, String name) {
    host.thread(100, 101, bytes, 60, 1, 7, 2);
    start();

    assertThat(sampling.threads().getLast())
        .extracting(ThreadRun::name, ThreadRun::cpuSeconds, ThreadRun::migrations, ThreadRun::pus)
        .containsExactly(name, 1.0, 7L, List.of(new PuShare(2, 1)));
  }

  @Test
  void aThreadThatVanishesKeepsItsTotalsAndItsIdMayBeReused() {
    start();
    host.remove("proc/100/task/101");
    host.thread(100, 101, "second", 101, 0.5, 0, 3);
    host.totals(100, 1, "solver", 2, 1.7, 0);
    sampling.next();
    sampling.next();

    assertThat(sampling.threads())
        .extracting(ThreadRun::name, ThreadRun::cpuSeconds)
        .containsExactly(tuple("solver", 0.0), tuple("worker", 1.0), tuple("second", 0.5));
    assertThat(sampling.run.metrics().cpuSeconds()).isCloseTo(1.7, within(1e-9));
  }

  @Test
  void aThreadThatRanForMicrosecondsHasThatTime() {
    host.thread(100, 101, "brief", 60, 0.000_3, 0, 2);
    start();

    assertThat(sampling.threads().getLast().cpuSeconds()).isEqualTo(0.000_3);
  }

  @Test
  void aThreadThatVanishesBetweenListingAndReadingIsLeftOut() {
    host.remove("proc/100/task/101/stat");
    start();

    assertThat(sampling.threads()).extracting(ThreadRun::tid).containsExactly(100);
  }

  @Test
  void aMaskThatChangesAfterTheStartIsFollowed() {
    start();
    host.masks.put(101, PuSet.only(5));
    host.thread(100, 101, "worker", 60, 2, 1, 5);
    sampling.next();

    assertThat(sampling.threads().getLast())
        .extracting(ThreadRun::allowedPus, ThreadRun::migrations, ThreadRun::pus)
        .containsExactly("5", 1L, List.of(new PuShare(2, 0.5), new PuShare(5, 0.5)));
    assertThat(sampling.run.placement()).isEqualTo(Placement.SAMPLED);
    assertThat(sampling.run.notes())
        .containsExactly(
            "Useful time is unknown: this is a fixture.",
            "Time per PU is sampled: this is a fixture.");
  }

  @Test
  void aQuietThreadThatWakesIsSeenInTheSameFrame() {
    start();
    IntStream.range(0, 11).forEach(_ -> sampling.next());
    host.thread(100, 100, "solver", 50, 0.9, 0, 0);
    host.totals(100, 1, "solver", 2, 1.9, 0);
    sampling.next();

    assertThat(sampling.threads().getFirst().cpuSeconds()).isEqualTo(0.9);
  }

  @Test
  void countersThatTheKernelLacksAreAbsentNotZero() {
    host.remove("proc/self/schedstat");
    host.remove("proc/100/task/100/sched");
    host.remove("proc/100/task/101/sched");
    start();

    assertThat(sampling.threads().getLast())
        .extracting(ThreadRun::cpuSeconds, ThreadRun::waitSeconds, ThreadRun::migrations)
        .containsExactly(1.0, null, null);
    assertThat(sampling.run.metrics())
        .extracting(Metrics::waitRatio, Metrics::migrations)
        .containsOnlyNulls();
  }

  @Test
  void childrenThatEndUnseenCountOnceInTheJobsTotal() {
    host.process(200, 100, "child", 54_321, "/", "PINWATCH_JOB=job");
    host.totals(200, 100, "child", 1, 3, 0);
    start();
    host.remove("proc/200");
    host.totals(100, 1, "solver", 2, 1, 3.5);
    sampling.next();

    assertThat(sampling.next().getJobs(0).getCpu()).isEqualTo(4500);
  }

  @Test
  void aPuThatGoesOfflineKeepsTheTimeSpentOnIt() {
    start();
    host.online("0-1,3-7");

    assertThat(TopologyCoding.decode(sampling.next().getMachine()).online()).hasToString("0-1,3-7");
    assertThat(sampling.run.nodes().getFirst().pus().get(2).share()).isEqualTo(1);
  }

  @Test
  void aJobEndsShortlyAfterItsLastProcess() {
    start();
    host.remove("proc/100");
    sampling.until(frame -> frame.getJobsCount() == 0);

    assertThat(sampling.run.job().state()).isEqualTo(Job.State.ENDED);
    assertThat(sampling.run.metrics().wallSeconds()).isEqualTo(51);
  }

  @Test
  @Timeout(30)
  void noPageTableIsWalked() throws Exception {
    for (String file : List.of("smaps", "smaps_rollup", "numa_maps", "maps")) {
      // Opening one of these would block for ever.
      new ProcessBuilder("mkfifo", root.resolve("proc/100/" + file).toString()).start().waitFor();
    }
    start();

    assertThat(sampling.until(frame -> frame.getNumber() == 20).getJobsCount()).isEqualTo(1);
  }

  @Test
  void beyondTheLimitOnlyTheBusiestThreadsAreSent() {
    start();
    var process = new WatchedProcess(1, 0, 0, "x", 0);
    LongStream.of(5, 9, 1, 5, 7)
        .forEach(cpu -> process.threads.table.set(process.threads.add(1, 1), ThreadField.CPU, cpu));
    var quota = new ThreadQuota(List.of(process), 3);

    assertThat(LongStream.of(5, 9, 1, 5, 7).filter(quota::admits)).containsExactly(5L, 9L, 7L);
    assertThat(quota.omitted()).isEqualTo(2);
  }

  @Test
  void aProcessThatTakesOverAPidIsFoundWithNoFurtherFork() {
    host.process(200, 100, "first", 54_321, "/", "PINWATCH_JOB=job");
    host.totals(200, 100, "first", 1, 3, 0);
    start();
    host.remove("proc/200");
    host.totals(100, 1, "solver", 2, 1, 3);
    host.startsAt = 101;
    host.process(200, 100, "second", 54_321, "/", "PINWATCH_JOB=job");
    host.totals(200, 100, "second", 1, 2, 0);

    assertThat(sampling.until(frame -> frame.getJobs(0).getCpu() != 4000).getJobs(0).getCpu())
        .isEqualTo(6000);
  }
}
