package io.pinwatch.collector.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.collector.execution.AddressSpace.MappedFile;
import io.pinwatch.collector.trace.CodeMapping;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AddressSpaceTest {
  @Test
  void eachAddressBelongsToItsLatestMapping() {
    var random = new Random(1);
    var space = new AddressSpace();
    var expected = new String[64];
    for (int step = 0; step < 500; step++) {
      int start = random.nextInt(48);
      int end = start + random.nextInt(16);
      int offset = random.nextInt(100);
      CodeFile file = random.nextInt(4) == 0 ? null : new CodeFile("/" + step, 1);
      space.map(new CodeMapping(start, end, offset, 1, ""), file);
      for (int address = 0; address < expected.length; address++) {
        if (address >= start && address < end) {
          expected[address] = file == null ? null : file.path + "+" + (offset + address - start);
        }
        MappedFile part = space.find(address);
        assertThat(part == null ? null : part.file().path + "+" + (address - part.base()))
            .isEqualTo(expected[address]);
      }
    }
  }
}
