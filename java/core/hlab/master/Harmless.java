package hlab.master;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;

/** The list in harmless.txt. */
final class Harmless {
  private final Map<String, Boolean> verdicts = new HashMap<>();

  /** A later list's word replaces the same word of an earlier one. */
  Harmless(String... lists) throws IOException {
    for (String name : lists) {
      try (InputStream list = Harmless.class.getResourceAsStream(name)) {
        for (String line : IOUtils.readLines(list, StandardCharsets.UTF_8)) {
          if (!line.isEmpty() && !line.startsWith("#")) {
            Arrays.stream(line.split(" ")).forEach(this::add);
          }
        }
      }
    }
  }

  private void add(String word) {
    boolean isAllowed = !word.startsWith("-");
    String[] parts = word.substring(isAllowed ? 0 : 1).split("#");
    if (parts.length == 1) {
      verdicts.put(parts[0], isAllowed);
    } else {
      for (String member : parts[1].split(",")) {
        verdicts.put(parts[0] + "#" + member, isAllowed);
      }
    }
  }

  /** The member is empty for a use of the class as a whole. */
  boolean has(String type, String member) {
    List<String> forms = new ArrayList<>();
    forms.addAll(Arrays.asList(type + "#" + member, "#" + member, type, type.split("\\$", 2)[0]));
    int last = type.lastIndexOf('.');
    forms.add(type.substring(0, last + 1) + "*");
    for (int dot = last; dot > 0; dot = type.lastIndexOf('.', dot - 1)) {
      forms.add(type.substring(0, dot) + ".**");
    }
    for (String form : forms) {
      if (verdicts.containsKey(form)) {
        return verdicts.get(form);
      }
    }
    return type.startsWith("java.") && (type.endsWith("Exception") || type.endsWith("Error"));
  }
}
