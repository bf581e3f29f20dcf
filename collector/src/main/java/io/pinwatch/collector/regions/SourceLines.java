package io.pinwatch.collector.regions;

import io.pinwatch.regions.RegionLimits;
import io.pinwatch.run.Finding;
import io.pinwatch.run.Region;
import io.pinwatch.run.Run;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds regions in their module's debug information, with addr2line. That runs a program on a job's
 * files, so it is only for a command of the same user's, and it waits until that has ended.
 */
final class SourceLines {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern KNOWN_LINE = Pattern.compile("(?!\\?\\?)(.+:[1-9]\\d*)( \\(.*)?");

  private record Module(File file, long modified) {}

  private record Sighting(ParallelConstruct site, Module module) {}

  private record Line(String function, String location) {
    /** Clang's outlined functions have no name of their own. */
    Region place(Region region) {
      boolean named = !function.isEmpty() && !function.equals("??");
      return region.withFunction(named ? function : region.function()).withLocation(location);
    }
  }

  private final Map<String, Sighting> sightings = new HashMap<>();

  void remember(ParallelConstruct site) {
    var file = new File(site.module());
    sightings.putIfAbsent(
        site.address(), new Sighting(site, new Module(file, file.lastModified())));
  }

  /** The run, with a function and a line for each region that has them. */
  Run addTo(Run run) {
    var lines = new HashMap<String, Line>();
    run.regions().stream()
        .map(region -> sightings.get(region.address()))
        .filter(Objects::nonNull)
        .collect(
            Collectors.groupingBy(
                Sighting::module, Collectors.mapping(Sighting::site, Collectors.toList())))
        .forEach((module, sites) -> lookUp(module, sites, lines));
    var regions = new ArrayList<Region>();
    var findings = new ArrayList<>(run.findings());
    for (Region region : run.regions()) {
      Line line = lines.get(region.address());
      Region placed = line == null ? region : line.place(region);
      regions.add(placed);
      findings.replaceAll(finding -> rename(finding, region, placed));
    }
    return run.withRegions(regions).withFindings(findings);
  }

  private static Finding rename(Finding finding, Region from, Region to) {
    return finding.withSummary(
        finding.summary().replace(" " + from.label() + " ", " " + to.label() + " "));
  }

  private static void lookUp(
      Module module, List<ParallelConstruct> sites, Map<String, Line> lines) {
    File file = module.file();
    // A file that has been built again holds other code at these offsets.
    if (!file.isAbsolute() || !file.isFile() || file.lastModified() != module.modified()) {
      return;
    }
    var command =
        new ArrayList<>(List.of("addr2line", "-a", "-i", "-f", "-C", "-e", file.getPath()));
    sites.forEach(site -> command.add(Long.toHexString(site.code())));
    // Each answer is the address, then a function and a line for each inlined call, innermost
    // first.
    var answers = new ArrayList<List<String>>();
    for (String text : ExternalTool.linesOf(new ProcessBuilder(command), PATIENCE)) {
      if (text.startsWith("0x")) {
        answers.add(new ArrayList<>());
      } else if (!answers.isEmpty()) {
        answers.getLast().add(text);
      }
    }
    for (int i = 0; answers.size() == sites.size() && i < sites.size(); i++) {
      Line line = lineOf(sites.get(i), answers.get(i));
      if (line != null) {
        lines.put(sites.get(i).address(), line);
      }
    }
  }

  private static @Nullable Line lineOf(ParallelConstruct site, List<String> calls) {
    if (calls.size() < 2) {
      return null;
    }
    // The body of GCC's region may begin with code that was inlined from elsewhere.
    int at = site.symbol().contains("._omp_fn.") ? calls.size() - 2 : 0;
    // Without a line, addr2line names the nearest symbol, which is often another function's.
    Matcher line = KNOWN_LINE.matcher(calls.get(at + 1));
    return line.matches()
        ? new Line(
            ParallelConstruct.functionName(calls.get(at)),
            ParallelConstruct.tidy(
                ParallelConstruct.fileName(line.group(1)), RegionLimits.NAME_LENGTH))
        : null;
  }
}
