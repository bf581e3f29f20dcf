# shellcheck shell=bash
# The programs of AdviceAccuracy. The first argument names one of these functions. A faulty one takes
# a printed fix as its own argument, in place of the setting that is at fault.
# shellcheck disable=SC2086 # A fix is several words, as when it is typed.
set -euo pipefail
export LC_ALL=C OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 GOCACHE=$PWD/go-cache GMX_MAXBACKUP=-1
python=/usr/bin/python3

prepare() {
  $python jobs.py inputs
  bwa index genome.fa
  printf '%s\n' '#include "oplsaa.ff/forcefield.itp"' '#include "oplsaa.ff/spce.itp"' '[ system ]' water '[ molecules ]' >topol.top
  printf '%s\n' 'dt = 0.001' 'coulombtype = PME' 'tcoupl = v-rescale' 'tc-grps = System' 'tau-t = 0.1' 'ref-t = 300' >grompp.mdp
  gmx solvate -cs spc216.gro -box 4 -o conf.gro -p topol.top
  gmx grompp
  javac Cache.java
  go build -o hashes hashes.go
}

# Atoms fill the box up to the first argument, of 32. The rest is a command before the run.
melt() {
  printf '%s\n' 'units lj' 'processors * 1 1' 'lattice fcc 0.8442' 'region box block 0 32 0 12 0 12' "region part block 0 $1 0 12 0 12" \
    'boundary f p p' 'create_box 1 box' 'create_atoms 1 region part' 'mass 1 1' 'velocity all create 0.3 1' 'pair_style lj/cut 2.5' \
    'pair_coeff 1 1 1 1' 'fix 1 all nve' 'fix 2 all wall/reflect xlo EDGE xhi EDGE' "${3:-}" "run $2" >in.melt
}
lammps=(lmp -in in.melt -log none)
mdrun=(gmx mdrun -notunepme -noconfout)
blur=(gm convert -size 2000x2000 xc:gray +noise Gaussian -blur 0x30 -blur 0x30 -blur 0x30 -blur 0x30 -blur 0x30 -blur 0x30 null:)

lammps_even() { melt 31.9 1500 && mpirun.openmpi -np 2 "${lammps[@]}"; }
gromacs() { "${mdrun[@]}" -nsteps 2000 -ntmpi 1 -ntomp 2 -pin on; }
gromacs_thread_mpi() { "${mdrun[@]}" -nsteps 2000 -ntmpi 2 -ntomp 1 -pin on; }
graphicsmagick() { "${blur[@]}"; }
xz_two_threads() { xz -T2 -2 <text; }
pigz_two_threads() { cat text text text text | pigz -9 -p 2; }
ffmpeg_defaults() { ffmpeg -nostdin -f lavfi -i testsrc2=size=1280x720:duration=30 -c:v libx264 -f null -; }
xargs_queue() { seq 8 | xargs -P 4 -I _ sh -c 'head -c 30M text | gzip'; }
shell_pipeline() { cat text text | gzip | cksum; }
bwa_two_threads() { bwa mem -t 2 genome.fa reads.fa; }
numpy_products() { $python jobs.py products 1500 80 0; }
python_pool() { $python jobs.py pool chunksize=1; }
r_mclapply() { r_prescheduled mc.preschedule=FALSE; }
java_cache() { java -XX:+UseParallelGC -Xmx4g Cache 300 1000; }
go_workers() { ./hashes; }

lammps_uneven() { melt 15 2600 "$*" && mpirun.openmpi -np 2 "${lammps[@]}"; }
lammps_four_ranks() { melt 31.9 400 && ${1:-mpirun.openmpi -np 4 --oversubscribe --mca mpi_yield_when_idle 0} "${lammps[@]}"; }
lammps_wrong_launcher() { melt 31.9 1300 && ${1:-mpiexec.mpich} -n 2 "${lammps[@]}"; }
gromacs_under_mpirun() { ${1:-mpirun.openmpi} -np 1 "${mdrun[@]}" -nsteps 1200 -ntmpi 1 -ntomp 2; }
gromacs_twice() {
  "${mdrun[@]}" -nsteps 800 -nt 1 -g first -e first -pin on &
  "${mdrun[@]}" -nsteps 800 -nt 1 ${1:--pin on}
  wait
}
gromacs_eight_threads() { "${mdrun[@]}" -nsteps 1200 -ntmpi 1 ${1:--ntomp 8}; }
graphicsmagick_on_one_place() { env OMP_NUM_THREADS=2 ${1:-OMP_PLACES=threads OMP_PROC_BIND=master} "${blur[@]}"; }
xz_on_one_cpu() { head -c 40M text | ${1:-taskset -c $FIRST_PU} xz -T2 -2; }
numpy_small_products() { env ${1:-} $python jobs.py products 200 4200 60; }
python_pool_in_two_chunks() { $python jobs.py pool ${1:-chunksize=10}; }
python_threads() { $python jobs.py executor ${1:-ThreadPoolExecutor}; }
r_prescheduled() {
  Rscript -e "work <- function(n) { x <- 0; for (i in seq_len(n)) x <- x + sqrt(i); x }" \
    -e "invisible(parallel::mclapply(rep(c(7e6, 35e4), 12), work, mc.cores=2, ${1:-mc.preschedule=TRUE}))"
}
java_short_of_heap() { java -XX:+UseParallelGC ${1:--Xmx280m} Cache 30 10; }

"$@" >/dev/null
