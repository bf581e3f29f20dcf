package io.pinwatch.testing;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.pinwatch.frame.DeltaCoding;
import io.pinwatch.wire.Frame;
import io.pinwatch.wire.Machine;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives one field of a frame an awkward value, and leaves the frame well-formed. Any numbers are an
 * edit.
 *
 * @param field which of all the fields, at any depth
 * @param entry which entry of each list and column on the way
 */
public record FieldEdit(int field, int entry, int value) {
  private static final long[] WHOLE = {
    0,
    1,
    2,
    3,
    7,
    100,
    200,
    2000,
    6000,
    8191,
    -1,
    -2,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    (1L << 40) - 1,
    1L << 53,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REAL = {0, 0.5, 1, 1e12, 1e300, Double.MIN_VALUE, -1, Double.NaN};
  private static final String[] TEXT = {
    "", "0", "0-8191", "8191", "n2", "-1", "9999999999", "`\033\n", "OMPI_COMM_WORLD_SIZE"
  };
  private static final List<List<FieldDescriptor>> PATHS = paths(Frame.getDescriptor());

  public Frame applyTo(Frame frame) {
    return (Frame) edited(frame, PATHS.get(field % PATHS.size()));
  }

  private static List<List<FieldDescriptor>> paths(Descriptor type) {
    var paths = new ArrayList<List<FieldDescriptor>>();
    for (FieldDescriptor field : type.getFields()) {
      paths.add(List.of(field));
      if (isMachine(field) || field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
        for (var below :
            paths(isMachine(field) ? Machine.getDescriptor() : field.getMessageType())) {
          var path = new ArrayList<>(below);
          path.addFirst(field);
          paths.add(path);
        }
      }
    }
    return paths;
  }

  private static boolean isMachine(FieldDescriptor field) {
    return field.getNumber() == Frame.MACHINE_FIELD_NUMBER
        && field.getContainingType().equals(Frame.getDescriptor());
  }

  private Message edited(Message message, List<FieldDescriptor> path) {
    FieldDescriptor field = path.getFirst();
    Message.Builder builder = message.toBuilder();
    if (!field.isRepeated()) {
      return builder.setField(field, changed(message, message.getField(field), path)).build();
    }
    var entries = new ArrayList<Object>((List<?>) message.getField(field));
    if (entries.isEmpty()) {
      return message;
    }
    int at = entry % entries.size();
    if (path.size() > 1 || !(entries.get(at) instanceof Message)) {
      entries.set(at, changed(message, entries.get(at), path));
    } else if (value % 2 == 0) {
      entries.add(entries.get(at));
    } else {
      entries.remove(at);
    }
    return builder.setField(field, entries).build();
  }

  private Object changed(Message owner, Object old, List<FieldDescriptor> path) {
    if (path.size() > 1) {
      List<FieldDescriptor> below = path.subList(1, path.size());
      return old instanceof ByteString machine
          ? edited(machine(machine), below).toByteString()
          : edited((Message) old, below);
    }
    FieldDescriptor field = path.getFirst();
    long whole = WHOLE[value % WHOLE.length];
    return switch (field.getJavaType()) {
      case INT -> Integer.valueOf((int) whole);
      case LONG -> Long.valueOf(whole);
      case FLOAT -> Float.valueOf((float) REAL[value % REAL.length]);
      case DOUBLE -> Double.valueOf(REAL[value % REAL.length]);
      case BOOLEAN -> value % 2 == 0;
      case STRING -> TEXT[value % TEXT.length];
      case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(value % 8);
      case MESSAGE -> ((Message) old).getDefaultInstanceForType();
      case BYTE_STRING -> isMachine(field) ? old : column(owner, (ByteString) old, whole);
    };
  }

  /** Sets one entry; from entry 128 on, all of them. */
  private ByteString column(Message owner, ByteString column, long whole) {
    Message counted = owner instanceof Frame frame ? machine(frame.getMachine()) : owner;
    int count = (int) counted.getField(counted.getDescriptorForType().findFieldByName("count"));
    try {
      long[] old = DeltaCoding.decode(column, Math.clamp(count, 0, 100));
      return DeltaCoding.encode(
          old.length, at -> entry >= 128 || at == entry % old.length ? whole : old[at]);
    } catch (IllegalArgumentException _) {
      // An earlier edit has changed the count.
      return column;
    }
  }

  private static Machine machine(ByteString bytes) {
    try {
      return Machine.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
