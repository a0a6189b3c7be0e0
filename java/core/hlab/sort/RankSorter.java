package hlab.sort;

import hlab.jvm.Private;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapred.MapTask.MapOutputBuffer;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.IndexedSorter;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.QuickSort;

/**
 * Sorts a map's output when keys repeat. It ranks the distinct keys, and has Hadoop's QuickSort
 * sort the ranks. Every comparison comes out as it would on the keys, so even the values of one key
 * end in Hadoop's order.
 */
public final class RankSorter implements IndexedSorter {
  /** For these, two keys are equal exactly when their bytes are. */
  private static final List<Class<?>> COMPARATORS =
      Arrays.asList(
          Text.Comparator.class,
          BytesWritable.Comparator.class,
          IntWritable.Comparator.class,
          LongWritable.Comparator.class);

  private static final int FEWEST_RECORDS = 1 << 10;
  private static final int SLOT_BITS = 19;
  private static final int SLOTS = 1 << SLOT_BITS;
  private static final int MOST_PROBES = 64;
  // A record's entry in MapOutputBuffer.kvmeta.
  private static final int VALUE_START = 0;
  private static final int KEY_START = 1;
  private static final int PARTITION = 2;
  private static final int FIELDS = 4;

  @Override
  public void sort(IndexedSortable records, int from, int to) {
    sort(records, from, to, null);
  }

  @Override
  public void sort(IndexedSortable records, int from, int to, Progressable progress) {
    if (!isHandled(records, to - from) || !new Spill(records, from, to).sort(progress)) {
      new QuickSort().sort(records, from, to, progress);
    }
  }

  private static boolean isHandled(IndexedSortable records, int count) {
    Runtime jvm = Runtime.getRuntime();
    long freeBytes = jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
    return records.getClass() == MapOutputBuffer.class
        && count >= FEWEST_RECORDS
        && freeBytes > 2L * Long.BYTES * (count + SLOTS)
        && COMPARATORS.contains(
            Private.get(MapOutputBuffer.class, records, "comparator").getClass());
  }

  /** Each entry has a record's place in its low half, and first its key's number in the high. */
  private static final class Spill implements IndexedSortable {
    private final IndexedSortable records;
    private final int from;
    private final long[] entries;
    private final byte[] bytes;
    private final IntBuffer meta;
    private final int capacity;

    Spill(IndexedSortable records, int from, int to) {
      this.records = records;
      this.from = from;
      entries = new long[to - from];
      bytes = Private.get(MapOutputBuffer.class, records, "kvbuffer");
      meta = Private.get(MapOutputBuffer.class, records, "kvmeta");
      capacity = meta.capacity() / FIELDS;
    }

    /** Leaves the records as they were if too few keys repeat. */
    boolean sort(Progressable progress) {
      Integer[] firsts = numberKeys();
      if (firsts == null) {
        return false;
      }
      Integer[] byKey = new Integer[firsts.length];
      Arrays.setAll(byKey, number -> number);
      Arrays.sort(byKey, (a, b) -> records.compare(firsts[a], firsts[b]));
      long[] ranks = new long[firsts.length];
      for (int rank = 0; rank < byKey.length; rank++) {
        ranks[byKey[rank]] = rank;
      }
      for (int i = 0; i < entries.length; i++) {
        entries[i] = ranks[(int) (entries[i] >> 32)] << 32 | (int) entries[i];
      }
      new QuickSort().sort(this, from, from + entries.length, progress);
      for (int field = 0; field < FIELDS; field++) {
        rearrange(field);
      }
      return true;
    }

    /** Returns the place of each key's first record, or null. */
    private Integer[] numberKeys() {
      int most = Math.min(SLOTS / 2, entries.length / 3);
      int[] slots = new int[SLOTS]; // a key's number, plus one
      int[] keys = new int[3 * most]; // each one's partition, start and length
      Integer[] firsts = new Integer[most];
      int count = 0;
      for (int i = 0; i < entries.length; i++) {
        int place = place(i);
        int partition = meta.get(place * FIELDS + PARTITION);
        int start = meta.get(place * FIELDS + KEY_START);
        int length = meta.get(place * FIELDS + VALUE_START) - start;
        if (length < 0) {
          return null; // the key ends with the buffer
        }
        int hash = WritableComparator.hashBytes(bytes, start, length) + partition;
        int slot = hash * 0x9E3779B9 >>> 32 - SLOT_BITS;
        for (int probes = 0; slots[slot] != 0; slot = (slot + 1) % SLOTS) {
          int known = 3 * (slots[slot] - 1);
          if (keys[known] == partition
              && keys[known + 2] == length
              && isSame(keys[known + 1], start, length)) {
            break;
          } else if (++probes > MOST_PROBES) {
            return null;
          }
        }
        if (slots[slot] == 0) {
          if (count == most) {
            return null;
          }
          keys[3 * count] = partition;
          keys[3 * count + 1] = start;
          keys[3 * count + 2] = length;
          firsts[count] = place;
          slots[slot] = ++count;
        }
        entries[i] = (long) (slots[slot] - 1) << 32 | place;
      }
      return Arrays.copyOf(firsts, count);
    }

    private boolean isSame(int one, int other, int length) {
      for (int i = 0; i < length; i++) {
        if (bytes[one + i] != bytes[other + i]) {
          return false;
        }
      }
      return true;
    }

    /** One field at a time, through the entries' high halves, so that no copy is needed. */
    private void rearrange(int field) {
      for (int i = 0; i < entries.length; i++) {
        int place = (int) entries[i];
        entries[i] = (long) meta.get(place * FIELDS + field) << 32 | place;
      }
      for (int i = 0; i < entries.length; i++) {
        meta.put(place(i) * FIELDS + field, (int) (entries[i] >> 32));
      }
    }

    /** The buffer is a ring. */
    private int place(int i) {
      return from + i < capacity ? from + i : from + i - capacity;
    }

    @Override
    public int compare(int i, int j) {
      return (int) (entries[i - from] >> 32) - (int) (entries[j - from] >> 32);
    }

    @Override
    public void swap(int i, int j) {
      long entry = entries[i - from];
      entries[i - from] = entries[j - from];
      entries[j - from] = entry;
    }
  }
}
