package io.pinwatch.bench.cluster;

import io.pinwatch.system.HttpEndpoint;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Plays a recording in real time: a connection for each node, and the nodes spread over a second.
 */
public final class Sender implements AutoCloseable {
  private final Cluster cluster;
  private final Recording recording;
  private final List<NodeConnection> lines = new ArrayList<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private final FutureTask<Long> sending = new FutureTask<>(this::send);
  private final long start;

  private Sender(Cluster cluster, Recording recording, HttpEndpoint site) throws IOException {
    this.cluster = cluster;
    this.recording = recording;
    for (int node = 0; node < cluster.nodes(); node++) {
      lines.add(new NodeConnection(site));
    }
    start = System.currentTimeMillis();
  }

  public static Sender start(Cluster cluster, Recording recording, HttpEndpoint site)
      throws IOException {
    var sender = new Sender(cluster, recording, site);
    Thread.ofPlatform().name("sender").daemon().start(sender.sending);
    return sender;
  }

  /** When a frame is sampled, in epoch milliseconds. */
  public long sampledAt(int node, int second) {
    return start + 1000L * second + 1000L * node / cluster.nodes();
  }

  /**
   * Waits for a second of the simulation.
   *
   * @throws IllegalStateException if sending has failed
   */
  public void awaitSecond(int second) throws InterruptedException {
    Thread.sleep(Math.max(0, sampledAt(0, second) - System.currentTimeMillis()));
    if (sending.state() == FutureTask.State.FAILED) {
      throw new IllegalStateException(sending.exceptionNow());
    }
  }

  /** Waits until every frame is accepted, and returns their bytes. */
  public long awaitEnd() throws Exception {
    return sending.get();
  }

  /** How often the server has answered 429 or 503. */
  public int refusals() {
    return refusals.get();
  }

  private long send() throws IOException, InterruptedException {
    long bytes = 0;
    for (int second = 0; second <= cluster.seconds(); second++) {
      for (int node = 0; node < lines.size(); node++) {
        long due = sampledAt(node, second);
        long early = due - System.currentTimeMillis();
        if (early > 0) {
          Thread.sleep(early);
        }
        byte[] frame = recording.next();
        refusals.addAndGet(lines.get(node).settle());
        lines.get(node).post(frame, due);
        bytes += frame.length;
      }
    }
    for (NodeConnection line : lines) {
      refusals.addAndGet(line.settle());
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    sending.cancel(true);
    for (NodeConnection line : lines) {
      line.close();
    }
  }
}
