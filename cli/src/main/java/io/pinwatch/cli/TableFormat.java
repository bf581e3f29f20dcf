package io.pinwatch.cli;

/** How a command prints rows. */
enum TableFormat {
  TEXT,
  JSON,
  CSV
}
