/* Prints the nanoseconds that an empty parallel region takes. */
#include <omp.h>
#include <stdio.h>

static double seconds_for(int regions) {
  double start = omp_get_wtime();
  for (int region = 0; region < regions; region++) {
#pragma omp parallel
    __asm__ volatile("");
  }
  return omp_get_wtime() - start;
}

int main(void) {
  enum { REGIONS = 200000 };
  seconds_for(REGIONS / 10);
  printf("%.1f\n", seconds_for(REGIONS) / REGIONS * 1e9);
}
