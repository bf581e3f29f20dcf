package io.pinwatch.standalone;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Tells whether the disk of the data folder is full, in one line for the user. */
record DiskSpace(Path folder) {
  /** Native libraries are unpacked into the folder at each start. */
  private static final long MIB_TO_START = 48;

  /** Below this, the next write of Kafka or of a store may fail. */
  private static final long MIB_TO_RUN = 8;

  private static final int TRIAL_BYTES = 1 << 20;

  Optional<String> tooLittleToStart() {
    return below(MIB_TO_START).or(this::refusesWrites);
  }

  /** Cheap enough to ask often. It does not see a user's quota. */
  Optional<String> tooLittleToRun() {
    return below(MIB_TO_RUN);
  }

  /** Whether the disk explains a failure. */
  Optional<String> isToBlame() {
    return tooLittleToRun().or(this::refusesWrites);
  }

  private Optional<String> below(long neededMib) {
    long free = folder.toFile().getUsableSpace() >> 20;
    // Some network file systems give no size at all.
    return free >= neededMib || folder.toFile().getTotalSpace() == 0
        ? Optional.empty()
        : Optional.of(
            "the disk of the data folder %s is full (%s MiB free, and up needs %s); make room, or choose another --data"
                .formatted(folder, free, MIB_TO_START));
  }

  private Optional<String> refusesWrites() {
    Path trial = folder.resolve("write-test");
    try {
      try {
        Files.write(trial, new byte[TRIAL_BYTES]);
      } finally {
        Files.deleteIfExists(trial);
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(DataFolder.cannotWrite(folder, e));
    }
  }
}
