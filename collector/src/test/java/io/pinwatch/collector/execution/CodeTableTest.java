package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CodeTableTest {
  @ParameterizedTest
  @CsvSource({
    "libmpi.so.40.30.4, MPI, open-mpi",
    "libmpi-3f1c9a2b.so.40.40.7, MPI, open-mpi",
    "libmpi.so.12.0.0, MPI, mpich",
    "libmpich.so.12.2.2, MPI, mpich",
    "libmpi_gnu_123.so.12.0.0, MPI, mpich",
    "libmpifort.so.12.2.2, MPI,",
    "libmpi.so.0.0.0, MPI,",
    "libmpir.so.23, SYMBOLS,",
    "libmpi4jax_kernels.so, SYMBOLS,",
    "libopen-pal.so.40.30.2, TRANSPORT,",
    "mca_btl_vader.so, TRANSPORT,",
    "mca_fbtl_posix.so, USEFUL,",
    "libuct_ib.so.0.0.0, TRANSPORT,",
    "libfabric.so.1.20.0, TRANSPORT,",
    "libpsmx2-fi.so, TRANSPORT,",
    "libpsm2.so.2.2, TRANSPORT,",
    "libgomp.so.1.0.0, OPENMP, openmp",
    "libgomp-a34b3233.so.1, OPENMP, openmp",
    "libomp.so.5 (deleted), OPENMP, openmp",
    "libiomp5.so, OPENMP, openmp",
    "libomptarget.so, SYMBOLS,",
    "libfftw3_omp.so.3, SYMBOLS,",
    "libopenblasp-r0.3.21.so, SYMBOLS, openblas",
    "libscipy_openblas64_-56d6093b.so, SYMBOLS, openblas",
    "libmkl_avx512.so.2, USEFUL, mkl",
    "libjvm.so, USEFUL, jvm",
    "python3.11, USEFUL, python",
    "libpython3.12.so.1.0, USEFUL, python",
    "libtorch_cpu.so, USEFUL, pytorch",
    "libR.so, USEFUL, r",
    "libcuda.so.550.54.15, USEFUL, cuda",
    "libc.so.6, SYSTEM,",
    "libc-2.28.so, SYSTEM,",
    "ld-musl-x86_64.so.1, SYSTEM,",
    "libcrypto.so.3, SYMBOLS,",
    "solver, SYMBOLS,"
  })
  void aFileIsKnownByItsName(String name, CodeKind kind, String runtime) {
    var file = new CodeFile("/opt/libmpi.so.40/" + name, 1);
    assertThat(file.kind).isEqualTo(kind);
    assertThat(file.runtime).isEqualTo(runtime);
  }

  @Test
  void aThreadsNameCountsOnlyInItsRuntime() {
    assertThat(CodeTable.ofThread("GC Thread#12", Set.of("jvm"))).isEqualTo(CodeKind.GC);
    assertThat(CodeTable.ofThread("G1 Conc#0", Set.of("jvm"))).isEqualTo(CodeKind.GC);
    assertThat(CodeTable.ofThread("C2 CompilerThre", Set.of("jvm"))).isNull();
    assertThat(CodeTable.ofThread("G1 Conc#0", Set.of("python"))).isNull();
  }
}
