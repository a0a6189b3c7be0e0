package hlab.warm;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Paths;

/** Processes that are not this cluster's: they lack the mark that all of its own inherit. */
final class OtherProcesses {
  private static final String MARK = "HLAB_PROCESS_OF";

  private OtherProcesses() {}

  static boolean has(String pid) {
    try {
      byte[] variables = Files.readAllBytes(Paths.get("/proc", pid, "environ"));
      String entry = "\0" + MARK + "=" + System.getenv(MARK) + "\0";
      return !("\0" + new String(variables, StandardCharsets.UTF_8)).contains(entry);
    } catch (NoSuchFileException ended) {
      return false;
    } catch (IOException anotherAccounts) {
      return true;
    }
  }
}
