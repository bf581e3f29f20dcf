package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;

/** The trackers' state as bytes: the format version, then a protobuf message. */
public final class StateCoding {
  private static final byte VERSION = 1;

  private StateCoding() {}

  public static byte[] toBytes(MessageLite state) {
    return ByteString.copyFrom(new byte[] {VERSION}).concat(state.toByteString()).toByteArray();
  }

  public static <T> T parse(byte[] bytes, Parser<T> parser) {
    if (bytes.length == 0) {
      throw new IllegalArgumentException("the stored state is empty");
    }
    NewerFormatException.check("the stored state", Byte.toUnsignedInt(bytes[0]), VERSION);
    try {
      return parser.parseFrom(bytes, 1, bytes.length - 1);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("the stored state is damaged", e);
    }
  }
}
