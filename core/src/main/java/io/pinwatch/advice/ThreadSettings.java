package io.pinwatch.advice;

import io.pinwatch.measure.Application;
import io.pinwatch.measure.ProcessInfo;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a process's OpenMP and BLAS variables say, and how to change its threads. */
record ThreadSettings(ProcessInfo process) {
  static final String UNBIND = "`unset OMP_PROC_BIND OMP_PLACES`";
  private static final List<String> POOL_SIZES = List.of("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS");

  /** One thread to a core. The runtimes' own variables would override the standard ones. */
  String bind() {
    if (Application.of(process) == Application.GROMACS) {
      return "`-pin on`";
    }
    String overriding =
        Stream.of("GOMP_CPU_AFFINITY", "KMP_AFFINITY")
            .filter(name -> !variable(name).isEmpty())
            .collect(Collectors.joining(" "));
    return (overriding.isEmpty() ? "" : "`unset " + overriding + "` and set ")
        + "`OMP_PLACES=cores OMP_PROC_BIND=spread`";
  }

  /** BLAS libraries follow OMP_NUM_THREADS unless a variable of their own overrides it. */
  String poolSize(int size) {
    String own = Application.of(process).threads;
    if (!own.isEmpty()) {
      return Template.fill(own, size);
    }
    var settings = new StringJoiner(" ", "`", "`").add("OMP_NUM_THREADS=" + size);
    POOL_SIZES.stream()
        .filter(process.environment()::containsKey)
        .forEach(variable -> settings.add(variable + "=" + size));
    boolean follows =
        process.hasOpenMpVariable() || process.hasAnyOf("openmp") || process.hasBlas();
    return settings
        + (follows ? "" : " (for OpenMP and BLAS; else the program's own thread count)");
  }

  boolean binds() {
    String bind = variable("OMP_PROC_BIND");
    return !bind.equals("false") && !(bind.isEmpty() && variable("OMP_PLACES").isEmpty());
  }

  /** The variable that can put threads on the same PUs however wide the process's mask is. */
  @Nullable String stackingVariable() {
    if (!variable("GOMP_CPU_AFFINITY").isEmpty()) {
      return "GOMP_CPU_AFFINITY";
    } else if (variable("KMP_AFFINITY").contains("proclist")) {
      return "KMP_AFFINITY";
    } else if (variable("OMP_PROC_BIND").matches("(master|primary).*")) {
      return "OMP_PROC_BIND";
    }
    return variable("OMP_PLACES").matches(".*\\d.*") ? "OMP_PLACES" : null;
  }

  private String variable(String name) {
    return process.environment().getOrDefault(name, "").strip().toLowerCase(Locale.ROOT);
  }
}
