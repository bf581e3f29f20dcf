package io.pinwatch.collector.regions;

/** Where things stand in the probe's table, in bytes. It mirrors the probe's table.h. */
final class TableLayout {
  static final int VERSION = 1;
  static final int MAX_THREADS = 2048;
  static final int MAX_SITES = 1024;
  static final int MAX_CELLS = 65_536;

  static final int HEADER_VERSION = 0;
  static final int HEADER_PID = 4;
  static final int HEADER_THREADS = 8;
  static final int HEADER_CELLS = 12;
  static final int HEADER_ENDED_AT = 16;
  static final int HEADER_OVERFLOWED = 24;
  static final int HEADER_REPLACES_LIBGOMP = 28;

  static final int REQUESTED = 64;
  static final int INCOMPLETE = REQUESTED + MAX_SITES * Integer.BYTES;

  static final int MEMBERS = INCOMPLETE + MAX_SITES;
  static final int MEMBER_SIZE = 8;
  static final int MEMBER_TID = 0;
  static final int MEMBER_NUMBER = 4;

  static final int SITES = MEMBERS + MAX_THREADS * MEMBER_SIZE;
  static final int SITE_SIZE = 1024;
  static final int SITE_DESCRIBED = 0;
  static final int SITE_BY_PROGRAM = 4;
  static final int SITE_OFFSET = 8;
  static final int SITE_CODE = 16;
  static final int SITE_SYMBOL = 24;
  static final int SITE_MODULE = 512;

  static final int CELLS = SITES + MAX_SITES * SITE_SIZE;
  static final int CELL_SIZE = 64;
  static final int CELL_TEAM = 0;
  static final int CELL_SITE = 4;
  static final int CELL_THREAD = 6;
  static final int CELL_WORK = 8;
  static final int CELL_DELAY = 16;
  static final int CELL_LAST_EVENT = 24;
  static final int CELL_WALL = 32;
  static final int CELL_INSTANCES = 40;
  static final int CELL_LEVEL = 48;

  static final int SIZE = CELLS + MAX_CELLS * CELL_SIZE;

  private TableLayout() {}
}
