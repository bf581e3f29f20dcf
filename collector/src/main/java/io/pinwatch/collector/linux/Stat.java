package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.topology.PuSet;
import java.util.Arrays;

/** The latest {@code stat} line of a process or thread that was parsed. Times are milliseconds. */
public final class Stat {
  /** USER_HZ is 100 on x86-64 and aarch64. */
  public static final int TICK_MILLIS = 10;

  private static final long FORKED_WITHOUT_EXEC = 0x40;
  private static final long KERNEL_THREAD = 0x200000;

  public int parentPid;
  public int group;
  public int session;
  public boolean hasTerminal;
  public long cpu;

  /** The CPU time of the children that it has waited for. */
  public long reaped;

  public int threads;
  public long start;
  public long residentPages;
  public int lastPu;

  /** Changes with each exec. */
  public long image;

  public String name = "";

  private byte state;
  private long flags;
  private byte[] nameBytes = new byte[0];

  /** False if the bytes are no stat line. */
  public boolean parse(Fields fields) {
    byte[] bytes = fields.bytes();
    // The name may hold any byte, so it runs from the first "(" to the last ")".
    int open = 0;
    int close = fields.length() - 1;
    while (open < close && bytes[open] != '(') {
      open++;
    }
    while (close > open && bytes[close] != ')') {
      close--;
    }
    if (close <= open || close + 3 >= fields.length()) {
      return false;
    }
    if (!Arrays.equals(bytes, open + 1, close, nameBytes, 0, nameBytes.length)) {
      nameBytes = Arrays.copyOfRange(bytes, open + 1, close);
      name = new String(nameBytes, UTF_8);
    }
    state = bytes[close + 2];
    fields.moveTo(close + 3);
    // The comments give the fields' numbers in proc_pid_stat(5).
    parentPid = (int) fields.number(); // 4
    group = (int) fields.number();
    session = (int) fields.number();
    hasTerminal = fields.number() != 0;
    flags = fields.skip(1).number(); // 9
    cpu = (fields.skip(4).number() + fields.number()) * TICK_MILLIS; // 14, 15
    reaped = (fields.number() + fields.number()) * TICK_MILLIS;
    threads = (int) fields.skip(2).number(); // 20
    start = fields.skip(1).number() * TICK_MILLIS; // 22
    residentPages = fields.skip(1).number(); // 24
    long code = fields.skip(1).number(); // 26
    lastPu = (int) Math.min(fields.skip(12).number(), PuSet.MAX_PUS - 1); // 39
    image = (code * 31 + fields.skip(11).number()) * 31 + name.hashCode(); // 51
    return true;
  }

  /** A main thread that has exited is a zombie too, while the others go on. */
  public boolean hasEnded() {
    return (state == 'Z' || state == 'X') && threads <= 1;
  }

  /** By a signal. A frozen process does not show it here. */
  public boolean isStopped() {
    return state == 'T';
  }

  public boolean isKernelThread() {
    return (flags & KERNEL_THREAD) != 0;
  }

  public boolean isForkedWithoutExec() {
    return (flags & FORKED_WITHOUT_EXEC) != 0;
  }
}
