package io.pinwatch.service.topics;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a message into records that any broker takes, and joins them again. The parts share a key,
 * so they arrive in order, though perhaps between those of other messages.
 */
public final class Parts {
  /** Leaves room for the key and the headers within 900 KiB. */
  public static final int MAX_BYTES = 880 * 1024;

  private Parts() {}

  /** Hands over each record of a message, in the order in which they must be sent. */
  public static void split(byte[] message, long time, BiConsumer<Headers, byte[]> records) {
    List<byte[]> parts = cut(message);
    long id = parts.size() == 1 ? 0 : ThreadLocalRandom.current().nextLong();
    for (int i = 0; i < parts.size(); i++) {
      records.accept(new Envelope(time, id, i, parts.size()).toHeaders(), parts.get(i));
    }
  }

  /** At least one piece, none of them longer than {@link #MAX_BYTES}. */
  public static List<byte[]> cut(byte[] whole) {
    if (whole.length <= MAX_BYTES) {
      return List.of(whole);
    }
    var pieces = new ArrayList<byte[]>();
    for (int from = 0; from < whole.length; from += MAX_BYTES) {
      pieces.add(Arrays.copyOfRange(whole, from, Math.min(whole.length, from + MAX_BYTES)));
    }
    return pieces;
  }

  /**
   * The whole message, when this record completes it. A message that lacks a part is dropped:
   * either its sender was told that it failed, or it is a replay of one that was joined before.
   *
   * @param keep holds an early part under a name
   * @param take removes and returns the part of that name
   */
  public static Optional<byte[]> join(
      Envelope envelope,
      byte[] value,
      BiConsumer<String, byte[]> keep,
      Function<String, byte @Nullable []> take) {
    if (envelope.parts() == 1) {
      return Optional.of(value);
    }
    if (envelope.part() < envelope.parts() - 1) {
      keep.accept(envelope.message() + "/" + envelope.part(), value);
      return Optional.empty();
    }
    var whole = new ByteArrayOutputStream();
    for (int i = 0; i < envelope.part(); i++) {
      byte[] part = take.apply(envelope.message() + "/" + i);
      if (part == null) {
        return Optional.empty();
      }
      whole.writeBytes(part);
    }
    whole.writeBytes(value);
    return Optional.of(whole.toByteArray());
  }
}
