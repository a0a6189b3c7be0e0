package hlab.submit;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HAUtilClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * The cluster's side of one `hlab run` (hadoop_lab/submit/cluster_engine.py). Requests and replies
 * are lines of JSON. When standard input ends, for whatever reason, it kills the running
 * application and deletes its scratch folder.
 */
public final class Submit extends Configured implements Tool {
  private static final String END = "";

  private final Gson gson = new Gson();
  private final CountDownLatch hungUp = new CountDownLatch(1);
  private PrintStream out;

  public static void main(String[] args) throws Exception {
    System.exit(ToolRunner.run(new Submit(), args));
  }

  @Override
  public int run(String[] args) throws Exception {
    out = System.out;
    BlockingQueue<String> requests = listen();
    JobConf conf = new JobConf(getConf());
    // A job that has succeeded must not fail because the NameNode is being restarted. With two
    // NameNodes, the same policy would keep the client and its job from trying the other.
    if (!HAUtilClient.isLogicalUri(conf, FileSystem.getDefaultUri(conf))) {
      conf.setBoolean("dfs.client.retry.policy.enabled", true);
      conf.set("dfs.client.retry.policy.spec", "250,240");
    }
    try (Storage storage = new Storage(conf, hungUp);
        Steps steps = new Steps(conf, storage, hungUp, this::reply)) {
      for (String line = requests.take(); !line.equals(END); line = requests.take()) {
        try {
          reply("result", answer(new JsonParser().parse(line).getAsJsonObject(), storage, steps));
        } catch (Exception | LinkageError fault) {
          reply("error", fault.getMessage() == null ? fault.toString() : fault.getMessage());
        }
      }
    }
    return 0;
  }

  private Object answer(JsonObject request, Storage storage, Steps steps) throws Exception {
    String verb = request.get("verb").getAsString();
    if (verb.equals("run")) {
      return steps.run(gson.fromJson(request, Steps.Request.class));
    }
    String[] words = gson.fromJson(request.get("words"), String[].class);
    switch (verb) {
      case "find":
        return storage.find(words[0], Boolean.parseBoolean(words[1]));
      case "locate":
        return storage.locate(words[0]);
      case "scratch":
        storage.makeScratch(words[0]);
        return true;
      case "abandon":
        steps.kill(words[0]);
        storage.deleteScratch(words[1]);
        return true;
      case "put":
        storage.put(words);
        return true;
      case "get":
        storage.get(words[0], words[1]);
        return true;
      case "delete":
        storage.delete(words[0]);
        return true;
      case "keep":
        storage.keepScratch();
        return true;
      case "publish":
        return storage.publish(words[0], words[1], Boolean.parseBoolean(words[2]));
      default:
        throw new IOException("unknown request " + verb);
    }
  }

  private BlockingQueue<String> listen() {
    BlockingQueue<String> requests = new LinkedBlockingQueue<>();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    Thread listener = new Thread(() -> {
      try {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
          requests.add(line);
        }
      } catch (IOException broken) {
        // The same as its end.
      }
      hungUp.countDown();
      requests.add(END);
    }, "submit requests");
    listener.setDaemon(true);
    listener.start();
    return requests;
  }

  private void reply(String kind, Object content) {
    String json = gson.toJson(Collections.singletonMap(kind, content)) + "\n";
    byte[] line = json.getBytes(StandardCharsets.UTF_8);
    out.write(line, 0, line.length);
    out.flush();
  }
}
