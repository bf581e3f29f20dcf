package io.pinwatch.service.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReturnAddressTest {
  @Test
  void aPageOfThisSiteIsKept() {
    assertThat(ReturnAddress.of("/jobs/1~ab?node=n%201&x=//y"))
        .isEqualTo("/jobs/1~ab?node=n%201&x=//y");
  }

  @Test
  void anythingElseLeadsToTheFirstPage() {
    assertThat(
            Stream.of(
                    null,
                    "",
                    "//example.org",
                    "/\\example.org",
                    "/\t/example.org",
                    "https://example.org",
                    "javascript:x",
                    "/a\r\nb",
                    "/logout",
                    "/login/callback?code=x")
                .map(ReturnAddress::of))
        .containsOnly("/");
  }
}
