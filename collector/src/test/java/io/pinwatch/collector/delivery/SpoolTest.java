package io.pinwatch.collector.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pinwatch.frame.Frames;
import io.pinwatch.frame.ThreadColumn;
import io.pinwatch.frame.ThreadRows;
import io.pinwatch.run.ThreadCounter;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpoolTest {
  private static final int BLOCK = 4096;

  @TempDir Path folder;

  @Test
  void aFullSpoolDropsItsOldestAndRemembersHowManyAfterARestart() throws IOException {
    try (var spool = new Spool(folder, 3 * BLOCK)) {
      keep(spool, 1, 2, 3, 4, 5);
      assertThat(spool.dropped()).isEqualTo(2);
    }
    try (var spool = new Spool(folder, 3 * BLOCK)) {
      keep(spool, 6);
      assertThat(spool.dropped()).isEqualTo(3);
      assertThat(drain(spool)).containsExactly(4, 5, 6);
    }
  }

  @Test
  void onAFullDiskTheOldestMakesRoomForTheNewest() throws IOException {
    try (var spool = new Spool(folder, 100 * BLOCK)) {
      keep(spool, 1, 2, 3);
      Files.createSymbolicLink(folder.resolve("frame.unfinished"), Path.of("/dev/full"));
      keep(spool, 4);

      assertThat(spool.dropped()).isEqualTo(1);
      assertThat(drain(spool)).containsExactly(2, 3, 4);
    }
  }

  @Test
  void aFrameLargerThanTheSpoolPushesNothingOut() throws IOException {
    try (var spool = new Spool(folder, 2 * BLOCK)) {
      keep(spool, 1);

      assertThat(spool.keep(spool.wrap(new byte[2 * BLOCK], new ClockReading("boot", 0, 0))))
          .isFalse();
      assertThat(drain(spool)).containsExactly(1);
    }
  }

  @Test
  void tornFilesAreCountedAndForeignOnesLeftAlone() throws IOException {
    try (var spool = new Spool(folder, 100 * BLOCK)) {
      keep(spool, 1, 2);
    }
    Files.write(folder.resolve("1.frame"), new byte[3]);
    Files.write(folder.resolve("frame.unfinished"), new byte[3]);
    Path foreign = Files.writeString(folder.resolve("notes.frame"), "mine");

    try (var spool = new Spool(folder, 100 * BLOCK)) {
      assertThat(drain(spool)).containsExactly(2);
      assertThat(spool.dropped()).isEqualTo(2);
    }
    assertThat(foreign).hasContent("mine");
  }

  @Test
  void aNewerFormatIsRefusedAndLeftAsItIs() throws IOException {
    Files.createFile(folder.resolve("format-2"));
    Path frame = Files.writeString(folder.resolve("1.frame"), "new");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Spool(folder, 0))
        .withMessageContaining("has format 2, and this Pinwatch reads format 1");
    assertThat(frame).hasContent("new");
  }

  @Test
  void settingTheWallClockDoesNotChangeAFramesAge() throws IOException {
    try (var spool = new Spool(folder, BLOCK)) {
      spool.keep(spool.wrap(new byte[1], new ClockReading("boot", 1_000, 500_000)));
      ClockReading sampled = spool.oldest().sampled();

      assertThat(sampled.millisBefore(new ClockReading("boot", 8_000, 3))).isEqualTo(7_000);
      assertThat(sampled.millisBefore(new ClockReading("next", 2_000, 560_000))).isEqualTo(60_000);
      assertThat(sampled.millisBefore(new ClockReading("next", 2_000, 3))).isEqualTo(2_000);
    }
  }

  @Test
  void theDefaultSizeHoldsAnHourOfANodeWithTwentyThousandBusyThreads() {
    Frame frame = new SimulatedNode("large", 512).runs("job", "ada", 20_000, 512, 0, 9).frame(5);
    ThreadRows rows = ThreadRows.decode(frame.getJobs(0).getThreads());
    // Counters that have run for an hour, and have nothing in common, compress worst.
    var random = new Random(1);
    for (int row = 0; row < rows.size(); row++) {
      rows.counters().set(row, ThreadCounter.CPU, random.nextLong(100_000_000));
      rows.counters().set(row, ThreadCounter.WAIT, random.nextLong(100_000_000));
      rows.counters().set(row, ThreadCounter.MIGRATIONS, random.nextLong(10_000));
      rows.table().set(row, ThreadColumn.LONGEST_STAY, random.nextLong(10_000));
    }
    var job = frame.getJobs(0).toBuilder().setThreads(rows.encode());
    long bytes = Frames.encode(frame.toBuilder().setJobs(0, job).build()).length;

    assertThat(3600 * (bytes + BLOCK)).isLessThan((long) Spool.DEFAULT_MIB << 20);
  }

  private static void keep(Spool spool, int... frames) {
    for (int frame : frames) {
      QueuedFrame queued = spool.wrap(new byte[] {(byte) frame}, new ClockReading("boot", 0, 0));
      assertThat(spool.keep(queued)).isTrue();
    }
  }

  private static List<Integer> drain(Spool spool) {
    var frames = new ArrayList<Integer>();
    for (QueuedFrame queued = spool.oldest(); queued != null; queued = spool.oldest()) {
      spool.remove(queued.number());
      frames.add((int) queued.frame().byteAt(0));
    }
    return frames;
  }
}
