/* An OpenMP team that computes for a while.
 *
 *   team SECONDS [skewed]
 *
 * With "skewed", the second half of each loop has a quarter of the first half's work. */
#include <omp.h>
#include <stdlib.h>

enum { CHUNKS = 64, STEPS = 400000 };

int main(int argc, char **argv) {
  double end = omp_get_wtime() + atof(argv[1]);
  while (omp_get_wtime() < end) {
#pragma omp parallel for schedule(runtime)
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
      int steps = argc > 2 && chunk >= CHUNKS / 2 ? STEPS / 4 : STEPS;
      for (volatile double x = 1; steps > 0; steps--) x = x * 1.0000001;
    }
  }
}
