package io.pinwatch.analysis.state;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.WriteBufferManager;

/** One memory budget for all stores. By default each partition's store has 100 MiB of its own. */
public final class BoundedRocksDb implements RocksDBConfigSetter {
  private static final Cache CACHE = new LRUCache(128 << 20);
  private static final WriteBufferManager WRITES = new WriteBufferManager(64 << 20, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    var tables = (BlockBasedTableConfig) options.tableFormatConfig();
    options.setTableFormatConfig(tables.setBlockCache(CACHE));
    options.setWriteBufferManager(WRITES);
  }

  @Override
  public void close(String store, Options options) {}
}
