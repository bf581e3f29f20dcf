package io.pinwatch.service.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartsTest {
  private final Map<String, byte[]> waiting = new HashMap<>();

  @ParameterizedTest
  @ValueSource(ints = {0, 1, Parts.MAX_BYTES, Parts.MAX_BYTES + 1, 3 * Parts.MAX_BYTES})
  void aMessageComesBackWhole(int size) {
    byte[] message = noise(size);

    assertThat(join(split(message))).containsExactly(message);
    assertThat(waiting).isEmpty();
  }

  @Test
  void messagesMayInterleave() {
    byte[] first = noise(Parts.MAX_BYTES + 1);
    byte[] second = noise(Parts.MAX_BYTES + 2);
    var records = split(first);
    records.addAll(1, split(second));

    assertThat(join(records)).containsExactly(second, first);
  }

  @Test
  void aMessageThatLacksAPartNeverShows() {
    var records = split(noise(3 * Parts.MAX_BYTES));
    records.remove(1);

    assertThat(join(records)).isEmpty();
  }

  @Test
  void formatOneOpensAndANewerOneIsRefused() {
    assertThat(Envelope.of(header("01000000000000002a"))).isEqualTo(new Envelope(42, 0, 0, 1));
    assertThat(Envelope.of(header("01000000000000002a00000000000000070000000100000003")))
        .isEqualTo(new Envelope(42, 7, 1, 3));
    assertThatThrownBy(() -> Envelope.of(header("02000000000000002a")))
        .hasMessageContaining("format 2");
  }

  private static Headers header(String hex) {
    return new RecordHeaders().add(Envelope.HEADER, HexFormat.of().parseHex(hex));
  }

  private static byte[] noise(int size) {
    var bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private static List<Map.Entry<Headers, byte[]>> split(byte[] message) {
    var records = new ArrayList<Map.Entry<Headers, byte[]>>();
    Parts.split(message, 0, (headers, part) -> records.add(Map.entry(headers, part)));
    return records;
  }

  private List<byte[]> join(List<Map.Entry<Headers, byte[]>> records) {
    var messages = new ArrayList<byte[]>();
    for (var record : records) {
      Parts.join(Envelope.of(record.getKey()), record.getValue(), waiting::put, waiting::remove)
          .ifPresent(messages::add);
    }
    return messages;
  }
}
