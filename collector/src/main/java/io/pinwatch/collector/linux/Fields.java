package io.pinwatch.collector.linux;

import java.util.Arrays;

/**
 * Reads numbers out of a kernel file's bytes. Past the end, and in place of junk, it reads zeros.
 */
public final class Fields {
  private byte[] bytes = new byte[0];
  private int length;
  private int position;

  public Fields over(byte[] bytes, int length) {
    this.bytes = bytes;
    this.length = length;
    this.position = 0;
    return this;
  }

  /** The next run of digits on this line. A minus sign is skipped. */
  public long number() {
    int at = position;
    while (at < length && bytes[at] != '\n' && !isDigit(bytes[at])) {
      at++;
    }
    long value = 0;
    for (; at < length && isDigit(bytes[at]); at++) {
      value = value * 10 + (bytes[at] - '0');
    }
    position = at;
    return value & Long.MAX_VALUE;
  }

  /** Moves past the given number of space-separated fields. */
  public Fields skip(int fields) {
    int at = position;
    for (int field = 0; field < fields; field++) {
      do {
        at++;
      } while (at < length && bytes[at] != ' ');
    }
    position = Math.min(at, length);
    return this;
  }

  /** Moves past the next line's start that reads as given, and says whether there was one. */
  public boolean findLine(byte[] start) {
    for (int at = position; at + start.length < length; at++) {
      if (bytes[at] == '\n'
          && Arrays.equals(bytes, at + 1, at + 1 + start.length, start, 0, start.length)) {
        position = at + 1 + start.length;
        return true;
      }
    }
    return false;
  }

  byte[] bytes() {
    return bytes;
  }

  int length() {
    return length;
  }

  void moveTo(int position) {
    this.position = position;
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
