package io.pinwatch.collector.jobs;

import io.pinwatch.collector.linux.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Tells whether a process has a GPU's device open. Links are read, never followed. */
public final class Gpus {
  private static final Pattern DEVICE = Pattern.compile("/dev/(nvidia\\d+|kfd|dri/renderD\\d+)");
  private static final int MOST_DESCRIPTORS = 1024;

  private final Path proc;
  private final boolean present;

  public Gpus(Host host) {
    this.proc = host.proc();
    this.present =
        Files.exists(proc.resolve("driver/nvidia"))
            || Files.exists(host.root().resolve("sys/class/kfd"))
            || Host.list(host.root().resolve("sys/class/drm")).stream()
                .anyMatch(name -> name.startsWith("renderD"));
  }

  public boolean areHeldBy(int pid) {
    if (!present) {
      return false;
    }
    Path descriptors = proc.resolve(pid + "/fd");
    return Host.list(descriptors).stream()
        .limit(MOST_DESCRIPTORS)
        .anyMatch(name -> isDevice(descriptors.resolve(name)));
  }

  private static boolean isDevice(Path link) {
    try {
      return DEVICE.matcher(Files.readSymbolicLink(link).toString()).matches();
    } catch (IOException _) {
      return false;
    }
  }
}
