package io.pinwatch.live;

import io.pinwatch.findings.Rules;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Schedulers;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Figures;
import io.pinwatch.measure.Load;
import io.pinwatch.measure.Measurer;
import io.pinwatch.measure.Sums;
import io.pinwatch.measure.Usage;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.regions.RegionTotals;
import io.pinwatch.run.Node;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Measures;
import io.pinwatch.wire.RegionSums;
import io.pinwatch.wire.Traits;
import io.pinwatch.wire.Verdict;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures an account, over its whole run or a part of its window, and has the rules judge it. */
final class Appraisal {

  private static final double NEVER_RESTS = 0.95;

  private final Account account;
  private final Ledger ledger;

  Appraisal(Account account) {
    this.account = account;
    this.ledger = account.ledger;
  }

  Crew whole() {
    Usage usage = ledger.totals(ledger.livingFrom(0), account.since);
    double end = 0;
    for (int thread = 0; thread < usage.size; thread++) {
      end = Math.max(end, usage.start[thread] + usage.life[thread]);
    }
    double unseen = Math.max(0, account.cpu - account.posted) / 1000;
    return crew(
        usage, end, new Load(_ -> 0, _ -> 0, unseen, List.of(), Map.of()), account.regions.whole());
  }

  Measures measure(Crew whole) {
    Measures.Builder listed =
        new Measurer(whole)
            .ofNode()
            .setTraced(
                Fraction.newBuilder()
                    .setPart(account.traced / 1000)
                    .setWhole(Math.max(account.posted, (double) account.cpu) / 1000));
    RegionSums inRegions = account.regions.whole().sums();
    if (inRegions.getElapsed() > 0) {
      listed.setRegions(inRegions);
    }
    if (account.traced > 0) {
      Arrays.stream(account.moves).forEach(listed::addMoves);
    }
    return ledger.folded().getThreads() == 0
        ? listed.build()
        : Sums.of(List.of(listed.build(), ledger.folded()));
  }

  /** What is to be kept of threads that leave the ledger. */
  Measures sumsOf(int[] rows) {
    Crew crew =
        crew(ledger.totals(rows, account.since), Double.NaN, Load.alone(_ -> 0), RegionSpan.NONE);
    return new Measurer(crew)
        .ofNode()
        .clearNodes()
        .clearAllocatedCores()
        .clearTeam()
        .clearSteps()
        .clearTraits()
        .build();
  }

  /** The rolling window and its recent part; null while the window is empty. */
  @Nullable Verdict judge(long recentMillis, Thresholds limits) {
    account.window.keep(Math.round(limits.windowSeconds() * 1000));
    Tally window = account.window.toJudge();
    return window == null
        ? null
        : Verdict.newBuilder()
            .setAge(account.age())
            .setWindow(judge(window, limits))
            .setRecent(judge(Window.last(window, recentMillis), limits))
            .build();
  }

  private Measures judge(Tally tally, Thresholds limits) {
    RegionSpan regions = tally.regions();
    Measures.Builder measures = Rules.onNode(over(tally, regions), limits);
    if (regions.sums().getElapsed() > 0) {
      measures.setRegions(RegionTotals.costliest(regions.sums()));
    }
    for (int distance = 0; account.traced > 0 && distance < account.moves.length; distance++) {
      measures.addMoves(tally.moves(distance));
    }
    return measures.build();
  }

  /** As a run shows it, with the rolling window if that is wanted and known. */
  Node toNode(boolean rolling) {
    Crew whole = whole();
    Tally window = rolling ? account.window.toShow() : null;
    return new NodeTables(
            ledger,
            whole,
            window == null ? null : over(window, window.regions()),
            account.regions.threadNumbers())
        .toNode(account.frame.getNode(), account.job.getPod(), Figures.of(measure(whole)));
  }

  private Crew over(Tally tally, RegionSpan regions) {
    return crew(
        tally.usage(ledger, ledger.livingFrom(tally.from())),
        tally.seconds(),
        tally.load(account.job.getMemoryBytesMap()),
        regions);
  }

  private Crew crew(Usage usage, double span, Load load, RegionSpan inRegions) {
    JobSample job = account.job;
    var traits =
        Traits.newBuilder()
            .setScheduler(job.getIdentity().getScheduler())
            .setGpu(job.getHoldsGpu())
            .setSuspended(job.getSuspended())
            .setDeclaredNodes(job.getDeclaredNodes());
    boolean compute =
        job.getIdentity().getChosen() || Schedulers.isBatch(job.getIdentity().getScheduler());
    boolean teamAtWork = !inRegions.atWork().isEmpty();
    traits.setOpenmp(teamAtWork);
    var processes = new BitSet();
    for (int thread = 0; thread < usage.size; thread++) {
      if (thread == 0 || usage.process[thread] != usage.process[thread - 1]) {
        processes.set(usage.process[thread]);
      }
      usage.inTeam[thread] = teamAtWork && inRegions.atWork().contains(usage.tid[thread]);
      compute = compute || usage.demand(thread) >= NEVER_RESTS * span;
    }
    ledger.roster().describe(processes, traits.setCompute(compute));
    return Crew.of(
        new Activity(
            traits.build(), account.place(), span, true, ledger.roster().members(), usage, load));
  }
}
