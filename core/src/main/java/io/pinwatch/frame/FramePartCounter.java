package io.pinwatch.frame;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import io.pinwatch.wire.Frame;
import java.io.IOException;

/**
 * Counts a frame's parts before they are built: two bytes on the wire can become a large object.
 */
final class FramePartCounter {
  /** Twice what the most threads need, if each is a process with its own name and mask. */
  static final int MOST_PARTS = 8 * Frames.MAX_THREADS;

  private int parts;

  private FramePartCounter() {}

  static boolean isTooLarge(byte[] frame) throws IOException {
    if (frame.length < 2 * MOST_PARTS) {
      return false;
    }
    var counter = new FramePartCounter();
    counter.count(CodedInputStream.newInstance(frame), Frame.getDescriptor());
    return counter.parts > MOST_PARTS;
  }

  private void count(CodedInputStream in, Descriptor type) throws IOException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      boolean delimited = WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED;
      parts += field == null || field.isRepeated() ? 1 : 0;
      if (delimited && field != null && field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outer = in.pushLimit(in.readRawVarint32());
        count(in, field.getMessageType());
        in.popLimit(outer);
      } else {
        in.skipField(tag);
      }
      if (parts > MOST_PARTS) {
        return;
      }
    }
  }
}
