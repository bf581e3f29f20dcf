package io.pinwatch.frame;

import io.pinwatch.wire.ThreadColumns;
import java.util.List;
import java.util.function.LongConsumer;

/** The columns of {@link ThreadColumns}, which frame.proto describes. */
public enum Column {
  PROCESS,
  TID,
  START,
  END,
  NAME,
  MASK,
  CPU,
  WAIT,
  MIGRATIONS,
  LAST_PU,
  LONGEST_STAY;

  List<Long> in(ThreadColumns columns) {
    return switch (this) {
      case PROCESS -> columns.getProcessList();
      case TID -> columns.getTidList();
      case START -> columns.getStartList();
      case END -> columns.getEndList();
      case NAME -> columns.getNameList();
      case MASK -> columns.getMaskList();
      case CPU -> columns.getCpuList();
      case WAIT -> columns.getWaitList();
      case MIGRATIONS -> columns.getMigrationsList();
      case LAST_PU -> columns.getLastPuList();
      case LONGEST_STAY -> columns.getLongestStayList();
    };
  }

  LongConsumer appenderTo(ThreadColumns.Builder columns) {
    return switch (this) {
      case PROCESS -> columns::addProcess;
      case TID -> columns::addTid;
      case START -> columns::addStart;
      case END -> columns::addEnd;
      case NAME -> columns::addName;
      case MASK -> columns::addMask;
      case CPU -> columns::addCpu;
      case WAIT -> columns::addWait;
      case MIGRATIONS -> columns::addMigrations;
      case LAST_PU -> columns::addLastPu;
      case LONGEST_STAY -> columns::addLongestStay;
    };
  }
}
