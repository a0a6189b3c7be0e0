package hlab.bridge;

import java.io.IOException;

/** A fault of the job's own, which another attempt would only repeat. See {@link JobWatch}. */
final class PythonFailure extends IOException {
  private static final long serialVersionUID = 1;
  static final String MARK = PythonFailure.class.getName() + ": ";

  PythonFailure(String explanation) {
    super(explanation);
  }

  @Override
  public Throwable fillInStackTrace() {
    return this; // Java's frames would only bury Python's
  }
}
