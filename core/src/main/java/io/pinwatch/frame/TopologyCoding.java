package io.pinwatch.frame;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.pinwatch.run.Pu;
import io.pinwatch.topology.PuSet;
import io.pinwatch.topology.Topology;
import io.pinwatch.wire.Machine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A {@link Topology} on the wire. */
public final class TopologyCoding {
  private static final int MAX_KNOWN = 256;
  private static final Map<ByteString, Topology> KNOWN = new ConcurrentHashMap<>();

  private TopologyCoding() {}

  public static ByteString encode(Topology topology) {
    List<Pu> pus = topology.pus();
    var machine =
        Machine.newBuilder().setCount(pus.size()).setIsolatedPus(topology.isolated().toString());
    machine.setPu(DeltaCoding.encode(pus.size(), i -> pus.get(i).pu()));
    machine.setCore(DeltaCoding.encode(pus.size(), i -> onWire(pus.get(i).core())));
    machine.setL3(DeltaCoding.encode(pus.size(), i -> onWire(pus.get(i).l3())));
    machine.setNuma(DeltaCoding.encode(pus.size(), i -> onWire(pus.get(i).numa())));
    machine.setSocket(DeltaCoding.encode(pus.size(), i -> onWire(pus.get(i).socket())));
    return machine.build().toByteString();
  }

  /**
   * Reads a frame's machine.
   *
   * @throws IllegalArgumentException if the bytes describe none
   */
  public static Topology decode(ByteString bytes) {
    Machine machine;
    try {
      machine = Machine.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("its machine cannot be read", e);
    }
    int count = machine.getCount();
    if (count < 1 || count > PuSet.MAX_PUS) {
      throw new IllegalArgumentException("its machine needs from 1 to " + PuSet.MAX_PUS + " PUs");
    }
    long[] pu = DeltaCoding.decode(machine.getPu(), count);
    long[] core = DeltaCoding.decode(machine.getCore(), count);
    long[] l3 = DeltaCoding.decode(machine.getL3(), count);
    long[] numa = DeltaCoding.decode(machine.getNuma(), count);
    long[] socket = DeltaCoding.decode(machine.getSocket(), count);
    var pus = new ArrayList<Pu>(count);
    for (int i = 0; i < count; i++) {
      if (pu[i] <= (i == 0 ? -1 : pu[i - 1]) || pu[i] >= PuSet.MAX_PUS) {
        throw new IllegalArgumentException(
            "its PU numbers must rise from 0 to at most " + (PuSet.MAX_PUS - 1));
      }
      pus.add(
          new Pu(
              (int) pu[i], known(core[i]), known(l3[i]), known(numa[i]), known(socket[i]), null));
    }
    return new Topology(pus, PuSet.parse(machine.getIsolatedPus()));
  }

  /** As {@link #decode}, remembering the few kinds of machine that a cluster has. */
  public static Topology lookUp(ByteString bytes) {
    if (KNOWN.size() > MAX_KNOWN) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(bytes, TopologyCoding::decode);
  }

  private static long onWire(@Nullable Integer id) {
    return id == null ? -1 : id;
  }

  private static @Nullable Integer known(long id) {
    return id < 0 ? null : (int) id;
  }
}
