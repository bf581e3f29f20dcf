package io.pinwatch.report;

import io.pinwatch.run.Job;
import io.pinwatch.run.Run;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Renames runs that share a name, as those of one program do, so a reader can tell them apart. */
public final class RunLabels {
  private RunLabels() {}

  /** By the file that a job was uploaded in, or else by its id. */
  public static List<Run> distinct(List<Run> runs) {
    return distinct(runs, Collections.nCopies(runs.size(), ""));
  }

  /** By each run's file if those differ, or else as for jobs, or else by their numbers. */
  public static List<Run> distinct(List<Run> runs, List<String> files) {
    if (differ(runs.stream().map(Run::name).toList())) {
      return runs;
    }
    for (List<String> origins :
        List.of(
            files,
            ofJobs(runs, job -> job.file() == null ? "" : job.file()),
            ofJobs(runs, Job::id))) {
      var labelled = new ArrayList<Run>();
      for (int at = 0; at < runs.size(); at++) {
        String origin = origins.get(at);
        Run run = runs.get(at);
        labelled.add(
            origin.isEmpty() || origin.equals(run.name())
                ? run
                : run.withName(origin + ": " + run.name()));
      }
      if (differ(labelled.stream().map(Run::name).toList())) {
        return labelled;
      }
    }
    var numbered = new ArrayList<Run>();
    runs.forEach(run -> numbered.add(run.withName("#" + (numbered.size() + 1) + " " + run.name())));
    return numbered;
  }

  private static List<String> ofJobs(List<Run> runs, Function<Job, String> origin) {
    return runs.stream().map(run -> run.job() == null ? "" : origin.apply(run.job())).toList();
  }

  private static boolean differ(List<String> names) {
    return names.stream().distinct().count() == names.size();
  }
}
