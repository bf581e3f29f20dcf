package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import io.pinwatch.wire.ThreadColumns;

/** The columns of {@link ThreadColumns}, besides the counters. frame.proto describes them. */
public enum ThreadColumn {
  PROCESS,
  TID,
  START,
  END,
  NAME,
  MASK,

  LAST_PU,
  LONGEST_STAY;

  ByteString in(ThreadColumns columns) {
    return switch (this) {
      case PROCESS -> columns.getProcess();
      case TID -> columns.getTid();
      case START -> columns.getStart();
      case END -> columns.getEnd();
      case NAME -> columns.getName();
      case MASK -> columns.getMask();
      case LAST_PU -> columns.getLastPu();
      case LONGEST_STAY -> columns.getLongestStay();
    };
  }

  ThreadColumns.Builder set(ThreadColumns.Builder columns, ByteString values) {
    return switch (this) {
      case PROCESS -> columns.setProcess(values);
      case TID -> columns.setTid(values);
      case START -> columns.setStart(values);
      case END -> columns.setEnd(values);
      case NAME -> columns.setName(values);
      case MASK -> columns.setMask(values);
      case LAST_PU -> columns.setLastPu(values);
      case LONGEST_STAY -> columns.setLongestStay(values);
    };
  }
}
