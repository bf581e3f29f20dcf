package io.pinwatch.report.read.maqao;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.report.read.Reports;
import io.pinwatch.run.Run;
import io.pinwatch.run.ThreadRun;
import java.util.List;

/**
 * Made-up tables in MAQAO's formats. All show one run: two ranks, with three threads, on two cores.
 */
public final class SamplePages {
  public static final String TOPOLOGY =
      tabs(
          """
          OV - heat - Topology

          Number processes: 2 Run Command: <executable> --grid 4,4MPI Command: mpirun -np 2Run Directory: .OMP_DYNAMIC: FALSEGOMP_SPINCOUNT: 0OMP_NUM_THREADS: 2

          ID|Observed Processes|Observed Threads|Time(s)|Elapsed Time (s)|Active Time (%)|Start (after process) (s)|End (before process) (s)|Maximum Time on the Same CPU (s)
          ►Node cn7+|2|3|1200.50
          ►MPI # 0 (PID 40)+||2|1200.50
          ○OMP # 0 (TID 40)|||1200.50|1250.00|96.04|0.00|0.00|1250.00
          ○OMP # 1 (TID 42)|||1100.00|1240.00|88.71|9.50|0.50|620.00
          ►MPI # 1 (PID 41)+||1|1199.50
          ○MPI # 1.0 (TID 41)|||1199.50|1250.00|95.96|0.00|0.00|1250.00

          Report Configuration
          """);

  public static final String BY_PU =
      tabs(
          """
          ID|%(Time)
          ▼cn7–|100.00
          ▼core #0–|65.73
          ▼PU #0–|52.18
          ○OMP #0 (TID 40)|100.00
          ▼PU #4–|47.82
          ○OMP #1 (TID 42)|100.00
          ▼core #1–|34.27
          ▼PU #1–|100.00
          ○MPI #1.0 (TID 41)|100.00
          ○PU #5|0.00
          ▼core #2–|0.00
          ▼PU #2–|100.00
          ○OMP #1 (TID 42)|100.00
          ○PU #6|0
          """);

  public static final String BY_THREAD =
      tabs(
          """
          ID|%(Time)
          ▼cn7–|
          ▼MPI #0 (PID 40)–|
          ▼OMP #0 (TID 40)–|
          ○Core L#0 - P#0|100.00
          ▼OMP #1 (TID 42)–|
          ○Core L#0 - P#4|99.50
          ○Core L#2 - P#2|0.50
          ▼MPI #1 (PID 41)–|
          ▼MPI #1.0 (TID 41)–|
          ○Core L#1 - P#1|100.00
          """);

  public static final String REGIONS =
      tabs(
          """
          ID
          ▼small–
          ▼cn7–
          ○process 30
          ▼large–
          ▼cn7–
          ○process 40
          ○process 41

          |||requested parallelism|walltime sum (s)|any sync average per thread time (s)|parallelism overhead (%)|global speedup if perfectly balanced
          start addr|function name|source location|small|large|small|large|small|large|small|large|small|large
          heat:0x4a0|relax|heat.c:31|1|2|120.000|75.000|12.5 E-6|15.1|0.00|20.0|1.000|1.240
          heat:0x5b0|dump|io.c:8||2||250 E-3||0.0||0||1.000

          ▶Filters
          """);

  public static final String CATEGORIES =
      """
      Metric;Node;Process;Thread;Time (s);#total;OMP;MPI;#event_count;#elapsed_time;#start_time_s;#start_time_us;
      cycles;_ALL;_ALL;_ALL;1200.5012;3500;0;0;700;1250;7;900000;
      cycles;cn7;40;_ALL;1200.5012;2300;0;0;460;1250;7;900000;
      cycles;cn7;40;42;1100;1100;550;0;220;1240;17;400100;
      cycles;cn7;40;40;1200.5012;1200;0;0;240;1250;7;900000;
      cycles;cn7;41;41;1199.5;1200;0;600;240;1250;7;900000;
      """;

  public static final String SAMPLES =
      """
      node;pid;tid;core_id;sample_count;
      cn7;40;40;1;240;
      cn7;40;42;5;219;
      cn7;40;42;3;1;
      cn7;41;41;2;240;
      """;

  private SamplePages() {}

  private static String tabs(String table) {
    return table.replace('|', '\t');
  }

  /** The text's table as a saved page, under a run's heading. */
  public static String html(String... texts) {
    var page =
        new StringBuilder("<!DOCTYPE html>\n<html><head><title>OV - heat - Topology</title>");
    page.append(
        "<script>var row = '<tr><td>Thread 1</td><td>2</td></tr>';</script></head><body>\n");
    for (int run = 0; run < texts.length; run++) {
      page.append("<h3><span>&#x25BC;</span>Scalability - run_").append(run).append("</h3>");
      page.append("<table><tr><td><span><b>MPI Command:</b> mpirun -np 2</span></td></tr></table>");
      page.append("<table class=\"_tree_table\">\n");
      for (String line : texts[run].lines().filter(line -> line.contains("\t")).toList()) {
        page.append("<tr><td class=\"_left\" >")
            .append(line.replace("\t", "</td><td title=\"a>b\">"))
            .append("</td></tr>\n");
      }
      page.append("</table>\n");
    }
    return page.append("</body></html>\n").toString();
  }

  public static List<Run> read(String text) {
    return Reports.read("page.txt", text.getBytes(UTF_8));
  }

  public static ThreadRun thread(Run run, int tid) {
    return run.threads().filter(thread -> thread.tid() == tid).findFirst().orElseThrow();
  }
}
