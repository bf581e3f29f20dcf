package io.pinwatch.collector.delivery;

import com.google.protobuf.ByteString;
import io.pinwatch.collector.linux.Host;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Frames that could not be sent yet, one to a file, oldest first. When it is full, the oldest are
 * dropped and counted. A file is an encoded frame, which carries its own format version.
 */
public final class Spool {
  private static final long BLOCK_BYTES = 4096;
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})\\.frame");

  private final Path folder;
  private final long mostBytes;

  /** Each file's size on disk, by the time in its name. */
  private final TreeMap<Long, Long> sizes = new TreeMap<>();

  private long bytes;
  private long dropped;

  /** Opens the folder, with whatever an earlier collector left in it. */
  public Spool(Path folder, long mostBytes) throws IOException {
    this.folder = folder;
    this.mostBytes = mostBytes;
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    if (!Files.isWritable(folder)) {
      throw new AccessDeniedException(folder.toString());
    }
    for (String name : Host.list(folder)) {
      Matcher match = NAME.matcher(name);
      if (match.matches()) {
        enter(Long.parseLong(match.group(1)), folder.resolve(name).toFile().length());
      }
    }
  }

  boolean isEmpty() {
    return sizes.isEmpty();
  }

  long dropped() {
    return dropped;
  }

  void add(Parcel parcel) {
    long time = parcel.sampledAt();
    while (sizes.containsKey(time)) {
      time++;
    }
    Path unfinished = folder.resolve("unfinished");
    try {
      Files.write(unfinished, parcel.frame().toByteArray());
      Files.move(unfinished, file(time), StandardCopyOption.ATOMIC_MOVE);
      enter(time, parcel.frame().size());
    } catch (IOException _) {
      // The disk is full, or gone. Giving up the oldest frame may make room for the next.
      dropped++;
      dropOldest();
    }
    while (bytes > mostBytes) {
      dropOldest();
    }
  }

  /** Null if there is none. It stays until it is removed. */
  @Nullable Parcel oldest() {
    while (!sizes.isEmpty()) {
      try {
        return new Parcel(
            ByteString.copyFrom(Files.readAllBytes(file(sizes.firstKey()))), sizes.firstKey());
      } catch (IOException _) {
        dropOldest();
      }
    }
    return null;
  }

  void removeOldest() {
    Map.Entry<Long, Long> oldest = sizes.pollFirstEntry();
    bytes -= oldest.getValue();
    // A file that stays behind is sent again after a restart, which changes no total.
    boolean _ = file(oldest.getKey()).toFile().delete();
  }

  private void dropOldest() {
    if (!sizes.isEmpty()) {
      removeOldest();
      dropped++;
    }
  }

  private void enter(long time, long length) {
    long size = Math.ceilDiv(length, BLOCK_BYTES) * BLOCK_BYTES;
    sizes.put(time, size);
    bytes += size;
  }

  private Path file(long time) {
    return folder.resolve(time + ".frame");
  }
}
