package io.pinwatch.bench.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pinwatch.frame.Frames;
import io.pinwatch.system.HttpEndpoint;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * One node's connection to the ingest service, on a bare socket, since the sender shares the
 * machine with what it measures. An answer is read only before the next frame, when it has long
 * arrived.
 */
final class NodeConnection implements AutoCloseable {
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

  private final HttpEndpoint site;
  private final ByteBuffer answer = ByteBuffer.allocate(1024);
  private SocketChannel socket;
  private byte[] unanswered = {};
  private long sampledAt;

  NodeConnection(HttpEndpoint site) throws IOException {
    this.site = site;
    socket = connect(site);
  }

  private static SocketChannel connect(HttpEndpoint site) throws IOException {
    return SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), site.port()));
  }

  /** The frame before must have been {@linkplain #settle settled}. */
  void post(byte[] frame, long sampledAt) throws IOException {
    this.unanswered = frame;
    this.sampledAt = sampledAt;
    String head =
        "POST /api/v1/frames HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
            + site.token()
            + ("\r\n" + Frames.AGE_HEADER + ": ")
            + Math.max(0, System.currentTimeMillis() - sampledAt)
            + "\r\nContent-Type: application/octet-stream\r\nContent-Length: "
            + frame.length
            + "\r\n\r\n";
    ByteBuffer[] request = {ByteBuffer.wrap(head.getBytes(US_ASCII)), ByteBuffer.wrap(frame)};
    while (request[1].hasRemaining()) {
      socket.write(request);
    }
  }

  /** Waits until the last frame is accepted, and says how often the server put it off. */
  int settle() throws IOException, InterruptedException {
    int refusals = 0;
    while (unanswered.length > 0) {
      String text = readAnswer();
      if (text.startsWith("HTTP/1.1 204")) {
        unanswered = new byte[0];
      } else if (text.startsWith("HTTP/1.1 429") || text.startsWith("HTTP/1.1 503")) {
        refusals++;
        socket.close();
        Thread.sleep(RETRY_PAUSE);
        socket = connect(site);
        post(unanswered, sampledAt);
      } else {
        throw new IOException("the server refused a frame: " + text);
      }
    }
    return refusals;
  }

  private String readAnswer() throws IOException {
    answer.clear();
    String text = "";
    while (!text.contains("\r\n\r\n") && answer.hasRemaining()) {
      if (socket.read(answer) < 0) {
        throw new EOFException("the server closed a node's connection");
      }
      text = new String(answer.array(), 0, answer.position(), US_ASCII);
    }
    return text;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
