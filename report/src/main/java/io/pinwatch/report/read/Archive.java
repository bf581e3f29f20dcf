package io.pinwatch.report.read;

import static io.pinwatch.report.read.input.ReadBudget.MAX_BYTES;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.Input;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.UnsupportedZipFeatureException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.io.IOUtils;

/** Unpacks zip, tar and gzip files, within limits. The sizes that they state may be untrue. */
final class Archive {
  private static final int MAX_ENTRIES = 50_000;

  private Archive() {}

  static Input gunzip(Input file) {
    try (var in = new GZIPInputStream(new ByteArrayInputStream(file.bytes()), 1 << 16)) {
      byte[] content = in.readNBytes(MAX_BYTES + 1);
      checkSize(file, content.length, 1);
      return new Input(file.name, content, file.budget);
    } catch (IOException e) {
      throw damaged(file, "gzip");
    }
  }

  /** The wanted files, each named {@code ARCHIVE/PATH}. They share the archive's budget. */
  static List<Input> unpack(Input archive, Predicate<String> wanted) {
    var files = new ArrayList<Input>();
    var contents = new IdentityHashMap<ArchiveEntry, byte[]>();
    long bytes = 0;
    int entries = 0;
    try (ArchiveInputStream<?> in = open(archive)) {
      for (ArchiveEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        int room = (int) (MAX_BYTES - bytes) + 1;
        if (wanted.test(entry.getName())) {
          byte[] content = in.readNBytes(room);
          bytes += content.length;
          contents.put(entry, content);
          files.add(new Input(archive.name + "/" + entry.getName(), content, archive.budget));
        } else {
          bytes += IOUtils.skip(in, room);
        }
        checkSize(archive, bytes, ++entries);
      }
    } catch (UnsupportedZipFeatureException e) {
      throw new ReportException(
          archive.name, "the zip file is encrypted, or uses a rare compression; unpack it first");
    } catch (IOException | IllegalArgumentException e) {
      throw damaged(archive, archive.isZip() ? "zip" : "tar");
    }
    // Only now, since a streamed zip gives each checksum after the content.
    contents.forEach((entry, content) -> checkSum(archive, entry, content));
    return files;
  }

  private static ArchiveInputStream<?> open(Input archive) {
    var bytes = new ByteArrayInputStream(archive.bytes());
    boolean allowStreamed = true;
    return archive.isZip()
        ? new ZipArchiveInputStream(bytes, "UTF-8", true, allowStreamed)
        : new TarArchiveInputStream(bytes, "UTF-8");
  }

  private static void checkSum(Input archive, ArchiveEntry entry, byte[] content) {
    if (entry instanceof ZipArchiveEntry zipped) {
      var sum = new CRC32();
      sum.update(content);
      if (sum.getValue() != zipped.getCrc()) {
        throw damaged(archive, "zip");
      }
    }
  }

  private static void checkSize(Input archive, long bytes, int entries) {
    if (bytes > MAX_BYTES || entries > MAX_ENTRIES) {
      throw ReportException.beyondLimit(
          archive.name,
          "unpacks to more than "
              + (bytes > MAX_BYTES ? (MAX_BYTES >> 20) + " MiB" : MAX_ENTRIES + " files")
              + "; unpack it, and give the result to pinwatch report or pinwatch send");
    }
  }

  private static ReportException damaged(Input archive, String format) {
    return new ReportException(archive.name, "the " + format + " file is truncated or damaged");
  }
}
