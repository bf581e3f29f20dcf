package io.pinwatch.live;

import com.carrotsearch.hppc.IntDoubleHashMap;
import io.pinwatch.findings.Rules;
import io.pinwatch.findings.Thresholds;
import io.pinwatch.frame.Machines;
import io.pinwatch.measure.Activity;
import io.pinwatch.measure.Crew;
import io.pinwatch.measure.Figures;
import io.pinwatch.measure.Load;
import io.pinwatch.measure.Measurer;
import io.pinwatch.measure.Place;
import io.pinwatch.measure.Sums;
import io.pinwatch.measure.Team;
import io.pinwatch.measure.Usage;
import io.pinwatch.regions.RegionBook;
import io.pinwatch.regions.RegionSpan;
import io.pinwatch.regions.RegionTotals;
import io.pinwatch.run.Node;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Measures;
import io.pinwatch.wire.NodeSummary;
import io.pinwatch.wire.Quota;
import io.pinwatch.wire.RegionSums;
import io.pinwatch.wire.Snapshot;
import io.pinwatch.wire.StintState;
import io.pinwatch.wire.Traits;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's unbroken stay on one node, with its threads. */
public final class Stint {
  private static final long RECENT_MILLIS = 1000;
  private static final double NEVER_RESTS = 0.95;

  private final String key;
  private final Window window = new Window();
  private final long[] moves = new long[Distance.ALL.size()];
  private final RegionBook regions = new RegionBook();
  private Ledger ledger = new Ledger();

  /** The newest frame that held the job, and the job in it, both without their bulk. */
  private Frame frame = Frame.newBuilder().setUptime(-1).build();

  private JobSample job = JobSample.getDefaultInstance();
  private @Nullable Place place;
  private long since;
  private long sampledAt;
  private long revision;
  private boolean ended;
  private long nextSnapshot;

  /** The job's own CPU counter, and what its threads have accounted for; in milliseconds. */
  private long cpu;

  private double posted;
  private double traced;

  /** The most by which that counter has led, or -1 before the first frame since a restart. */
  private long unseen = -1;

  Stint(String key, long since) {
    this.key = key;
    this.since = since;
  }

  public String key() {
    return key;
  }

  public boolean ended() {
    return ended;
  }

  /** Whether a sample of the same job, from a collector that may have restarted, belongs here. */
  boolean overlaps(Frame other, JobSample sample) {
    return other.getBootId().equals(frame.getBootId())
        && sample.getSince() <= frame.getUptime()
        && other.getUptime() >= since;
  }

  void setEnded(boolean ended) {
    this.ended = ended;
    revision++;
    if (ended) {
      window.clear();
    }
  }

  /**
   * Takes in a sample of any age.
   *
   * @param header the sample's frame, without its jobs
   */
  void accept(Frame header, JobSample sample, long sampledAt, NodeBusy busy) {
    boolean first = frame.getUptime() < 0;
    boolean newest = header.getUptime() > frame.getUptime();
    // A job that is new since the node's last frame is known from its start.
    boolean young = first && busy.from >= 0 && sample.getSince() >= busy.from - Window.JITTER;
    long from =
        young ? sample.getSince() : first || !newest ? header.getUptime() : frame.getUptime();
    var interval = new Interval(from, header.getUptime(), busy, sample.getThreads().getCount());
    var posting =
        new Posting(ledger, sample, Machines.lookUp(header.getMachine()), newest, interval);
    posting.post();
    interval.regions = regions.post(sample.getProcessesList(), from, header.getUptime());
    since = Math.min(since, sample.getSince());
    cpu = Math.max(cpu, sample.getCpu());
    posted += posting.posted;
    traced += posting.traced;
    revision++;
    if (newest) {
      advance(header, sample, interval);
      this.sampledAt = sampledAt;
    }
  }

