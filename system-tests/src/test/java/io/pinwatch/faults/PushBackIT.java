package io.pinwatch.faults;

import static io.pinwatch.system.HttpEndpoint.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.pinwatch.frame.Frames;
import io.pinwatch.system.Service;
import io.pinwatch.testing.SimulatedNode;
import io.pinwatch.wire.Frame;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ingest service in a heap of 256 MiB, given more than that while nothing can leave it. */
class PushBackIT {
  private static final String FRAMES = "/api/v1/frames";
  private static final Frame FRAME = new SimulatedNode("node", 4).frame(1);
  private static final byte[] SMALL = Frames.encode(FRAME);

  @TempDir static Path folder;
  private static BrokerCluster brokers;
  private static Service ingest;

  private final List<Socket> sockets = new ArrayList<>();

  @BeforeAll
  static void start() throws IOException {
    brokers = new BrokerCluster(folder, 1);
    var environment = new HashMap<>(brokers.kafka().environment());
    environment.put("PINWATCH_TOKEN", TestDeployment.TOKEN);
    environment.put("PINWATCH_PARTITIONS", "1");
    environment.put("PINWATCH_CATCH_UP_RATE", "1");
    ingest = new Service(folder, "ingest", TestDeployment.TOKEN, environment);
    ingest.awaitReady();
  }

  @AfterAll
  static void stop() {
    brokers.close();
    ingest.close();
  }

  @AfterEach
  void takesFramesAgain() throws IOException {
    eventually().until(() -> ingest.site().post(FRAMES, SMALL).statusCode() == 204);
    assertThat(ingest.program().output()).doesNotContain("OutOfMemoryError", "\tat ");
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Test
  void whileTheBrokerIsPausedEverySenderIsToldToRetry() throws IOException {
    byte[] large = largeFrame();
    assertThat(ingest.site().post(FRAMES, large).statusCode()).isEqualTo(204);
    FaultTarget broker = brokers.parts().getFirst();
    broker.pause();
    try {
      for (int i = 0; i < 600; i++) {
        send(large, large.length, 0);
      }
      assertThat(answers())
          .allMatch(answer -> answer.matches("http/1.1 (429|503) .*retry-after: 5.*"))
          .anyMatch(answer -> answer.contains(" 429 "))
          .anyMatch(answer -> answer.contains(" 503 "));
    } finally {
      broker.resume();
    }
  }

  @Test
  void sendersThatStallAreCutOffAndGiveTheirRoomBack() throws IOException {
    var most = new byte[Frames.MAX_BYTES - 1];
    for (int i = 0; i < 20; i++) {
      send(most, Frames.MAX_BYTES, 0);
    }
    assertThat(answers())
        .allMatch(answer -> answer.matches("http/1.1 (408|429) .*"))
        .anyMatch(answer -> answer.contains(" 408 "))
        .anyMatch(answer -> answer.contains(" 429 "));
  }

  @Test
  void oldFramesAreDeferredAndLiveOnesAreNot() throws IOException {
    for (int i = 0; i < 50; i++) {
      send(SMALL, SMALL.length, 60_000);
    }
    assertThat(ingest.site().post(FRAMES, SMALL).statusCode()).isEqualTo(204);
    assertThat(answers())
        .anyMatch(answer -> answer.contains(" 204 "))
        .anyMatch(answer -> answer.matches("http/1.1 429 .*pinwatch-deferred.*"));
  }

  @Test
  void framesWithAWrongTokenAreCounted() {
    assertThat(ingest.site().withToken("wrong").post(FRAMES, SMALL).statusCode()).isEqualTo(401);

    assertThat(ingest.site().series("pinwatch_ingest_frames_total", "unauthorized"))
        .singleElement()
        .matches(line -> line.endsWith(" 1.0"));
  }

  /** Half a MiB, nearly all of it in a field that a later release might add. */
  private static byte[] largeFrame() {
    var noise = new byte[512 << 10];
    new Random(1).nextBytes(noise);
    var field = UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFrom(noise));
    var fields = UnknownFieldSet.newBuilder().addField(99, field.build());
    return Frames.encode(FRAME.toBuilder().setUnknownFields(fields.build()).build());
  }

  private void send(byte[] body, int declaredLength, long age) throws IOException {
    var socket = new Socket(InetAddress.getLoopbackAddress(), ingest.site().port());
    sockets.add(socket);
    socket.setSoTimeout(45_000);
    String head =
        String.join(
            "\r\n",
            "POST " + FRAMES + " HTTP/1.1",
            "Host: localhost",
            "Authorization: Bearer " + TestDeployment.TOKEN,
            Frames.AGE_HEADER + ": " + age,
            "Content-Length: " + declaredLength,
            "\r\n");
    socket.getOutputStream().write(head.getBytes(US_ASCII));
    socket.getOutputStream().write(body);
  }

  /** The connections' statuses and headers, each as one line in lower case. */
  private Set<String> answers() throws IOException {
    var answers = new HashSet<String>();
    for (Socket socket : sockets) {
      answers.add(
          new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .collect(Collectors.joining(" "))
              .toLowerCase(Locale.ROOT));
    }
    return answers;
  }
}
