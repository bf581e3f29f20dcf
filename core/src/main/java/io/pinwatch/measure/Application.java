package io.pinwatch.measure;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * The programs and runtimes whose own settings a fix can use. The first row that matches counts.
 */
public enum Application {
  GROMACS("gmx(_mpi)?(_d)?|mdrun.*", "", "`-ntomp {n}`, with `-ntmpi 1` if no launcher starts it"),
  LAMMPS("lmp.*|lammps.*", "", "`-sf omp -pk omp {n}`"),
  FFMPEG("ffmpeg", "", "`-threads {n}`"),
  BWA("bwa(-mem2.*)?|minimap2|kallisto", "", "`-t {n}`"),
  BOWTIE("bowtie2?-align.*|hisat2-align.*|salmon", "", "`-p {n}`"),
  STAR("STAR(-.*|long)?", "", "`--runThreadN {n}`"),
  SAMTOOLS("samtools", "", "`-@ {n}`"),
  BLAST("t?blast[npx]", "", "`-num_threads {n}`"),
  DIAMOND("diamond|bcftools|bgzip|mmseqs", "", "`--threads {n}`"),
  XZ("xz|zstd", "", "`-T{n}`"),
  PIGZ("pigz", "", "`-p {n}`"),
  PBZIP2("pbzip2", "", "`-p{n}`"),
  LBZIP2("lbzip2", "", "`-n {n}`"),
  GZIP("gzip", "", "`pigz -p {n}` in place of gzip"),
  BZIP2("bzip2", "", "`pbzip2 -p{n}` in place of bzip2"),
  SORT("sort", "", "`--parallel={n}`"),
  MAKE("g?make", "", "", "`make -j{n}`"),
  NINJA("ninja", "", "", "`ninja -j{n}`"),
  XARGS("xargs", "", "", "`xargs -P {n}`"),
  PARALLEL("parallel", "", "", "`parallel -j {n}`"),
  JAVA(
      "java",
      "jvm",
      "`-XX:ActiveProcessorCount={n}`, and the size of any pool that the program sets itself"),
  JULIA("julia", "julia", "`JULIA_NUM_THREADS={n}`"),
  NODE("node", "node", "`UV_THREADPOOL_SIZE={n}`, and the number of its own workers"),
  GO("", "go", "`GOMAXPROCS={n}`"),
  PYTORCH(
      "",
      "pytorch",
      "`OMP_NUM_THREADS={n}` or `torch.set_num_threads({n})`",
      "`num_workers={n}` in the data loader"),
  PYTHON("(python|pypy)[\\d.]*", "python", "", "`Pool({n})` or `max_workers={n}`"),
  R("R", "r", "", "`mc.cores={n}` or `makeCluster({n})`"),
  OTHER("", "", "");

  private static final int MOST_REMEMBERED = 4096;
  private static final Map<String, Application> BY_NAME = new ConcurrentHashMap<>();

  private final String names;
  private final String runtime;

  /** What sets the number of its threads to {n}; empty if OpenMP's and BLAS's variables do. */
  public final String threads;

  /** What makes it run {n} processes at a time; empty if it starts none. */
  public final String processes;

  Application(String names, String runtime, String threads) {
    this(names, runtime, threads, "");
  }

  Application(String names, String runtime, String threads, String processes) {
    this.names = names;
    this.runtime = runtime;
    this.threads = threads;
    this.processes = processes;
  }

  public static Application of(ProcessInfo process) {
    if (BY_NAME.size() > MOST_REMEMBERED) {
      BY_NAME.clear();
    }
    Application byName =
        BY_NAME.computeIfAbsent(
            process.name(), name -> first(row -> name.matches(row.names) && !name.isEmpty()));
    return process.runtimes().isEmpty()
        ? byName
        : first(row -> row == byName || process.runtimes().contains(row.runtime));
  }

  /** A name that only a later release knows stands for any other program. */
  public static Application named(String name) {
    return first(row -> row.name().equals(name));
  }

  private static Application first(Predicate<Application> matches) {
    for (Application row : values()) {
      if (matches.test(row)) {
        return row;
      }
    }
    return OTHER;
  }
}
