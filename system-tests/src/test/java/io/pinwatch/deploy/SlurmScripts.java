package io.pinwatch.deploy;

import io.pinwatch.system.Program;
import io.pinwatch.system.RunningUp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The scripts of deploy/slurm as a site sets them up, with a mail program that writes files. */
final class SlurmScripts {
  private final Path folder;

  SlurmScripts(Sandbox sandbox) throws IOException {
    folder = sandbox.folderWith(Map.of("token", RunningUp.TOKEN));
    String launcher =
        Program.launcher(Program.CHECKOUT).stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" "));
    write("pinwatch", "exec " + launcher + " \"$@\"");
    write(
        "sendmail",
        "{ echo \"$3: $2\"; cat; } > %1$s/$$ && mv %1$s/$$ %1$s/$$.mail".formatted(folder));
    // Slurm passes no variables on. Jobs of other tests go without, so that they run undisturbed.
    for (String script : List.of("mail", "epilog", "weekly-digest")) {
      write(
          script,
          """
          export PINWATCH_SLURM_SETTINGS=%s/slurm.env
          [[ ! -e $PINWATCH_SLURM_SETTINGS ]] || exec %s/deploy/slurm/%s "$@"
          """
              .formatted(folder, Program.CHECKOUT, script));
    }
  }

  String path(String name) {
    return folder.resolve(name).toString();
  }

  void turnOn(String server, int delaySeconds) throws IOException {
    Files.writeString(
        folder.resolve("slurm.env"),
        """
        PINWATCH_SERVER=%2$s
        PINWATCH_TOKEN_FILE=%1$s/token
        PINWATCH_COMMAND=%1$s/pinwatch
        PINWATCH_MAIL_PROGRAM=%1$s/sendmail
        PINWATCH_REPORT_DELAY=%3$d
        """
            .formatted(folder, server, delaySeconds));
  }

  void turnOff() throws IOException {
    Files.deleteIfExists(folder.resolve("slurm.env"));
  }

  /** The mails that have this text, each as "ADDRESS: SUBJECT" and then its body. */
  List<String> mailsWith(String text) throws IOException {
    var mails = new ArrayList<String>();
    try (var files = Files.newDirectoryStream(folder, "*.mail")) {
      for (Path file : files) {
        mails.add(Files.readString(file));
      }
    }
    return mails.stream().filter(mail -> mail.contains(text)).toList();
  }

  private void write(String name, String script) throws IOException {
    Path file = Files.writeString(folder.resolve(name), "#!/bin/bash\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
