import java.io.File;
import java.io.IOException;
import java.util.Locale;
import java.util.TimeZone;

/**
 * What a task can leave in its JVM. Each is a class of its own, named by a property, since code
 * that a job merely holds may keep it out of uber mode.
 */
public interface Leftovers {
  /** Says what earlier tasks have left, and leaves the same for later ones. */
  String findAndLeave() throws IOException;

  class SystemProperty implements Leftovers {
    @Override
    public String findAndLeave() {
      return "property " + System.setProperty("differential.left", "behind");
    }
  }

  class DefaultLocale implements Leftovers {
    @Override
    public String findAndLeave() {
      String found = String.format("locale %.1f", 1.5);
      Locale.setDefault(Locale.GERMANY);
      return found;
    }
  }

  class DefaultTimeZone implements Leftovers {
    @Override
    public String findAndLeave() {
      String found = "zone " + TimeZone.getDefault().getID();
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      return found;
    }
  }

  class TemporaryFile implements Leftovers {
    @Override
    public String findAndLeave() throws IOException {
      return "new file " + new File(System.getProperty("java.io.tmpdir"), "left").createNewFile();
    }
  }
}
