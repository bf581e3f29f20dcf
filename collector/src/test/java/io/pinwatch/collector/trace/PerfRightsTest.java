package io.pinwatch.collector.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PerfRightsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # paranoid | CapEff | uid range | Seccomp | errno | tid | the explanation ends with
          3 | 4000080004 | 4294967295 | 2 | 13 | -1 | without CAP_SYS_ADMIN; set it to 2
          4 | 0          | 4294967295 | 0 | 13 | 0  | without CAP_SYS_ADMIN; set it to 2
          3 | 0          | 4294967295 | 0 | 13 | -1 | set it to 2 and give Pinwatch CAP_PERFMON
          2 | 0          | 4294967295 | 2 | 13 | -1 | need CAP_PERFMON, or the sysctl kernel.perf_event_paranoid at 0
          2 | 1ffffffffff | 65536     | 0 | 13 | -1 | need CAP_PERFMON, or the sysctl kernel.perf_event_paranoid at 0
          2 | 0          | 4294967295 | 0 | 13 | 55 | or a privileged one, need CAP_PERFMON
          2 | 4000080004 | 4294967295 | 2 | 1  | -1 | seccomp profile of the container or service
          4 | 0          | 4294967295 | 2 | 38 | 0  | seccomp profile of the container or service
          2 | 4000080004 | 4294967295 | 0 | 13 | -1 | SELinux policy or AppArmor profile
            | 0          | 4294967295 | 0 | 38 | 0  | CONFIG_PERF_EVENTS
          2 | 0          | 4294967295 | 0 | 24 | 0  | failed: the text of the error
          """)
  void aRefusalNamesItsCauseAndItsRemedy(
      String paranoid, String caps, String uids, int seccomp, int errno, int tid, String expected) {
    var proc = new HashMap<String, String>();
    proc.put("sys/kernel/perf_event_paranoid", paranoid);
    proc.put("self/status", "Name:\tjava\nCapEff:\t" + caps + "\nSeccomp:\t" + seccomp);
    proc.put("self/uid_map", "0          0 " + uids);
    assertThat(PerfRights.read(proc::get).explain(errno, "the text of the error", tid))
        .endsWith(expected);
  }
}
