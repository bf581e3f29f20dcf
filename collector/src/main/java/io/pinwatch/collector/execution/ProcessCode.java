package io.pinwatch.collector.execution;

import io.pinwatch.collector.execution.AddressSpace.MappedFile;
import io.pinwatch.collector.trace.CodeMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The code of one process from one exec to the next. The kernel's records tell of new mappings.
 * Where records are missing, the process's {@code maps} are read, less often each time.
 */
public final class ProcessCode {
  private static final int LONGEST_PAUSE_FRAMES = 64;

  private final int pid;
  private final JobFiles files;
  private AddressSpace space = new AddressSpace();

  /** Whether its mappings were ever known in full, and whether no record was missed since. */
  private boolean known;

  private boolean current;

  private @Nullable Future<AddressSpace> reading;
  private AddressSpace mappedWhileReading = new AddressSpace();
  private boolean wanted;
  private boolean abandoned;
  private int failedReads;
  private long nextReadFrame;
  private int pauseFrames = 1;

  // What its files say, and whether that has to be worked out again.
  private final Set<String> runtimes = new TreeSet<>();
  private @Nullable String hiddenRuntime;
  private boolean hasMpi;
  private boolean changed;
  private final List<CodeFile> awaited = new ArrayList<>(0);

  private ProcessCode(int pid, JobFiles files) {
    this.pid = pid;
    this.files = files;
  }

  /** For a process whose start was not seen. */
  public static ProcessCode unknown(int pid, JobFiles files) {
    return new ProcessCode(pid, files);
  }

  /** For a process that has just called exec, and has mapped nothing yet. */
  public static ProcessCode empty(int pid, JobFiles files) {
    var code = new ProcessCode(pid, files);
    code.known = true;
    code.current = true;
    return code;
  }

  public ProcessCode fork(int childPid, JobFiles childFiles) {
    var child = new ProcessCode(childPid, childFiles);
    // Another job's files are read in that job's turn, which may hang.
    if (childFiles.equals(files)) {
      child.space = new AddressSpace(space);
      child.known = known;
      child.current = current && known && reading == null;
      child.changed = true;
    }
    return child;
  }

  public void map(CodeMapping mapping) {
    if (abandoned) {
      return;
    }
    CodeFile file = files.fileOf(mapping);
    space.map(mapping, file);
    changed |= file != null;
    if (reading != null) {
      mappedWhileReading.map(mapping, file);
    }
  }

  /** Notes that records of its mappings may be missing. */
  public void missedRecords() {
    current = false;
  }

  /** How many mappings it keeps in memory. */
  public int size() {
    return space.parts().size();
  }

  /** Frees its mappings for good. Its samples then stay unknown. */
  public void abandon() {
    abandoned = true;
    known = false;
    reading = null;
    space = new AddressSpace();
  }

  public boolean isAbandoned() {
    return abandoned;
  }

  /** Notes that the process is running, so that its mappings are of interest. */
  public void wantMaps() {
    wanted = true;
  }

  /** Has its maps read if that is needed and due. */
  public void refresh(long frame) {
    if (wanted && !abandoned && !current && reading == null && frame >= nextReadFrame) {
      wanted = false;
      reading = files.readMaps(pid);
      current = reading != null;
      nextReadFrame = frame + pauseFrames;
      pauseFrames = Math.min(LONGEST_PAUSE_FRAMES, 2 * pauseFrames);
    }
  }

  /** Takes in the reads that have finished. The methods below answer as of this call. */
  public void update() {
    if (reading != null && reading.isDone()) {
      takeMaps(reading.resultNow());
    }
    for (int i = awaited.size() - 1; i >= 0; i--) {
      if (files.symbols(awaited.get(i), pid) != null) {
        awaited.remove(i);
        changed = true;
      }
    }
    if (changed) {
      summarise();
    }
  }

  /** The ids of the runtimes that it has loaded or linked. */
  public Set<String> runtimes() {
    return runtimes;
  }

  /** A parallel runtime that is linked in with no symbols. */
  public @Nullable String hiddenRuntime() {
    return hiddenRuntime;
  }

  /** Whether its maps cannot be read. One failure may only mean that it was ending. */
  public boolean isUnreadable() {
    return failedReads > 1;
  }

  /** Whether it has waited for its maps or symbols for too long. */
  public boolean hangs() {
    return (!known || !awaited.isEmpty()) && files.reads.hangs();
  }

  /** Takes in the job's reads once they are done, or at the deadline. */
  void awaitReads(long deadline) {
    files.reads.await(deadline);
    update();
  }

  boolean isKnown() {
    return known;
  }

  boolean hasMpi() {
    if (changed) {
      summarise();
    }
    return hasMpi;
  }

  @Nullable MappedFile find(long address) {
    return space.find(address);
  }

  /** The file's symbols; null while they are being read. */
  @Nullable FileSymbols symbols(CodeFile file) {
    FileSymbols symbols = files.symbols(file, pid);
    if (symbols == null) {
      if (!awaited.contains(file)) {
        awaited.add(file);
      }
    } else {
      note(symbols);
    }
    return symbols;
  }

  private void takeMaps(AddressSpace read) {
    reading = null;
    if (!read.parts().isEmpty()) {
      known = true;
      changed = true;
      space = read;
      mappedWhileReading.parts().forEach(space::add);
    }
    current &= known;
    failedReads = known ? 0 : failedReads + 1;
    mappedWhileReading = new AddressSpace();
  }

  private void summarise() {
    changed = false;
    for (MappedFile part : space.parts()) {
      CodeFile file = part.file();
      hasMpi |= file.kind == CodeKind.MPI;
      if (file.runtime != null) {
        runtimes.add(file.runtime);
      }
      // A library's symbols are read when a sample falls into it. The program's are always read.
      if (file.isProgram || file.symbols != null) {
        symbols(file);
      }
    }
  }

  private void note(FileSymbols symbols) {
    hasMpi |= symbols.hasMpi;
    hiddenRuntime = hiddenRuntime == null ? symbols.hiddenRuntime : hiddenRuntime;
    if (!symbols.runtimes.isEmpty()) {
      runtimes.addAll(symbols.runtimes);
    }
  }
}
