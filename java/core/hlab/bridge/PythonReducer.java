package hlab.bridge;

import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.Reducer;

/** Gives Python its sorted input in batches. */
public final class PythonReducer extends Reducer<Text, Text, Writable, Writable> {
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    new PythonTask(context, false) {
      // A grouping comparator may join unequal keys; Python sees the first of them for all.
      private final Text groupKey = new Text();
      private Iterator<Text> values = Collections.emptyIterator();

      @Override
      void fill(Frame frame) throws IOException, InterruptedException {
        while (frame.size() < BATCH_BYTES) {
          if (!values.hasNext()) {
            if (!context.nextKey()) {
              return;
            }
            groupKey.set(context.getCurrentKey());
            values = context.getValues().iterator();
          }
          frame.add(groupKey).add(values.next());
        }
      }
    }.run();
  }
}