  private void advance(Frame header, JobSample sample, Interval interval) {
    long lead = Math.max(0, cpu - Math.round(posted));
    interval.unseen = unseen < 0 ? 0 : Math.max(0, lead - unseen);
    unseen = Math.max(unseen, lead);
    for (Quota quota : sample.getQuotasList()) {
      job.getQuotasList().stream()
          .filter(before -> before.getCgroup().equals(quota.getCgroup()))
          .forEach(before -> interval.quotas.add(Window.combine(quota, before, -1)));
    }
    Arrays.setAll(moves, distance -> moves[distance] + interval.moves[distance]);
    window.add(interval);
    if (!header.getMachine().equals(frame.getMachine())
        || !sample.getAllocation().equals(job.getAllocation())
        || sample.getDeclaredPus() != job.getDeclaredPus()) {
      place = null;
    }
    frame = header;
    job =
        sample.toBuilder()
            .clearProcesses()
            .clearEnvironments()
            .clearThreads()
            .clearSwitches()
            .build();
    foldSurplus();
  }

  private void foldSurplus() {
    int[] surplus = ledger.surplus(window.isEmpty() ? frame.getUptime() : window.start());
    if (surplus.length > 0) {
      Measures all =
          new Measurer(
                  crew(
                      ledger.totals(surplus, since),
                      Double.NaN,
                      Load.alone(new IntDoubleHashMap()),
                      RegionSpan.NONE))
              .ofNode()
              .build();
      Measures sums =
          all.toBuilder()
              .clearNodes()
              .clearAllocatedCores()
              .clearTeam()
              .clearSteps()
              .clearTraits()
              .build();
      int[] moved = new int[ledger.table().size()];
      ledger = ledger.without(surplus, sums, frame.getUptime(), moved);
      window.renumber(moved);
    }
  }

  public NodeSummary summary(Thresholds limits) {
    Crew whole = whole();
    Team main = whole.mainTeam();
    var summary =
        NodeSummary.newBuilder()
            .setCluster(frame.getCluster())
            .setNode(frame.getNode())
            .setStint(key)
            .setJob(job.getIdentity())
            .setRevision(revision)
            .setEnded(ended)
            .setAge(frame.getUptime() - since)
            .setSampledAt(sampledAt)
            .setSight(frame.getSight())
            .setProgram(
                main != null
                    ? main.process().name()
                    : whole.threads().length > 0 ? whole.activity().processOf(0).name() : "")
            .setWhole(measure(whole));
    window.keep(Math.round(limits.windowSeconds() * 1000));
    if (!window.isEmpty()) {
      summary
          .setWindow(judge(window.last(Long.MAX_VALUE), limits))
          .setRecent(judge(window.last(RECENT_MILLIS), limits));
    }
    return summary.build();
  }

  /** Where its threads ran over the last few seconds. Empty until as many more have passed. */
  public Optional<Snapshot.Builder> dueSnapshot() {
    if (window.isEmpty() || frame.getUptime() < nextSnapshot) {
      return Optional.empty();
    }
    nextSnapshot = frame.getUptime() + Snapshots.PERIOD_MILLIS - Window.JITTER;
    return Optional.of(
        Snapshots.of(ledger, window.last(Snapshots.PERIOD_MILLIS))
            .setNode(frame.getNode())
            .setSampledAt(sampledAt));
  }

  public Node toNode(Thresholds limits) {
    Crew whole = whole();
    Crew rolling =
        window.isEmpty() ? null : over(window.last(Math.round(limits.windowSeconds() * 1000)));
    return new NodeTables(ledger, whole, rolling, regions.threadNumbers())
        .toNode(frame.getNode(), job.getPod(), Figures.of(measure(whole)));
  }

  /** The launcher and OpenMP variables of the busiest process. */
  Map<String, String> environment() {
    Team main = whole().mainTeam();
    return main == null ? Map.of() : main.process().environment();
  }

  private Crew whole() {
    Usage usage = ledger.totals(ledger.livingFrom(0), since);
    double end = 0;
    for (int thread = 0; thread < usage.size; thread++) {
      end = Math.max(end, usage.start[thread] + usage.life[thread]);
    }
    return crew(
        usage,
        end,
        new Load(
            new IntDoubleHashMap(), _ -> 0, Math.max(0, cpu - posted) / 1000, List.of(), Map.of()),
        regions.whole());
  }

