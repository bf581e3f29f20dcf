package io.pinwatch.collector.execution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the sections and functions of a 64-bit, little-endian ELF file, a piece at a time. The file
 * is a job's, so nothing in it is trusted.
 */
final class ElfFile {
  static final int SYMBOL_TABLE = 2;
  static final int DYNAMIC_SYMBOLS = 11;

  private static final long MAGIC = 0x0102_464c_457fL;
  private static final long MAGIC_MASK = 0xffff_ffff_ffffL;
  private static final int HEADER_BYTES = 64;
  private static final int SECTION_BYTES = 64;
  private static final int SYMBOL_BYTES = 24;
  private static final int FUNCTION = 2;
  private static final int MOST_SECTIONS = 512;
  private static final int LONGEST_SECTION_NAME = 32;
  private static final int PIECE_BYTES = 2048 * SYMBOL_BYTES;

  record Section(String name, int type, long address, long offset, long size, int link) {}

  interface Functions {
    /** A function whose name is at this index of the string table, and its place in the file. */
    void accept(int name, long offset, long size);
  }

  interface Pieces {
    /**
     * The bytes from this position in the section.
     *
     * @param length how many belong to this piece
     * @param readable how many are valid, with those that the next piece will repeat
     */
    void accept(int position, byte[] bytes, int length, int readable);
  }

  private final RandomAccessFile file;
  private final ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private final List<Section> sections = new ArrayList<>();

  /**
   * Reads the list of sections.
   *
   * @throws IOException if it is no such file, or is cut short
   */
  ElfFile(RandomAccessFile file) throws IOException {
    this.file = file;
    read(0, HEADER_BYTES);
    long table = piece.getLong(40);
    int count = piece.getChar(60);
    int namesIndex = piece.getChar(62);
    if ((piece.getLong(0) & MAGIC_MASK) != MAGIC || count > MOST_SECTIONS || namesIndex >= count) {
      throw new IOException("no ELF file with sections");
    }
    read(table + (long) namesIndex * SECTION_BYTES, SECTION_BYTES);
    int namesSize = Math.clamp(piece.getLong(32), 0, PIECE_BYTES);
    read(piece.getLong(24), namesSize);
    var names = new String(piece.array(), 0, namesSize, ISO_8859_1);
    read(table, count * SECTION_BYTES);
    for (int at = 0; at < count * SECTION_BYTES; at += SECTION_BYTES) {
      int from = Math.clamp(piece.getInt(at), 0, namesSize);
      sections.add(
          new Section(
              names.substring(
                  from, Math.clamp(names.indexOf(0, from), from, from + LONGEST_SECTION_NAME)),
              piece.getInt(at + 4),
              piece.getLong(at + 16),
              piece.getLong(at + 24),
              piece.getLong(at + 32),
              piece.getInt(at + 40)));
    }
  }

  List<Section> sections() {
    return sections;
  }

  /** The section at this index; null if there is none. */
  @Nullable Section section(int index) {
    return index > 0 && index < sections.size() ? sections.get(index) : null;
  }

  /** Goes through the functions that a symbol table defines. */
  void forEachFunction(Section table, Functions functions) throws IOException {
    for (long done = 0; done < table.size(); done += PIECE_BYTES) {
      int length = (int) Math.min(PIECE_BYTES, table.size() - done);
      read(table.offset() + done, length);
      for (int at = 0; at + SYMBOL_BYTES <= length; at += SYMBOL_BYTES) {
        Section home =
            (piece.get(at + 4) & 0xf) == FUNCTION ? section(piece.getChar(at + 6)) : null;
        if (home != null) {
          functions.accept(
              piece.getInt(at),
              home.offset() + piece.getLong(at + 8) - home.address(),
              piece.getLong(at + 16));
        }
      }
    }
  }

  /** Goes through a section's first bytes, in pieces that overlap by the given length. */
  void forEachPiece(Section section, int mostBytes, int overlap, Pieces pieces) throws IOException {
    int size = Math.clamp(section.size(), 0, mostBytes);
    for (int done = 0; done < size; done += PIECE_BYTES - overlap) {
      int readable = Math.min(PIECE_BYTES, size - done);
      read(section.offset() + done, readable);
      pieces.accept(done, piece.array(), Math.min(readable, PIECE_BYTES - overlap), readable);
    }
  }

  private void read(long position, int length) throws IOException {
    file.seek(position);
    file.readFully(piece.array(), 0, length);
  }
}
