package io.pinwatch.findings;

import io.pinwatch.measure.Launcher;
import io.pinwatch.run.Cause;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Phrases;
import io.pinwatch.wire.ActivitySums;
import io.pinwatch.wire.PeerSums;
import io.pinwatch.wire.Step;
import java.util.List;
import java.util.Optional;

/**
 * Fires when several ranks use an MPI library of another make than their launcher, and spend no
 * time in it. Each then takes itself for the only rank, and runs the whole job alone.
 */
final class MpiMismatch implements JobRule {
  // Some libraries do work under a foreign launcher, and then their ranks wait for each other.
  private static final double ALONE = 0.02;

  @Override
  public Optional<Finding> judge(ActivitySums job, List<ActivitySums> nodes, Thresholds limits) {
    for (Step step : job.getStepsList()) {
      PeerSums ranks = step.getRanks();
      int count = ranks.getCpu().getCount();
      if (count > 1
          && !step.getForeignLibrary().isEmpty()
          && ranks.getMpi() < ALONE * ranks.getCpu().getSum()) {
        boolean openMpi = Launcher.named(step.getForeignLibrary()) == Launcher.OPEN_MPI;
        String library = openMpi ? "Open MPI" : "MPICH";
        return new FindingDraft(Cause.MPI_MISMATCH)
            .evidence("ranks", count)
            .gains(count, job)
            .saying(
                "The "
                    + count
                    + " ranks"
                    + Phrases.aside(step.getProgram().getLabel())
                    + " are built with "
                    + library
                    + (openMpi
                        ? ", but MPICH's or Intel MPI's"
                        : " or one of its relatives, but Open MPI's")
                    + " launcher started them. Each runs the whole job alone.",
                "Start the program with the launcher of the MPI that it was built with, from the same module or folder as its compiler wrapper. On Debian and Ubuntu that is `"
                    + (openMpi ? "mpirun.openmpi" : "mpiexec.mpich")
                    + "`.");
      }
    }
    return Optional.empty();
  }
}
