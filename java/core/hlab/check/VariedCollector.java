package hlab.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.serializer.Deserializer;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.Task.CombinerRunner;
import org.apache.hadoop.util.Progress;

/** hlab check's variations: holds a map's output back, then gives it to Hadoop's own buffer. */
public class VariedCollector<K, V> implements MapOutputCollector<K, V> {
  private final MapOutputCollector<K, V> buffer = new MapTask.MapOutputBuffer<>();
  private final Map<Integer, List<byte[][]>> partitions = new TreeMap<>(); // a key and a value
  private JobConf job;
  private SerializationFactory serializations;
  private CombinerRunner<K, V> earlyCombiner;

  @Override
  public void init(Context context) throws IOException, ClassNotFoundException {
    job = context.getJobConf();
    serializations = new SerializationFactory(job);
    int combines = job.getInt("hlab.check.combines", 1);
    if (combines == 0) {
      job.unset("mapreduce.job.combine.class");
      job.unset("mapred.combiner.class");
    } else if (combines > 1) {
      Counters.Counter uncounted = new Counters().findCounter("hlab", "early");
      earlyCombiner =
          CombinerRunner.create(
              job, context.getMapTask().getTaskID(), uncounted, context.getReporter(),
              null);
    }
    buffer.init(context);
  }

  @Override
  public void collect(K key, V value, int partition) throws IOException {
    byte[][] record = {toBytes(key), toBytes(value)};
    partitions.computeIfAbsent(partition, absent -> new ArrayList<>()).add(record);
  }

  @Override
  public void flush() throws IOException, InterruptedException, ClassNotFoundException {
    String order = job.get("hlab.check.value-order", "");
    for (int partition : partitions.keySet()) {
      List<byte[][]> records = partitions.get(partition);
      if (order.equals("reversed")) {
        Collections.reverse(records);
      } else if (order.equals("shuffled")) {
        Collections.shuffle(records, new Random(1));
      }
      if (earlyCombiner != null) {
        combineInTwoParts(records, partition);
        continue;
      }
      for (byte[][] record : records) {
        K key = fromBytes(job.getMapOutputKeyClass(), record[0]);
        buffer.collect(key, fromBytes(job.getMapOutputValueClass(), record[1]), partition);
      }
    }
    buffer.flush();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    buffer.close();
  }

  /** A third of each key's values, and then the rest. The buffer combines the results again. */
  private void combineInTwoParts(List<byte[][]> records, int partition)
      throws IOException, InterruptedException, ClassNotFoundException {
    RawComparator<?> keys = job.getOutputKeyComparator();
    Comparator<byte[]> byKey = (a, b) -> keys.compare(a, 0, a.length, b, 0, b.length);
    Map<byte[], List<byte[][]>> groups = new TreeMap<>(byKey);
    records.forEach(it -> groups.computeIfAbsent(it[0], absent -> new ArrayList<>()).add(it));
    List<byte[][]> first = new ArrayList<>();
    List<byte[][]> rest = new ArrayList<>();
    for (List<byte[][]> group : groups.values()) {
      int cut = (group.size() + 2) / 3;
      first.addAll(group.subList(0, cut));
      rest.addAll(group.subList(cut, group.size()));
    }
    for (List<byte[][]> part : Arrays.asList(first, rest)) {
      if (!part.isEmpty()) {
        earlyCombiner.combine(new Records(part), (key, value) -> pass(key, value, partition));
      }
    }
  }

  private void pass(K key, V value, int partition) throws IOException {
    try {
      buffer.collect(key, value, partition);
    } catch (InterruptedException fault) {
      throw new IOException(fault);
    }
  }

  @SuppressWarnings("unchecked")
  private <T> byte[] toBytes(T object) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer();
    Serializer<T> serializer = serializations.getSerializer((Class<T>) object.getClass());
    serializer.open(out);
    serializer.serialize(object);
    return Arrays.copyOf(out.getData(), out.getLength());
  }

  @SuppressWarnings("unchecked")
  private <T> T fromBytes(Class<?> type, byte[] bytes) throws IOException {
    Deserializer<T> deserializer = serializations.getDeserializer((Class<T>) type);
    deserializer.open(reading(bytes));
    return deserializer.deserialize(null);
  }

  private static DataInputBuffer reading(byte[] bytes) {
    DataInputBuffer in = new DataInputBuffer();
    in.reset(bytes, bytes.length);
    return in;
  }

  private static class Records implements RawKeyValueIterator {
    private final Iterator<byte[][]> unread;
    private byte[][] record;

    Records(List<byte[][]> records) {
      unread = records.iterator();
    }

    @Override
    public boolean next() {
      record = unread.hasNext() ? unread.next() : null;
      return record != null;
    }

    @Override
    public DataInputBuffer getKey() {
      return reading(record[0]);
    }

    @Override
    public DataInputBuffer getValue() {
      return reading(record[1]);
    }

    @Override
    public Progress getProgress() {
      return new Progress();
    }

    @Override
    public void close() {}
  }
}
