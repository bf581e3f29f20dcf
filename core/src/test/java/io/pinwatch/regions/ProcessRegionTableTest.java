package io.pinwatch.regions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pinwatch.run.Region;
import io.pinwatch.wire.ProcessRegions;
import io.pinwatch.wire.ProcessSample;
import io.pinwatch.wire.RegionCounts;
import io.pinwatch.wire.RegionSums;
import java.util.List;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;

class ProcessRegionTableTest {
  private static final Offset<Double> CLOSELY = within(1e-9);

  private final ProcessRegionTable book = new ProcessRegionTable();

  /** Each second: 0.2 s of serial code, and 10 instances in which two threads work 0.8 and 0.2. */
  static ProcessSample process(int pid, long start, double seconds) {
    var region =
        RegionCounts.newBuilder()
            .setAddress("solver:0x10")
            .setFunction("relax")
            .setTeam(2)
            .setRequested(2)
            .setCopies(1)
            .setInstances(Math.round(10 * seconds))
            .setWall(0.8 * seconds)
            .setSync(0.3 * seconds)
            .setWait(0.29 * seconds)
            .setIdle(0.6 * seconds);
    var regions =
        ProcessRegions.newBuilder()
            .setElapsed(seconds)
            .addRegions(region)
            .setTeam(2)
            .setParallel(0.8 * seconds)
            .setOffered(1.6 * seconds)
            .setWorked(seconds)
            .addAllTid(List.of(pid, pid + 1))
            .addAllNumber(List.of(0, 1))
            .addAllWork(List.of(0.8 * seconds, 0.2 * seconds));
    return ProcessSample.newBuilder().setPid(pid).setStart(start).setRegions(regions).build();
  }

  @Test
  void measuresARegionAndTheJob() {
    book.post(List.of(process(100, 0, 10)), 0, 10_000);

    Region row = onlyRow(book.whole().sums(), 10);
    assertThat(row.overhead()).isCloseTo(0.375, CLOSELY);
    assertThat(row.localSpeedup()).isCloseTo(1.6, CLOSELY);
    assertThat(row.globalSpeedup()).isCloseTo(10 / 7.0, CLOSELY);
    assertThat(row.location()).isNull();
    Efficiencies efficiencies = Efficiencies.of(book.whole().sums());
    assertThat(efficiencies.serialShare()).isCloseTo(0.2, CLOSELY);
    assertThat(efficiencies.serial()).isCloseTo(0.9, CLOSELY);
    assertThat(efficiencies.region()).isCloseTo(12 / 18.0, CLOSELY);
    assertThat(efficiencies.loadBalance()).isCloseTo(0.6, CLOSELY);
    assertThat(book.threadNumbers()).containsEntry(100, 0).containsEntry(101, 1);
    assertThat(book.whole().atWork()).containsExactlyInAnyOrder(100, 101);
  }

  @Test
  void aJobWithoutTheProbeHasNoFigures() {
    book.post(List.of(ProcessSample.newBuilder().setPid(1).build()), 0, 1000);

    assertThat(Efficiencies.of(book.whole().sums()))
        .isEqualTo(new Efficiencies(null, null, null, null));
  }

  @Test
  void ranksAndNodesGiveMeans() {
    book.post(List.of(process(100, 0, 10), process(200, 30, 10)), 0, 10_030);
    RegionSums node = book.whole().sums();

    Region row = onlyRow(RegionTotals.sideBySide(List.of(node, node, node)), 10);
    assertThat(row.instances()).isEqualTo(100);
    assertThat(row.wallSeconds()).isCloseTo(8, CLOSELY);
    assertThat(Efficiencies.of(node).loadBalance()).isCloseTo(0.6, CLOSELY);
  }

  @Test
  void theProgramsOfAScriptAddUpEvenWhenTheyAreTooManyToList() {
    for (int i = 0; i < 1000; i++) {
      book.post(List.of(process(10 * i + 1, 1000L * i, 1)), 1000L * i, 1000L * (i + 1));
    }
    var restored = new ProcessRegionTable();
    restored.restore(book.save());
    restored.post(List.of(process(1, 0, 1)), 1000, 1000);

    assertThat(book.save().getEntriesCount()).isLessThan(ProcessRegionTable.MOST_ENDED + 10);
    assertThat(onlyRow(restored.whole().sums(), 1000).wallSeconds()).isCloseTo(800, CLOSELY);
  }

  @Test
  void repeatedAndLateFramesChangeNothing() {
    book.post(List.of(process(100, 0, 10)), 0, 10_000);
    RegionSpan before = book.whole();

    assertThat(book.post(List.of(process(100, 0, 10)), 10_000, 10_000)).isEqualTo(RegionSpan.NONE);
    assertThat(book.post(List.of(process(100, 0, 4)), 4000, 4000)).isEqualTo(RegionSpan.NONE);
    assertThat(book.whole()).isEqualTo(before);
  }

  @Test
  void aWindowHoldsOnlyWhatRoseInIt() {
    RegionSpan first = book.post(List.of(process(100, 0, 60)), 59_000, 60_000);
    RegionSpan second = book.post(List.of(process(100, 0, 61)), 60_000, 61_000);
    RegionSpan third = book.post(List.of(process(100, 0, 62)), 61_000, 62_000);

    Region row = onlyRow(RegionSpan.join(List.of(first, second, third)).sums(), 2);
    assertThat(row.instances()).isEqualTo(20);
    assertThat(row.syncSeconds()).isCloseTo(0.6, CLOSELY);
  }

  @Test
  void aRegionThatJoinsACutListBringsNoPast() {
    ProcessRegions later = process(100, 0, 61).getRegions();
    ProcessRegions earlier = later.toBuilder().clearRegions().setTruncated(true).build();

    assertThat(RegionInterval.between(earlier, later).getRegionsList()).isEmpty();
  }

  @Test
  void aTeamThatRestsIsNotAtWork() {
    ProcessSample.Builder process = process(100, 0, 1).toBuilder();
    process.getRegionsBuilder().setElapsed(60);
    book.post(List.of(process.build()), 0, 60_000);

    assertThat(book.whole().atWork()).isEmpty();
  }

  @Test
  void limitsRefuseWhatWouldSpoilASum() {
    ProcessRegions sound = process(100, 0, 1).getRegions();

    assertThat(RegionLimits.allow(sound)).isTrue();
    assertThat(RegionLimits.allow(sound.toBuilder().setWorked(Double.NaN).build())).isFalse();
    assertThat(RegionLimits.allow(sound.toBuilder().addTid(7).build())).isFalse();
  }

  private static Region onlyRow(RegionSums sums, double wall) {
    List<Region> rows = RegionRows.of(sums, wall);
    assertThat(rows).hasSize(1);
    return rows.getFirst();
  }
}
