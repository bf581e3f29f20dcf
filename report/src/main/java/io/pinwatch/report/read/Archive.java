package io.pinwatch.report.read;

import io.pinwatch.report.ReportException;
import io.pinwatch.report.read.input.Input;
import io.pinwatch.report.read.input.ReadBudget;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.IOUtils;

/** Unpacks a zip file, within limits. */
final class Archive {
  private static final int MAX_ENTRIES = 50_000;

  private Archive() {}

  /** The wanted files, by their paths. They share the archive's budget. */
  static Map<String, Input> unpack(Input archive, Predicate<String> wanted) {
    var files = new LinkedHashMap<String, Input>();
    try (ZipInputStream zip = open(archive)) {
      checkSize(archive);
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        String path = entry.getName();
        if (wanted.test(path)) {
          files.put(path, new Input(archive.name + "/" + path, zip.readAllBytes(), archive.budget));
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new ReportException(archive.name, "the zip file is truncated or damaged");
    }
    return files;
  }

  /** Unpacks everything and keeps nothing, since the sizes that an archive states may be untrue. */
  private static void checkSize(Input archive) throws IOException {
    long room = ReadBudget.MAX_BYTES;
    int entries = 0;
    try (ZipInputStream zip = open(archive)) {
      while (zip.getNextEntry() != null) {
        room -= IOUtils.skip(zip, room + 1);
        if (room < 0 || ++entries > MAX_ENTRIES) {
          throw ReportException.beyondLimit(
              archive.name,
              "unpacks to more than "
                  + (room < 0 ? (ReadBudget.MAX_BYTES >> 20) + " MiB" : MAX_ENTRIES + " files")
                  + "; give the directory itself to pinwatch report or pinwatch send");
        }
      }
    }
  }

  private static ZipInputStream open(Input archive) {
    return new ZipInputStream(new ByteArrayInputStream(archive.bytes()));
  }
}
