package io.pinwatch.bench;

import io.pinwatch.bench.server.Load;
import java.nio.file.Path;

/** The parts that can be named on the command line. */
enum Part {
  LOAD;

  void measure(Options options, Path folder) throws Exception {
    switch (this) {
      case LOAD -> Load.measure(options, folder);
    }
  }
}
