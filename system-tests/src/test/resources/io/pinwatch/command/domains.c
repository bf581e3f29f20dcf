/* domains SECONDS FIRST OTHERS: for so long, rank 0 computes FIRST units in each round and the
 * others OTHERS, and then they meet. Each rank writes its pid to the file pidRANK. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  char name[32];
  snprintf(name, sizeof name, "pid%d", rank);
  FILE *file = fopen(name, "w");
  fprintf(file, "%d\n", getpid());
  fclose(file);

  long terms = 200000L * atoi(argv[rank == 0 ? 2 : 3]);
  double end = MPI_Wtime() + atof(argv[1]);
  for (int more = 1; more;) {
    volatile double sum = 0;
    for (long i = 1; i <= terms; i++) sum += 1.0 / i;
    more = MPI_Wtime() < end;
    MPI_Allreduce(MPI_IN_PLACE, &more, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
