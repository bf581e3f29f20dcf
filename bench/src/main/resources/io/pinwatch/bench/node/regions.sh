# shellcheck shell=bash
# The workloads of ProbeCost. The arguments name one of these functions, and its own.
set -euo pipefail
export LC_ALL=C

prepare_empty() { clang -O2 -fopenmp regions.c -o regions; }

measure_empty() { OMP_PROC_BIND=true OMP_WAIT_POLICY=active ./regions; }

prepare_gromacs() {
  printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' \
    '[ system ]' water '[ molecules ]' >topol.top
  printf '%s\n' 'nsteps = 600' 'dt = 0.001' 'coulombtype = PME' 'tcoupl = v-rescale' \
    'tc-grps = System' 'tau-t = 0.1' 'ref-t = 300' 'ld-seed = 1' >grompp.mdp
  gmx solvate -cs spc216.gro -box 4 -o conf.gro -p topol.top &>log
  gmx grompp &>log
}

measure_gromacs() {
  gmx -nobackup mdrun -ntmpi 1 -pin on -notunepme -resetstep 100 -noconfout -dlb no &>log
  # With steps of 1 fs, 1 ns a day is 86.4 ms a step.
  awk '/^Performance:/ { print 86.4 / $2 }' md.log
}

# Writes a workload's time without and with the probe, for each of so many pairs.
pairs() {
  for ((pair = 0; pair < $2; pair++)); do
    if ((pair % 2)); then with=$("measure_$1"); fi
    without=$(OMP_TOOL=disabled "measure_$1")
    if ((pair % 2 == 0)); then with=$("measure_$1"); fi
    echo "$without $with"
  done >pairs.txt
}

"$@"
