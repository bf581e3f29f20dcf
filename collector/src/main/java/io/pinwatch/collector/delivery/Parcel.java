package io.pinwatch.collector.delivery;

import com.google.protobuf.ByteString;

/**
 * An encoded frame on its way.
 *
 * @param sampledAt epoch milliseconds on this node's wall clock
 */
public record Parcel(ByteString frame, long sampledAt) {}
