package io.pinwatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.pinwatch.run.Finding;
import java.util.List;
import java.util.regex.Pattern;

public final class Fixes {
  private static final Pattern TO_TYPE = Pattern.compile("`([^`]+)`");

  private Fixes() {}

  /** The things to type in a finding's fix that start as given. There must be some. */
  public static List<String> toType(Finding finding, String start) {
    List<String> typed =
        TO_TYPE
            .matcher(finding.fix())
            .results()
            .map(match -> match.group(1))
            .filter(text -> text.startsWith(start))
            .toList();
    assertThat(typed).as(finding.fix()).isNotEmpty();
    return typed;
  }
}
