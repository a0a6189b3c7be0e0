package hlab.agent;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.Inet4Address;
import java.net.Socket;

/**
 * A DataNode gets a connection for every block, and reading Linux's whole table for each takes
 * longer with every one of them. So it keeps hadoop_lab.socket_owners running, to ask for one row.
 */
final class SocketOwners {
  private static final String PYTHON = System.getenv("HLAB_PYTHON");
  private static final int FROM_TABLE_AT_FIRST = 10; // the cluster's start does not wait for Python

  private static boolean isUsable = PYTHON != null && System.getProperty("proc_datanode") != null;
  private static int asked;
  private static PrintStream questions;
  private static BufferedReader answers;

  private SocketOwners() {}

  /** The user id of the other end, or null if only the table can tell. */
  static synchronized String ofPeer(Socket socket) {
    if (!isUsable || !(socket.getInetAddress() instanceof Inet4Address)) {
      return null;
    }
    if (asked < FROM_TABLE_AT_FIRST) {
      asked++;
      return null;
    }
    try {
      if (questions == null) {
        Process python = new ProcessBuilder(PYTHON, "-Im", "hadoop_lab.socket_owners").start();
        questions = new PrintStream(python.getOutputStream(), true);
        answers = new BufferedReader(new InputStreamReader(python.getInputStream()));
      }
      questions.println(
          socket.getInetAddress().getHostAddress() + " " + socket.getPort() + " "
              + socket.getLocalAddress().getHostAddress() + " " + socket.getLocalPort());
      String uid = answers.readLine();
      isUsable = uid != null && uid.matches("\\d*"); // or later answers might be out of step
      return isUsable && !uid.isEmpty() ? uid : null;
    } catch (IOException ended) {
      isUsable = false;
      return null;
    }
  }
}
