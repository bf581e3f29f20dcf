package io.pinwatch.collector.execution;

import io.pinwatch.collector.linux.Libc;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Opens the files that jobs have mapped, and keeps their symbols for the jobs that follow. A file
 * system can hang, so this is not for the sampling thread. Any other thread may call it.
 */
final class SymbolCache {
  private static final int MOST_FILES = 512;
  private static final int MOST_RANGES = 65_536;

  private final Path proc;

  /** By device, inode, size and time of change, the least recently used first. */
  private final Map<Map<String, Object>, FileSymbols> cache = new LinkedHashMap<>(16, 0.75f, true);

  private int ranges;

  SymbolCache(Path proc) {
    this.proc = proc;
  }

  /** The symbols of a file that the process has mapped; null if the file cannot be reached. */
  @Nullable FileSymbols read(Libc libc, int pid, String path, long inode) {
    String process = proc + "/" + pid;
    // The first reaches into a container, the second to a program that was deleted or replaced, and
    // the third serves once the process has ended.
    for (String name : new String[] {process + "/root" + path, process + "/exe", path}) {
      FileSymbols symbols = read(libc, name, inode);
      if (symbols != null) {
        return symbols;
      }
    }
    return null;
  }

  /**
   * The job may have put a link to a device or a pipe in the file's place. So the path is first
   * opened in a way that touches nothing, and read only if it is the regular file that was mapped.
   */
  private @Nullable FileSymbols read(Libc libc, String path, long inode) {
    int descriptor = libc.openPath(path);
    if (descriptor < 0) {
      return null;
    }
    try {
      Path held = Path.of("/proc/self/fd/" + descriptor);
      Map<String, Object> identity =
          Files.readAttributes(held, "unix:isRegularFile,dev,ino,size,ctime");
      // An overlay file system changes the device, and the upper half of the inode.
      return identity.get("isRegularFile") instanceof Boolean regular
              && regular
              && identity.get("ino") instanceof Long found
              && found.intValue() == (int) inode
          ? symbols(held, identity)
          : null;
    } catch (IOException _) {
      return null;
    } finally {
      libc.close(descriptor);
    }
  }

  private FileSymbols symbols(Path path, Map<String, Object> identity) throws IOException {
    FileSymbols symbols = get(identity);
    if (symbols == null) {
      try (var file = new RandomAccessFile(path.toFile(), "r")) {
        symbols = parse(file);
      }
      put(identity, symbols);
    }
    return symbols;
  }

  private static FileSymbols parse(RandomAccessFile file) {
    try {
      return SymbolReader.read(file);
    } catch (IOException _) {
      return FileSymbols.NONE;
    }
  }

  private synchronized @Nullable FileSymbols get(Map<String, Object> identity) {
    return cache.get(identity);
  }

  private synchronized void put(Map<String, Object> identity, FileSymbols symbols) {
    ranges += cache.putIfAbsent(identity, symbols) == null ? symbols.size() : 0;
    for (var oldest = cache.values().iterator();
        cache.size() > MOST_FILES || ranges > MOST_RANGES; ) {
      ranges -= oldest.next().size();
      oldest.remove();
    }
  }
}
