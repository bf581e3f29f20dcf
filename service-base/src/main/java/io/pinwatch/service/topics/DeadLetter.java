package io.pinwatch.service.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.header.Headers;

/** A dead letter is the record as it came, with one more header. */
public final class DeadLetter {
  private static final int REASON_LENGTH = 1000;

  private DeadLetter() {}

  public static void explain(Headers headers, String reader, Throwable failure) {
    String reason = ("%." + REASON_LENGTH + "s").formatted(reader + ": " + failure);
    headers.add("reason", reason.getBytes(UTF_8));
  }
}
