package io.pinwatch.collector.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.topology.PuSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A tree of {@code proc} and {@code sys} files, for machines and schedulers that are not at hand.
 */
public final class FakeHost {
  public final Path root;
  public final Map<Integer, PuSet> masks = new HashMap<>();
  public long seconds = 100;

  /** The start of the processes that are written next, in seconds. */
  public int startsAt = 50;

  private int forks = 1;
  private String online;

  /** Two packages with a NUMA node and an L3 each, of two cores. PUs n and n + 4 are one core. */
  public FakeHost(Path root) {
    this.root = root;
    for (int pu = 0; pu < 8; pu++) {
      String cpu = "sys/devices/system/cpu/cpu" + pu;
      int socket = pu % 4 / 2;
      write(cpu + "/topology/core_id", pu % 2);
      write(cpu + "/topology/physical_package_id", socket);
      write(cpu + "/topology/thread_siblings", Integer.toHexString(0x11 << (pu % 4)));
      write(cpu + "/cache/index3/level", 3);
      write(cpu + "/cache/index3/shared_cpu_map", socket == 0 ? "33" : "cc");
    }
    write("sys/devices/system/node/node0/cpulist", "0-1,4-5");
    write("sys/devices/system/node/node8/cpulist", "2-3,6-7");
    write("sys/devices/system/node/node250/cpulist", "");
    write("proc/self/schedstat", "0 0 0");
    online("0-7");
    process(1, 0, "systemd", 0, "/init.scope");
  }

  public Host host() {
    return new Host(root, () -> seconds * 1_000_000_000, masks::get);
  }

  public void online(String pus) {
    online = pus;
    write("sys/devices/system/cpu/online", pus);
    write(
        "proc/stat",
        PuSet.parse(pus).stream()
            .mapToObj(pu -> "cpu" + pu + " 10 1 2 500 7 3 4 9 0 0\n")
            .collect(Collectors.joining("", "cpu  0 0 0 0\n", "processes " + forks++)));
  }

  /** With an idle main thread. The cgroup is a v2 path, or whole lines. */
  public void process(
      int pid, int parent, String name, int uid, String cgroup, String... variables) {
    write("proc/" + pid + "/status", "Name:\tx\nUid:\t" + uid + "\t" + uid);
    write("proc/" + pid + "/cgroup", cgroup.startsWith("/") ? "0::" + cgroup : cgroup);
    writeBytes(
        "proc/" + pid + "/environ",
        Stream.of(variables)
            .map(variable -> variable + "\0")
            .collect(Collectors.joining())
            .getBytes(UTF_8));
    title(pid, name + "\0script\0");
    totals(pid, parent, name, 1, 0, 0);
    thread(pid, pid, name, startsAt, 0, 0, 0);
  }

  public void title(int pid, String title) {
    writeBytes("proc/" + pid + "/cmdline", title.getBytes(UTF_8));
  }

  public void totals(int pid, int parent, String name, int threads, double cpu, double reaped) {
    writeBytes("proc/" + pid + "/stat", stat(pid, parent, name, threads, startsAt, cpu, reaped, 0));
  }

  /** As SIGSTOP does, until its totals are set again. */
  public void stop(int pid) {
    String file = "proc/" + pid + "/stat";
    write(file, Host.text(root.resolve(file)).replace(") S ", ") T "));
  }

  /** The name's characters are its bytes. */
  public void thread(int pid, int tid, String name, int start, double cpu, int migrations, int pu) {
    String task = "proc/" + pid + "/task/" + tid;
    writeBytes(task + "/stat", stat(tid, 1, name, 1, start, cpu, 0, pu));
    write(
        task + "/schedstat", Math.round(cpu * 1e9) + " 0 " + (Math.round(cpu * 100) + migrations));
    write(
        task + "/sched",
        name
            + " ("
            + tid
            + ", #threads: 1)\n---\nse.nr_migrations     :    "
            + migrations
            + "\nnr_voluntary_switches : 5\nnr_involuntary_switches : "
            + 2 * migrations);
    masks.putIfAbsent(tid, PuSet.parse(online));
    online(online);
  }

  /** Descriptors that are still open then read nothing, as the kernel's do. */
  public void remove(String path) {
    try (Stream<Path> files = Files.walk(root.resolve(path))) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        if (Files.isRegularFile(file)) {
          Files.write(file, new byte[0]);
        }
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void write(String path, Object content) {
    writeBytes(path, (content + "\n").getBytes(UTF_8));
  }

  private void writeBytes(String path, byte[] content) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.write(root.resolve(path), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] stat(
      int id, int parent, String name, int threads, int start, double cpu, double reaped, int pu) {
    return "%d (%s) S %d %d %d 0 -1 4194304 9 0 0 0 %d 0 %d 0 20 -5 %d 0 %d 1 100 18446744073709551615 3 4 5 0 0 0 0 0 0 0 0 0 17 %d 0 0 0 0 0 6 7 8 9 10 11 12 0\n"
        .formatted(
            id,
            name,
            parent,
            id,
            id,
            Math.round(cpu * 100),
            Math.round(reaped * 100),
            threads,
            start * 100,
            pu)
        .getBytes(ISO_8859_1);
  }
}
