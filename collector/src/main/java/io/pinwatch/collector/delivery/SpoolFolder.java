package io.pinwatch.collector.delivery;

import io.pinwatch.collector.linux.Host;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * A spool's folder, locked for one collector. Its format and its count of dropped frames are the
 * names of empty files, such as {@code format-1} and {@code dropped-17}: those change atomically,
 * and also on a full disk.
 */
final class SpoolFolder implements Closeable {
  private static final int FORMAT = 1;
  private static final String FORMAT_IS = "format-";
  private static final String DROPPED_ARE = "dropped-";

  private final Path path;
  private final FileChannel lock;
  private Path count;
  private volatile long dropped;

  SpoolFolder(Path path) throws IOException {
    this.path = path;
    Files.createDirectories(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    if (!Files.isWritable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    long format = numbers(FORMAT_IS, "").max().orElse(FORMAT);
    if (format != FORMAT) {
      throw new IllegalArgumentException(
          "the spool %s has format %d, and this Pinwatch reads format %d; upgrade it, or delete the folder"
              .formatted(path, format, FORMAT));
    }
    lock = open(resolve(FORMAT_IS + FORMAT));
    if (lock.tryLock() == null) {
      lock.close();
      throw new IllegalArgumentException(
          "another collector uses the spool " + path + "; stop it, or choose another with --spool");
    }
    dropped = numbers(DROPPED_ARE, "").max().orElse(0);
    count = resolve(DROPPED_ARE + dropped);
    open(count).close();
  }

  private static FileChannel open(Path file) throws IOException {
    return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  /** The numbers in the names of this form. */
  LongStream numbers(String before, String after) {
    var form = Pattern.compile(Pattern.quote(before) + "(\\d{1,18})" + Pattern.quote(after));
    return Host.list(path).stream()
        .map(form::matcher)
        .filter(Matcher::matches)
        .mapToLong(name -> Long.parseLong(name.group(1)));
  }

  Path resolve(String name) {
    return path.resolve(name);
  }

  /** Any thread may ask. */
  long dropped() {
    return dropped;
  }

  void countDropped(long frames) {
    long total = dropped + frames;
    dropped = total;
    try {
      count = Files.move(count, resolve(DROPPED_ARE + total), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException _) {
      // Frames carry the count anyway, and the next drop tries again.
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
