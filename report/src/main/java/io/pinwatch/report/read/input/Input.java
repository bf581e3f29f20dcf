package io.pinwatch.report.read.input;

import io.pinwatch.report.ReportException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** One file's content, from a disk, an archive or an upload. */
public final class Input {
  /** The path that stands for standard input. */
  public static final Path STANDARD_INPUT = Path.of("-");

  /** For a file on the user's own machine. A page takes over a kilobyte for each thread. */
  private static final int MAX_FILE_BYTES = 256 << 20;

  private static final int SNIFFED_BYTES = 4096;

  private static final Pattern HTML = Pattern.compile("\\s*+<[!?a-zA-Z]");

  public final String name;
  public final ReadBudget budget;
  private final byte[] content;

  public Input(String name, byte[] content, ReadBudget budget) {
    this.name = name;
    this.content = content;
    this.budget = budget;
  }

  public static Input of(Path path) {
    boolean standard = path.equals(STANDARD_INPUT);
    String name = standard ? "stdin" : path.toString();
    try (InputStream in =
        standard ? CloseShieldInputStream.wrap(System.in) : Files.newInputStream(path)) {
      boolean file = isFile(path);
      // A pipe has no size, so what is read is capped too.
      if (!file || Files.size(path) <= MAX_FILE_BYTES) {
        byte[] content = file ? Files.readAllBytes(path) : in.readNBytes(MAX_FILE_BYTES + 1);
        if (content.length <= MAX_FILE_BYTES) {
          return new Input(name, content, ReadBudget.ofFile());
        }
      }
      throw ReportException.beyondLimit(
          name, "is larger than the limit of " + (MAX_FILE_BYTES >> 20) + " MiB");
    } catch (IOException e) {
      throw unreadable(path, e);
    }
  }

  /** Whether the path can be read twice, as a pipe cannot. */
  public static boolean isFile(Path path) {
    return !path.equals(STANDARD_INPUT) && Files.isRegularFile(path);
  }

  public static ReportException unreadable(Path path, IOException cause) {
    return new ReportException(
        cause instanceof FileSystemException failed && failed.getFile() != null
            ? failed.getFile()
            : path.toString(),
        switch (cause) {
          case NoSuchFileException _ -> "no such file or directory";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException other -> "cannot be read: " + other.getReason();
          default -> "cannot be read: " + cause.getMessage();
        });
  }

  /** The file's name without its folders and its extension. */
  public String stem() {
    return FilenameUtils.getBaseName(name.replace('\0', ' ').replaceFirst("\\.gz$", ""));
  }

  public boolean isZip() {
    return has(0, "PK\3\4");
  }

  public boolean isTar() {
    return has(257, "ustar\0") || has(257, "ustar  \0");
  }

  public boolean isGzip() {
    return has(0, "\37\213");
  }

  private boolean has(int offset, String magic) {
    return content.length >= offset + magic.length()
        && magic.equals(new String(content, offset, magic.length(), StandardCharsets.ISO_8859_1));
  }

  public boolean isJson() {
    return start().stripLeading().startsWith("{");
  }

  public boolean isHtml() {
    return HTML.matcher(start()).lookingAt();
  }

  private String start() {
    return decode(Arrays.copyOf(content, Math.min(content.length, SNIFFED_BYTES)));
  }

  /** The content, unchecked. */
  public byte[] bytes() {
    return content;
  }

  public String text() {
    budget.admit(this);
    String text = decode(content);
    if (text.isBlank()) {
      throw new ReportException(name, 1, "the file is empty");
    }
    if (text.indexOf(0) >= 0) {
      throw new ReportException(
          name, 1, "this is not UTF-8 text; unpack it, or save it as text or CSV");
    }
    return text;
  }

  /** UTF-8, unless a byte order mark says UTF-16. */
  private static String decode(byte[] bytes) {
    try (var in =
        BOMInputStream.builder()
            .setByteArray(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      ByteOrderMark mark = in.getBOM();
      return mark == null
          ? new String(bytes, StandardCharsets.UTF_8)
          : new String(
              bytes,
              mark.length(),
              bytes.length - mark.length(),
              Charset.forName(mark.getCharsetName()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
