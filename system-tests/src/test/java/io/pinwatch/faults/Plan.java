package io.pinwatch.faults;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.awaitility.core.ThrowingRunnable;

/**
 * When each fault begins and ends, from a seed. Faults are dealt like cards, so that every part is
 * killed and paused before any is again. They overlap, but never on one part.
 */
final class Plan {
  private static final long LONGEST_GAP_MILLIS = 9000;
  // Time for a part to start and do some work, before it is hit again.
  private static final long RESPITE_MILLIS = 8000;
  // Long enough for frames to be given up on.
  private static final long FULL_DISK_MILLIS = 5000;

  private static final String DATABASE = "the database";

  record Step(long millis, String what, ThrowingRunnable action) {}

  private final Random random;
  private final List<Step> steps = new ArrayList<>();
  private final Map<String, Long> freeAt = new HashMap<>();
  private final long longest;
  private long now;

  /**
   * @param longest a fault lasts up to this long, and most are much shorter
   */
  Plan(long seed, int faults, Duration longest, TestDeployment rig) {
    this.random = new Random(seed);
    this.longest = longest.toMillis();
    Deque<Runnable> deck = new ArrayDeque<>();
    for (int i = 0; i < faults; i++) {
      if (deck.isEmpty()) {
        deck.addAll(shuffled(rig));
      }
      now += random.nextLong(Math.min(this.longest / 2, LONGEST_GAP_MILLIS));
      deck.remove().run();
    }
    steps.sort(Comparator.comparingLong(Step::millis));
  }

  private List<Runnable> shuffled(TestDeployment rig) {
    var cards = new ArrayList<Runnable>();
    for (FaultTarget part : rig.parts()) {
      cards.add(() -> add(part.name(), duration(), "kill", part::kill, "start", part::start));
      cards.add(() -> pause(part, duration()));
    }
    rig.database()
        .ifPresent(
            database -> {
              cards.add(
                  () ->
                      add(DATABASE, duration(), "kill", database::kill, "start", database::start));
              cards.add(
                  () ->
                      add(
                          DATABASE,
                          duration(),
                          "pause",
                          () -> database.signal("STOP"),
                          "resume",
                          () -> database.signal("CONT")));
              cards.add(
                  () ->
                      add(
                          DATABASE,
                          duration(),
                          "kill",
                          database::kill,
                          "start and empty",
                          () -> {
                            database.start();
                            database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public");
                          }));
            });
    cards.add(() -> fillDisk(rig));
    Collections.shuffle(cards, random);
    return cards;
  }

  private long pause(FaultTarget part, long millis) {
    return add(part.name(), millis, "pause", part::pause, "resume", part::resume);
  }

  /** A full disk matters only while frames cannot be sent. */
  private void fillDisk(TestDeployment rig) {
    long millis = Math.max(FULL_DISK_MILLIS, duration());
    long from = pause(rig.ingest(), millis);
    steps.add(new Step(from, "fill the spools' disk", rig.disk()::fill));
    steps.add(new Step(from + millis, "free the spools' disk", rig.disk()::free));
  }

  private long add(
      String part,
      long millis,
      String harm,
      ThrowingRunnable begin,
      String cure,
      ThrowingRunnable end) {
    long from = Math.max(now, freeAt.getOrDefault(part, 0L));
    freeAt.put(part, from + millis + RESPITE_MILLIS);
    steps.add(new Step(from, harm + " " + part, begin));
    steps.add(new Step(from + millis, cure + " " + part, end));
    return from;
  }

  private long duration() {
    return Math.round(longest * (0.1 + 0.9 * Math.pow(random.nextDouble(), 2)));
  }

  int seconds() {
    return (int) (steps.getLast().millis() / 1000) + 1;
  }

  /** Runs in real time, and prints each step. */
  void run(Runnable beforeEachStep) throws Throwable {
    long start = System.nanoTime();
    for (Step step : steps) {
      Thread.sleep(Duration.ofMillis(step.millis()).minusNanos(System.nanoTime() - start));
      beforeEachStep.run();
      System.out.printf(
          "%tT %6.1f s  %s%n", System.currentTimeMillis(), step.millis() / 1e3, step.what());
      step.action().run();
    }
  }
}
