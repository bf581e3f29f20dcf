package io.pinwatch.live.node;

import io.pinwatch.wire.Frame;
import io.pinwatch.wire.NodeState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The collectors that report under one node name. Mostly there is one. Another may replace it after
 * a restart or a reboot, run beside it, or run on another machine that has the same name.
 *
 * <p>A collector has replaced another if it started after the other's last frame, and the other
 * stays silent. Two boots that overlap in time are two machines. The one that was heard first keeps
 * the name, and the other goes by the name and the start of its boot id.
 */
final class NodeCollectors {
  private static final int MOST = 16;
  private static final int BOOT_ID_DIGITS = 8;

  /** After an outage, a collector may pause for 20 s before it tries to send again. */
  private static final long RECONNECT_MILLIS = 30_000;

  /** A collector that is heard this soon after its start has met no outage. */
  private static final long JUST_STARTED_MILLIS = 10_000;

  /** A longer gap between any two frames is an outage, and counts as no collector's silence. */
  private static final long LONGEST_GAP_MILLIS = 2000;

  private static final long FORGET_MILLIS = 60_000;

  private static final Comparator<CollectorState> BEST_INFORMED =
      Comparator.<CollectorState>comparingLong(each -> each.isHeard() ? 0 : each.silence)
          .thenComparing(each -> !each.newest.getCoverage().getBlindReason().isEmpty());

  /** In the order in which they were first heard. */
  private final List<CollectorState> all = new ArrayList<>();

  List<CollectorState> all() {
    return all;
  }

  @Nullable CollectorState senderOf(Frame frame) {
    for (CollectorState collector : all) {
      if (collector.sent(frame)) {
        return collector;
      }
    }
    return null;
  }

  /** Whether a newer frame has come, from the same collector or from one that started later. */
  boolean isLate(Frame frame, long sampledAt) {
    for (CollectorState each : all) {
      if (each.sent(frame)
          ? frame.getUptime() <= each.newest.getUptime()
          : each.startedAfter(frame, sampledAt)) {
        return true;
      }
    }
    return false;
  }

  /** The newest frame of the same collector, or for its first frame one of the same boot. */
  @Nullable Frame frameBefore(Frame frame) {
    Frame before = null;
    for (CollectorState each : all) {
      if (each.sent(frame)) {
        return each.newest;
      }
      before = each.isOnBootOf(frame) ? each.newest : before;
    }
    return before;
  }

  /** A late frame under the name that its machine has been given. */
  Frame named(Frame late) {
    return all.stream()
        .filter(each -> each.isOnBootOf(late))
        .findFirst()
        .map(each -> late.toBuilder().setNode(each.newest.getNode()).build())
        .orElse(late);
  }

  /** Takes in a frame that is not late, and returns its collector. */
  CollectorState advance(Frame frame, long sampledAt) {
    long gap = LONGEST_GAP_MILLIS;
    for (CollectorState each : all) {
      gap = Math.clamp(sampledAt - each.sampledAt, 0, gap);
    }
    for (CollectorState each : all) {
      each.silence += gap;
    }
    CollectorState sender = senderOf(frame);
    if (sender == null) {
      sender = new CollectorState(frame, sampledAt);
      all.add(sender);
    }
    sender.advance(frame, sampledAt);
    sender.sharedName = isNameTaken(sender) ? frame.getNode() : "";
    if (!sender.sharedName.isEmpty()) {
      String boot = frame.getBootId();
      String name =
          frame.getNode() + "~" + boot.substring(0, Math.min(BOOT_ID_DIGITS, boot.length()));
      sender.newest = frame.toBuilder().setNode(name).build();
    }
    return sender;
  }

  private boolean isNameTaken(CollectorState sender) {
    boolean renamed = !sender.sharedName.isEmpty();
    for (CollectorState other : renamed ? all : all.subList(0, all.indexOf(sender))) {
      if (!other.isOnBootOf(sender.newest)
          && other.sharedName.isEmpty()
          && !sender.startedAfter(other.newest, other.sampledAt)
          && (renamed
              ? other.silence < FORGET_MILLIS
              : sender.sampledAt - other.sampledAt <= other.timeout())) {
        return true;
      }
    }
    return false;
  }

  /**
   * A silent collector no longer lists a job that another has seen end. This takes the jobs that
   * have just left a collector's list, and adds those that it removes from a silent one's.
   */
  void dropFromSilent(Set<String> unlisted) {
    for (CollectorState each : all) {
      unlisted.stream().filter(each.jobs::containsKey).forEach(each.endedElsewhere::add);
      if (!each.isHeard()) {
        each.jobs.keySet().removeAll(each.endedElsewhere);
        unlisted.addAll(each.endedElsewhere);
        each.endedElsewhere.clear();
      }
    }
  }

  /** Forgets the collectors that have ended, and adds the jobs that they listed to a set. */
  void forgetEnded(CollectorState sender, Set<String> unlisted) {
    for (CollectorState other : List.copyOf(all)) {
      if (hasReplaced(sender, other) || (other.jobs.isEmpty() && other.silence > FORGET_MILLIS)) {
        forget(other, unlisted);
      }
    }
    if (all.size() > MOST) {
      forget(Collections.max(all, Comparator.comparingLong(each -> each.silence)), unlisted);
    }
  }

  private void forget(CollectorState collector, Set<String> unlisted) {
    all.remove(collector);
    unlisted.addAll(collector.jobs.keySet());
  }

  private boolean hasReplaced(CollectorState sender, CollectorState other) {
    if (!sender.startedAfter(other.newest, other.sampledAt)) {
      return false;
    }
    // With a third collector or after an outage, the other may only be slow to come back.
    boolean plain =
        all.size() == 2
            && (!sender.isOnBootOf(other.newest)
                || sender.newest.getUptime() - sender.start() < JUST_STARTED_MILLIS);
    return other.silence > RECONNECT_MILLIS
        || (plain && sender.sampledAt - other.sampledAt > other.timeout());
  }

  boolean anyLists(String jobKey) {
    for (CollectorState each : all) {
      if (each.jobs.containsKey(jobKey)) {
        return true;
      }
    }
    return false;
  }

  /** One for each machine. */
  List<NodeHealth> health() {
    Map<String, CollectorState> byName = new LinkedHashMap<>();
    for (CollectorState each : all) {
      byName.merge(each.newest.getNode(), each, (a, b) -> BEST_INFORMED.compare(a, b) <= 0 ? a : b);
    }
    return byName.values().stream().map(CollectorState::health).toList();
  }

  NodeState.Builder save() {
    NodeState.Builder state = all.isEmpty() ? NodeState.newBuilder() : all.getFirst().save();
    all.stream().skip(1).forEach(other -> state.addOthers(other.save()));
    return state;
  }

  void restore(NodeState state) {
    if (state.hasNewest()) {
      all.add(CollectorState.restore(state));
    }
    state.getOthersList().forEach(this::restore);
  }
}
