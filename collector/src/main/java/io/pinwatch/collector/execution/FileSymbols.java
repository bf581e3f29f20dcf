package io.pinwatch.collector.execution;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the symbols of one library or program say about its code. */
final class FileSymbols {
  static final FileSymbols NONE = new FileSymbols(List.of(), Set.of(), null);

  /** Code of one kind, by its offsets in the file. */
  record Range(long start, long end, CodeKind kind) {}

  /** The runtimes that are linked into it. */
  final Set<String> runtimes;

  /** A parallel runtime that is linked in with no symbols. */
  final @Nullable String hiddenRuntime;

  final boolean hasMpi;

  private final long[] starts;
  private final long[] ends;
  private final CodeKind[] kinds;

  FileSymbols(List<Range> ranges, Set<String> runtimes, @Nullable String hiddenRuntime) {
    this.runtimes = runtimes;
    this.hiddenRuntime = hiddenRuntime;
    Range[] sorted = ranges.toArray(new Range[0]);
    Arrays.sort(sorted, Comparator.comparingLong(Range::start));
    starts = new long[sorted.length];
    ends = new long[sorted.length];
    kinds = new CodeKind[sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      starts[i] = sorted[i].start();
      ends[i] = sorted[i].end();
      kinds[i] = sorted[i].kind();
    }
    hasMpi = Arrays.asList(kinds).contains(CodeKind.MPI);
  }

  /** The kind of the function at this offset; null if no rule names it. */
  @Nullable CodeKind kindAt(long offset) {
    int found = Arrays.binarySearch(starts, offset);
    int range = found >= 0 ? found : -found - 2;
    return range >= 0 && offset < ends[range] ? kinds[range] : null;
  }

  int size() {
    return starts.length;
  }
}
