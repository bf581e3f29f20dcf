package io.pinwatch.live;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;

/** The trackers' state as bytes: the format version, then a protobuf message. */
final class Stored {
  private static final byte VERSION = 1;

  private Stored() {}

  static byte[] toBytes(MessageLite state) {
    return ByteString.copyFrom(new byte[] {VERSION}).concat(state.toByteString()).toByteArray();
  }

  static <T> T parse(byte[] bytes, Parser<T> parser) {
    if (bytes.length == 0 || bytes[0] != VERSION) {
      throw new IllegalArgumentException(
          "the stored state is not of format version "
              + VERSION
              + "; a newer Pinwatch may have written it");
    }
    try {
      return parser.parseFrom(bytes, 1, bytes.length - 1);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the stored state is damaged", e);
    }
  }
}
