package com.sun.security.auth.module;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Calls an account by its number. The JDK's own class fails Hadoop's login if the user id has no
 * name, and only for such an account is this jar put before the JDK's.
 */
public class UnixSystem {
  public String getUsername() {
    return Long.toString(getUid());
  }

  public long getUid() {
    return own("unix:uid");
  }

  public long getGid() {
    return own("unix:gid");
  }

  public long[] getGroups() {
    return new long[0];
  }

  private static long own(String id) {
    try {
      return Integer.toUnsignedLong((Integer) Files.getAttribute(Paths.get("/proc/self"), id));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
