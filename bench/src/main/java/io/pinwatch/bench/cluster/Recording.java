package io.pinwatch.bench.cluster;

import io.pinwatch.frame.Frames;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * A cluster's encoded frames on disk, second by second and node by node. Making them takes more CPU
 * than a sender can spare beside the server, so they are made first, and kept for the next run.
 */
public final class Recording implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 20;
  private static final int SAMPLED_FRAMES = 2000;

  private final DataInputStream frames;

  private Recording(Path file) throws IOException {
    frames = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES));
  }

  /** The folder keeps one recording for each size of cluster. */
  public static Recording of(Cluster cluster, Path folder) throws IOException {
    String size = "%dx%dx%d-".formatted(cluster.nodes(), cluster.threads(), cluster.seconds());
    Path file = Files.createDirectories(folder).resolve(size + fingerprint(cluster));
    if (!Files.exists(file)) {
      try (var outdated = Files.newDirectoryStream(folder, size + "*")) {
        for (Path old : outdated) {
          Files.delete(old);
        }
      }
      Path partial = folder.resolve(size + "partial");
      write(cluster, partial);
      Files.move(partial, file);
    }
    return new Recording(file);
  }

  /** It changes with the jobs, with the simulator and with the wire format. */
  private static String fingerprint(Cluster cluster) {
    var checksum = new CRC32();
    cluster.jobs().forEach(job -> checksum.update(job.toString().hashCode()));
    for (int at = 0; at < SAMPLED_FRAMES; at++) {
      int node = Noise.below(cluster.nodes(), at, 0);
      checksum.update(Frames.encode(cluster.frame(node, Noise.below(cluster.seconds(), at, 1))));
    }
    return Long.toHexString(checksum.getValue());
  }

  private static void write(Cluster cluster, Path file) throws IOException {
    try (var out =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file), BUFFER_BYTES))) {
      for (int second = 0; second <= cluster.seconds(); second++) {
        for (byte[] frame : framesOf(cluster, second)) {
          out.writeInt(frame.length);
          out.write(frame);
        }
      }
    }
  }

  private static List<byte[]> framesOf(Cluster cluster, int second) {
    return IntStream.range(0, cluster.nodes())
        .parallel()
        .mapToObj(node -> Frames.encode(cluster.frame(node, second)))
        .toList();
  }

  byte[] next() throws IOException {
    byte[] frame = new byte[frames.readInt()];
    frames.readFully(frame);
    return frame;
  }

  @Override
  public void close() throws IOException {
    frames.close();
  }
}
