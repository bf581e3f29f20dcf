package io.pinwatch.collector.regions;

import io.pinwatch.regions.RegionLimits;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds sites in their module's debug information, with addr2line. That runs a program on a job's
 * files, so it is only for a job that the same user has just started.
 */
final class SourceLines {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final Pattern KNOWN_LINE = Pattern.compile("(?!\\?\\?)(.+:[1-9]\\d*)( \\(.*)?");

  record Line(String function, String location) {}

  private final Set<Site> asked = new HashSet<>();
  private final Set<String> unreadable = new HashSet<>();
  private final Map<Site, Line> lines = new HashMap<>();

  /** Looks the new ones up, with one process for each module. */
  void learn(Collection<Site> sites) {
    List<Site> unknown = sites.stream().filter(site -> !asked.contains(site)).toList();
    asked.addAll(unknown);
    unknown.stream().collect(Collectors.groupingBy(Site::module)).forEach(this::learn);
  }

  @Nullable Line of(Site site) {
    return lines.get(site);
  }

  private void learn(String module, List<Site> sites) {
    if (unreadable.contains(module) || !module.startsWith("/") || !new File(module).isFile()) {
      return;
    }
    var command = new ArrayList<>(List.of("addr2line", "-f", "-C", "-e", module));
    // The call ends one byte before its return address.
    sites.forEach(site -> command.add(Long.toHexString(site.offset() - 1)));
    List<String> answer = Tool.linesOf(new ProcessBuilder(command), PATIENCE);
    if (answer.size() != 2 * sites.size()) {
      unreadable.add(module);
      return;
    }
    for (int i = 0; i < sites.size(); i++) {
      // Without a line, addr2line names the nearest symbol, which is often another function's.
      Matcher line = KNOWN_LINE.matcher(answer.get(2 * i + 1));
      if (line.matches()) {
        Site site = sites.get(i);
        String function = answer.get(2 * i);
        lines.put(
            site,
            new Line(
                Site.functionName(function.equals("??") ? site.symbol() : function),
                Site.tidy(Site.fileName(line.group(1)), RegionLimits.NAME_LENGTH)));
      }
    }
  }
}
