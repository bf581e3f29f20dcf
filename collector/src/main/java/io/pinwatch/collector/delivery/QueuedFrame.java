package io.pinwatch.collector.delivery;

import com.google.protobuf.ByteString;

/**
 * An encoded frame on its way.
 *
 * @param number its place in the order of a spool
 */
record QueuedFrame(long number, ClockReading sampled, ByteString frame) {}
