package io.pinwatch.collector.execution;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes a small ELF file, whose code is loaded at another address than its offset. */
final class ElfBuilder {
  private static final long TEXT_OFFSET = 0x1000;
  private static final long TEXT_ADDRESS = 0x401000;
  private static final String SECTION_NAMES = "\0.text\0.symbols\0.strings\0.rodata\0.names\0";

  private final int tableType;
  private final StringBuilder strings = new StringBuilder("\0");
  private final ByteArrayOutputStream symbols = new ByteArrayOutputStream();
  private String constants = "";

  ElfBuilder(int tableType) {
    this.tableType = tableType;
  }

  ElfBuilder function(String name, long offset, long size) {
    return symbol(name, 1, offset, size);
  }

  ElfBuilder imported(String name) {
    return symbol(name, 0, TEXT_OFFSET, 64);
  }

  ElfBuilder constants(String text) {
    constants = text;
    return this;
  }

  /** As linkers do, it lets a name share the end of an earlier one. */
  private ElfBuilder symbol(String name, int section, long offset, long size) {
    if (strings.indexOf(name + "\0") < 0) {
      strings.append(name).append('\0');
    }
    symbols.writeBytes(
        buffer(24)
            .putInt(strings.indexOf(name + "\0"))
            .putShort((short) 0x12)
            .putShort((short) section)
            .putLong(offset - TEXT_OFFSET + TEXT_ADDRESS)
            .putLong(size)
            .array());
    return this;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The buffer is on the heap.
  byte[] build() {
    ByteBuffer file = buffer(512 + symbols.size() + strings.length() + constants.length());
    file.putLong(0x0001_0102_464c_457fL).putLong(40, 64).putShort(60, (short) 6);
    file.putShort(62, (short) 5).position(64 * 7);
    section(file, 1, ".text", 1, new byte[0]);
    file.putLong(128 + 16, TEXT_ADDRESS).putLong(128 + 24, TEXT_OFFSET);
    section(file, 2, ".symbols", tableType, symbols.toByteArray());
    file.putInt(192 + 40, 3);
    section(file, 3, ".strings", 3, strings.toString().getBytes(ISO_8859_1));
    section(file, 4, ".rodata", 1, constants.getBytes(ISO_8859_1));
    section(file, 5, ".names", 3, SECTION_NAMES.getBytes(ISO_8859_1));
    return file.array();
  }

  private static void section(ByteBuffer file, int index, String name, int type, byte[] content) {
    int at = 64 + 64 * index;
    file.putInt(at, SECTION_NAMES.indexOf(name))
        .putInt(at + 4, type)
        .putLong(at + 24, file.position())
        .putLong(at + 32, content.length)
        .put(content);
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
