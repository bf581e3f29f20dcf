package io.pinwatch.collector.execution;

import io.pinwatch.collector.trace.CodeMapping;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which file's code lies at which addresses of a process. */
final class AddressSpace {
  private static final int MOST_MAPPINGS = 2048;

  /** A part of a file. An address less the base is its offset in the file. */
  record MappedFile(long start, long end, long base, CodeFile file) {}

  /** In the order of their addresses, with no overlap. */
  private final List<MappedFile> parts;

  AddressSpace() {
    parts = new ArrayList<>();
  }

  AddressSpace(AddressSpace parent) {
    parts = new ArrayList<>(parent.parts);
  }

  List<MappedFile> parts() {
    return parts;
  }

  /** Replaces what lay at these addresses. With no file, it only clears them. */
  void map(CodeMapping mapping, @Nullable CodeFile file) {
    long start = mapping.start();
    if (start < 0 || mapping.end() <= start) {
      return;
    }
    if (file == null) {
      clear(start, mapping.end());
    } else {
      add(new MappedFile(start, mapping.end(), start - mapping.offset(), file));
    }
  }

  void add(MappedFile part) {
    clear(part.start(), part.end());
    if (parts.size() < MOST_MAPPINGS) {
      parts.add(firstEndingAfter(part.start()), part);
    }
  }

  private void clear(long start, long end) {
    int at = firstEndingAfter(start);
    while (at < parts.size() && parts.get(at).start() < end) {
      MappedFile old = parts.remove(at);
      if (old.start() < start) {
        parts.add(at++, new MappedFile(old.start(), start, old.base(), old.file()));
      }
      if (old.end() > end && parts.size() < MOST_MAPPINGS) {
        parts.add(at, new MappedFile(end, old.end(), old.base(), old.file()));
      }
    }
  }

  @Nullable MappedFile find(long address) {
    int at = firstEndingAfter(address);
    return at < parts.size() && parts.get(at).start() <= address ? parts.get(at) : null;
  }

  private int firstEndingAfter(long address) {
    int low = 0;
    int high = parts.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (parts.get(middle).end() > address) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
