package io.pinwatch.collector.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pinwatch.collector.linux.Fields;
import io.pinwatch.collector.linux.Host;
import io.pinwatch.collector.linux.Libc;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads how processes were started. A process's environment lies in its own memory, and a user's
 * name may lie on a server, so either can hang: it happens on threads of its own.
 */
public final class Launches implements AutoCloseable {
  private static final Set<String> SHELLS =
      Set.of("sh", "bash", "dash", "zsh", "ksh", "csh", "tcsh", "fish");
  private static final Pattern STEP_DAEMON = Pattern.compile("slurmstepd: \\[(\\d+)\\.");
  private static final int LARGEST_ENVIRONMENT = 1 << 20;
  private static final int THREADS = 16;
  private static final int MOST_WAITING = 65_536;

  private final Path proc;
  private final String hostName;
  private final IntPredicate watchedUser;
  private final Map<Integer, String> userNames = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor readers =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(MOST_WAITING),
          Thread.ofPlatform().name("launches").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());

  /** Of the processes of users that are not watched, only the owner is read. */
  public Launches(Host host, IntPredicate watchedUser) {
    this.proc = host.proc();
    this.hostName = host.name();
    this.watchedUser = watchedUser;
    readers.allowCoreThreadTimeOut(true);
  }

  /** Gives {@link Launch#UNKNOWN} for a process that has ended, and may never complete. */
  public Future<Launch> request(int pid, String name) {
    return readers.submit(() -> read(proc.resolve(Integer.toString(pid)), name));
  }

  /**
   * Whether a child of slurmstepd still runs the batch script, and so has the mask that Slurm set.
   */
  public static boolean isBatchScript(String name, Launch launch) {
    return (name.equals("slurm_script") || SHELLS.contains(name))
        && Variables.isSlurmScript(launch.environment());
  }

  private Launch read(Path process, String name) {
    int uid = realUid(Host.text(process.resolve("status")));
    if (uid < 0 || !watchedUser.test(uid)) {
      return new Launch(uid, "", Map.of(), null, false, "", false);
    }
    Map<String, String> variables = Map.of();
    boolean denied = false;
    try (InputStream in = Files.newInputStream(process.resolve("environ"))) {
      variables = Variables.parse(in.readNBytes(LARGEST_ENVIRONMENT));
    } catch (AccessDeniedException _) {
      denied = true;
    } catch (IOException _) {
      return Launch.UNKNOWN;
    }
    Map<String, String> environment = Variables.kept(variables);
    if (name.startsWith("flux-broker")) {
      // It is started as a task, but only runs the job's script.
      Variables.removeRank(environment);
    }
    boolean shell = SHELLS.contains(name);
    String title =
        shell || name.equals("slurmstepd")
            ? Objects.requireNonNullElse(Host.text(process.resolve("cmdline")), "")
            : "";
    Matcher daemon = STEP_DAEMON.matcher(title);
    boolean loginShell =
        shell
            && !title.isEmpty()
            && Stream.of(title.split("\0", -1))
                .skip(1)
                .allMatch(argument -> argument.isEmpty() || argument.startsWith("-"));
    return new Launch(
        uid,
        userName(uid),
        environment,
        BatchJob.of(variables, hostName),
        loginShell,
        daemon.lookingAt() ? daemon.group(1) : "",
        denied);
  }

  private static int realUid(@Nullable String status) {
    int at = status == null ? -1 : status.indexOf("\nUid:");
    if (status == null || at < 0) {
      return -1;
    }
    byte[] line = status.substring(at + 1).getBytes(UTF_8);
    return (int) Math.min(Integer.MAX_VALUE, new Fields().over(line, line.length).number());
  }

  private String userName(int uid) {
    String name = userNames.get(uid);
    if (name == null) {
      // One buffer holds the result pointer, the struct passwd and its strings.
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment memory = arena.allocate(16_384, Long.BYTES);
        long address = memory.address();
        new Libc()
            .call("getpwuid_r", uid, address + 8, address + 128, memory.byteSize() - 128, address);
        name =
            memory.get(ValueLayout.JAVA_LONG, 0) == 0
                ? Integer.toString(uid)
                : Libc.string(memory.get(ValueLayout.JAVA_LONG, 8));
      }
      userNames.put(uid, name);
    }
    return name;
  }

  @Override
  public void close() {
    readers.shutdownNow();
  }
}
