package io.pinwatch.live;

import io.pinwatch.frame.Machines;
import io.pinwatch.measure.Place;
import io.pinwatch.regions.RegionBook;
import io.pinwatch.topology.Distance;
import io.pinwatch.topology.PuSet;
import io.pinwatch.wire.AccountState;
import io.pinwatch.wire.Fraction;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.JobSample;
import io.pinwatch.wire.Quota;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a job has done on one node, as far as the frames that were posted here tell. */
final class Account {
  final Window window = new Window();
  final long[] moves = new long[Distance.ALL.size()];
  final RegionBook regions = new RegionBook();
  Ledger ledger = new Ledger();

  /** The newest frame that held the job, and the job in it, both without their bulk. */
  Frame frame = Frame.newBuilder().setUptime(-1).build();

  JobSample job = JobSample.getDefaultInstance();
  long since;

  /** The job's own CPU counter, and what its threads have accounted for; in milliseconds. */
  long cpu;

  double posted;
  double traced;

  /** The most by which that counter has led, or -1 before the first frame since a restart. */
  private long unseen = -1;

  private @Nullable Place place;

  Account(long since) {
    this.since = since;
  }

  long age() {
    return frame.getUptime() - since;
  }

  /** When the interval that ends with a sample would begin. At the sample, if it tells no rate. */
  long intervalStart(Sample sample) {
    long from =
        frame.getUptime() >= 0
            ? frame.getUptime()
            : sample.isYoung() ? sample.job().getSince() : sample.uptime();
    return from > sample.uptime() || sample.uptime() - from > Window.LONGEST_INTERVAL
        ? sample.uptime()
        : from;
  }

  /**
   * Takes in a sample of any age, and what rose since the given time as the window's newest part.
   */
  Interval post(Sample sample, long from) {
    boolean newest = sample.uptime() > frame.getUptime();
    Interval interval = window.next(from, sample);
    var posting = new Posting(ledger, sample, newest, interval);
    posting.post();
    interval.regions = regions.post(sample.job().getProcessesList(), from, sample.uptime());
    since = Math.min(since, sample.job().getSince());
    cpu = Math.max(cpu, sample.job().getCpu());
    posted += posting.posted;

    countTrace(interval);
    if (newest) {
      advance(sample.frame(), sample.job(), interval);
    }
    return interval;
  }

  /** Takes from another account's interval what only the frames of that time can tell. */
  void fillIn(Account other, Interval interval) {
    countTrace(interval);
    interval.forEachPuTime(
        (theirs, pu, micros) -> {
          int row = ledger.find(other.ledger.table(), theirs, theirs);
          if (row >= 0) {
            ledger.placed().add(row, pu, micros);
          }
        });
  }

  private void countTrace(Interval interval) {
    traced += interval.traced;
    Arrays.setAll(moves, distance -> moves[distance] + interval.moves[distance]);
  }

  private void advance(Frame header, JobSample sample, Interval interval) {
    long lead = Math.max(0, cpu - Math.round(posted));
    interval.unseen = unseen < 0 ? 0 : Math.max(0, lead - unseen);
    unseen = Math.max(unseen, lead);
    for (Quota quota : sample.getQuotasList()) {
      job.getQuotasList().stream()
          .filter(before -> before.getCgroup().equals(quota.getCgroup()))
          .forEach(before -> interval.quotas.add(Tally.combine(quota, before, -1)));
    }
    if (interval.hasLength()) {
      window.add(interval);
    } else {
      window.clear();
    }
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
    Tally rolling = window.toShow();
    int[] surplus = ledger.surplus(rolling == null ? frame.getUptime() : rolling.from());
    if (surplus.length > 0) {
      int[] moved = new int[ledger.table().size()];
      ledger =
          ledger.without(surplus, new Appraisal(this).sumsOf(surplus), frame.getUptime(), moved);
      window.renumber(moved);
    }
  }

  Place place() {
    if (place == null) {
      place =
          Place.of(
              Machines.lookUp(frame.getMachine()),
              PuSet.parse(job.getAllocation()),
              job.getDeclaredPus());
    }
    return place;
  }

  /** Adds an earlier stay of the job on the same boot of the node. */
  void absorb(Account earlier) {
    ledger.absorb(earlier.ledger);
    since = Math.min(since, earlier.since);
    cpu += earlier.cpu;
    posted += earlier.posted;
    traced += earlier.traced;
    Arrays.setAll(moves, distance -> moves[distance] + earlier.moves[distance]);
  }

  AccountState save() {
    var state =
        AccountState.newBuilder()
            .setNewest(frame.toBuilder().clearPuBusy().addJobs(job))
            .setSince(since)
            .setCpu(cpu)
            .setLedger(ledger.save())
            .setRegions(regions.save())
            .setWindow(window.save(ledger.table().size()))
            .setTraced(Fraction.newBuilder().setPart(traced).setWhole(posted));
    Arrays.stream(moves).forEach(state::addMoves);
    return state.build();
  }

  static Account restore(AccountState state) {
    var account = new Account(state.getSince());
    account.frame = state.getNewest().toBuilder().clearJobs().build();
    account.job = state.getNewest().getJobs(0);
    account.cpu = state.getCpu();
    account.ledger = Ledger.restore(state.getLedger());
    account.regions.restore(state.getRegions());
    account.window.restore(state.getWindow(), account.ledger.table().size());
    account.traced = state.getTraced().getPart();
    account.posted = state.getTraced().getWhole();
    Arrays.setAll(account.moves, state::getMoves);
    return account;
  }
}
