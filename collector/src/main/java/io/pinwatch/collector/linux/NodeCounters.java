package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntLongHashMap;
import com.google.protobuf.ByteString;
import io.pinwatch.frame.PuBusy;
import io.pinwatch.frame.TopologyCoding;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Frame;
import java.util.List;

/**
 * Follows {@code /proc/stat}: each PU's busy time, steal time, which PUs are online, and whether
 * tasks were born.
 */
public final class NodeCounters implements AutoCloseable {
  private static final byte[] CPU = "cpu".getBytes(UTF_8);
  private static final byte[] FORKS = "processes".getBytes(UTF_8);

  private final Host host;
  private final ProcReader reader;
  private final String file;
  private final int descriptor;
  private final IntLongHashMap busy = new IntLongHashMap();
  private Topology topology;
  private ByteString machine;
  private long listedPus;
  private long steal;
  private long forks = -1;

  public NodeCounters(Host host, ProcReader reader) {
    this.host = host;
    this.reader = reader;
    this.file = host.proc().resolve("stat").toString();
    this.descriptor = reader.keep(file);
    this.topology = SysTopology.read(host.root());
    this.machine = TopologyCoding.encode(topology);
  }

  /**
   * Reads the counters, and says whether a process or thread may have started since the last time.
   */
  public boolean read() {
    Fields fields =
        descriptor == ProcReader.CLOSED ? reader.readOnce(file) : reader.read(descriptor);
    if (fields == null) {
      return true;
    }
    long listed = 0;
    steal = 0;
    while (fields.findLine(CPU)) {
      int pu = (int) fields.number();
      long working = fields.number() + fields.number() + fields.number();
      long interrupts = fields.skip(2).number() + fields.number();
      busy.put(pu, (working + interrupts) * Stat.TICK_MILLIS);
      steal += fields.number() * Stat.TICK_MILLIS;
      listed = listed * 31 + pu + 1;
    }
    long before = forks;
    forks = fields.findLine(FORKS) ? fields.number() : -1;
    if (listedPus != 0 && listed != listedPus) {
      topology = SysTopology.read(host.root());
      machine = TopologyCoding.encode(topology);
    }
    listedPus = listed;
    return forks != before || forks <= 0;
  }

  public Topology topology() {
    return topology;
  }

  public void addTo(Frame.Builder frame) {
    List<Pu> pus = topology.pus();
    frame
        .setSteal(steal)
        .setMachine(machine)
        .setPuBusy(PuBusy.encode(pus.size(), i -> busy.get(pus.get(i).pu())));
  }

  @Override
  public void close() {
    reader.release(descriptor);
  }
}
