package io.pinwatch.regions;

import io.pinwatch.wire.RegionCounts;

/** What makes a region the same one in another frame, rank or node. */
record RegionKey(String address, int level) {
  static RegionKey of(RegionCounts region) {
    return new RegionKey(region.getAddress(), region.getLevel());
  }
}
