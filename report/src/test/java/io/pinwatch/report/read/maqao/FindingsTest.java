package io.pinwatch.report.read.maqao;

import static io.pinwatch.report.read.maqao.SamplePages.BY_THREAD;
import static io.pinwatch.report.read.maqao.SamplePages.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Severity;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the rules make of tables that each lack something. */
class FindingsTest {
  private static final String HOPPING =
      """
      node;pid;tid;core_id;sample_count
      a;5;5;1;60
      a;5;5;2;40
      a;5;6;3;60
      a;5;6;4;40
      """;

  private static List<Finding> findings(String text) {
    return read(text).getFirst().findings();
  }

  /** Two threads, each on two PUs, which belong to the given cores. */
  private static String threadCentered(int... cores) {
    return """
        ID;%%(Time)
        a;
        PID 5;
        TID 5;
        Core L#%d - P#0;60
        Core L#%d - P#1;40
        TID 6;
        Core L#%d - P#2;60
        Core L#%d - P#3;40
        """
        .formatted(cores[0], cores[1], cores[2], cores[3]);
  }

  /** Four threads or ranks on two of four cores; the first does more than the others. */
  private static String packed(String settings, boolean ranks) {
    var text = new StringBuilder(settings + "\nID;Time(s);Elapsed Time (s)\nNode a;;\n");
    for (int at = 0; at < 4; at++) {
      text.append(ranks || at == 0 ? "Process " + (5 + at) + ";;\n" : "");
      text.append("Thread " + (5 + at) + ";" + (at == 0 ? 10 : 7) + ";10\n");
    }
    return text
        + """
        ID;%(Time)
        a;100
        core #0;54.84
        PU #0;58.82
        TID 5;100
        PU #1;41.18
        TID 6;100
        core #1;45.16
        PU #2;50
        TID 7;100
        PU #3;50
        TID 8;100
        core #2;0
        PU #4;0
        core #3;0
        PU #6;0
        """;
  }

  private static Finding smtSharing(String text) {
    return findings(text).stream()
        .filter(found -> found.cause() == Cause.PACKED)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void hopsBetweenPusOfUnknownCoresAreOnlyAHint() {
    assertThat(findings(HOPPING))
        .extracting(Finding::cause, Finding::severity)
        .containsExactly(tuple(Cause.UNPINNED, Severity.INFO));
    assertThat(findings(HOPPING + threadCentered(0, 0, 1, 1))).isEmpty();
    assertThat(findings(HOPPING + threadCentered(0, 1, 2, 3)))
        .extracting(Finding::severity)
        .containsExactly(Severity.WARNING);
  }

  @Test
  void aTableWithoutTimesStillShowsWandering() {
    assertThat(findings(threadCentered(0, 1, 2, 3)))
        .extracting(Finding::cause)
        .containsExactly(Cause.UNPINNED);
    assertThat(findings(threadCentered(0, 0, 1, 2))).isEmpty();
    assertThat(read(BY_THREAD).getFirst().metrics().workers()).isNull();
  }

  @Test
  void aBusierMainThreadHidesNoSharedCore() {
    assertThat(smtSharing(packed("", false)).evidence()).containsEntry("shared_cores", 2.0);
  }

  @Test
  void anUnknownPidIsNotNamed() {
    String text = packed("", false);
    assertThat(findings(text.substring(text.indexOf("ID;%"))))
        .extracting(Finding::summary)
        .anyMatch(summary -> summary.startsWith("The 4 threads of the run have"));
  }

  @Test
  void theFixIsInTheWordsOfWhatPlacedTheThreads() {
    assertThat(smtSharing(packed("MPI Command: mpirun -np 4", true)).fix())
        .contains("--bind-to core")
        .doesNotContain("OMP_");
    assertThat(smtSharing(packed("MPI Command: numactl -m 0", false)).fix())
        .doesNotContain("mpirun");
    assertThat(smtSharing(packed("GOMP_CPU_AFFINITY: 0-3", false)).fix())
        .contains("`unset GOMP_CPU_AFFINITY`");
  }
}
