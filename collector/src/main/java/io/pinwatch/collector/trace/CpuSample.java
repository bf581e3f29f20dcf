package io.pinwatch.collector.trace;

/** Where a thread was in its own code when the clock interrupted it. Rings reuse this object. */
public final class CpuSample {
  static final int STACK_BYTES = 192;

  /** The instruction pointer. For a thread in the kernel, it is where the thread will go on. */
  public long address;

  /** Whether the thread was in a system call, or had just returned from one. */
  public boolean atSystemCall;

  /**
   * The top of the stack, in which return addresses lie among other words. In a function that calls
   * no other, the first word is the return address.
   */
  public final long[] stack = new long[STACK_BYTES / Long.BYTES + 1];

  /** How many words of the stack are valid. */
  public int depth;

  public CpuSample copy() {
    var copy = new CpuSample();
    copy.address = address;
    copy.atSystemCall = atSystemCall;
    copy.depth = depth;
    System.arraycopy(stack, 0, copy.stack, 0, depth);
    return copy;
  }
}