  private Measures measure(Crew whole) {
    Measures.Builder listed =
        new Measurer(whole)
            .ofNode()
            .setTraced(
                Fraction.newBuilder()
                    .setPart(traced / 1000)
                    .setWhole(Math.max(posted, (double) cpu) / 1000));
    RegionSums inRegions = regions.whole().sums();
    if (inRegions.getElapsed() > 0) {
      listed.setRegions(inRegions);
    }
    if (traced > 0) {
      Arrays.stream(moves).forEach(listed::addMoves);
    }
    return ledger.folded().getThreads() == 0
        ? listed.build()
        : Sums.of(List.of(listed.build(), ledger.folded()));
  }

  private Measures judge(List<Interval> intervals, Thresholds limits) {
    Measures.Builder measures = Rules.onNode(over(intervals), limits);
    RegionSums inRegions = regionsOver(intervals).sums();
    if (inRegions.getElapsed() > 0) {
      measures.setRegions(RegionTotals.costliest(inRegions));
    }
    for (int distance = 0; traced > 0 && distance < moves.length; distance++) {
      long count = 0;
      for (Interval interval : intervals) {
        count += interval.moves[distance];
      }
      measures.addMoves(count);
    }
    return measures.build();
  }

  private Crew over(List<Interval> intervals) {
    long from = intervals.getFirst().from;
    int[] rows = ledger.livingFrom(from);
    Usage usage = ledger.lives(rows, from);
    Load load = Window.sum(intervals, rows, usage, job.getMemoryBytesMap());
    return crew(usage, (intervals.getLast().to - from) / 1000.0, load, regionsOver(intervals));
  }

  private static RegionSpan regionsOver(List<Interval> intervals) {
    return RegionSpan.join(intervals.stream().map(interval -> interval.regions).toList());
  }

  private Crew crew(Usage usage, double span, Load load, RegionSpan inRegions) {
    if (place == null) {
      place =
          Place.of(
              Machines.lookUp(frame.getMachine()),
              PuSet.parse(job.getAllocation()),
              job.getDeclaredPus());
    }
    var traits =
        Traits.newBuilder()
            .setScheduler(job.getIdentity().getScheduler())
            .setGpu(job.getHoldsGpu())
            .setDeclaredNodes(job.getDeclaredNodes());
    boolean compute = job.getIdentity().getChosen() || Rules.isBatch(traits.build());
    boolean teamAtWork = !inRegions.atWork().isEmpty();
    traits.setOpenmp(teamAtWork);
    var processes = new BitSet();
    for (int thread = 0; thread < usage.size; thread++) {
      processes.set(usage.process[thread]);
      usage.inTeam[thread] = teamAtWork && inRegions.atWork().contains(usage.tid[thread]);
      compute |= usage.demand(thread) >= NEVER_RESTS * span;
    }
    ledger.roster().describe(processes, traits.setCompute(compute));
    return Crew.of(
        new Activity(traits.build(), place, span, true, ledger.roster().members(), usage, load));
  }

  public byte[] toBytes() {
    var state =
        StintState.newBuilder()
            .setKey(key)
            .setNewest(frame.toBuilder().clearPuBusy().addJobs(job))
            .setSince(since)
            .setSampledAt(sampledAt)
            .setRevision(revision)
            .setEnded(ended)
            .setCpu(cpu)
            .setLedger(ledger.save())
            .setRegions(regions.save())
            .setTraced(Fraction.newBuilder().setPart(traced).setWhole(posted));
    Arrays.stream(moves).forEach(state::addMoves);
    return Stored.toBytes(state.build());
  }

  public static Stint parse(byte[] bytes) {
    StintState state = Stored.parse(bytes, StintState.parser());
    var stint = new Stint(state.getKey(), state.getSince());
    stint.frame = state.getNewest().toBuilder().clearJobs().build();
    stint.job = state.getNewest().getJobs(0);
    stint.sampledAt = state.getSampledAt();
    stint.revision = state.getRevision();
    stint.ended = state.getEnded();
    stint.cpu = state.getCpu();
    stint.ledger = Ledger.restore(state.getLedger());
    stint.regions.restore(state.getRegions());
    stint.traced = state.getTraced().getPart();
    stint.posted = state.getTraced().getWhole();
    Arrays.setAll(stint.moves, state::getMoves);
    return stint;
  }
}
