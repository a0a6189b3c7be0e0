import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.MapWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.lib.join.TupleWritable;

/** How a number crosses the shuffle. The last three find the job's own class by its name. */
public interface Values {
  Writable wrap(long number) throws IOException;

  long unwrap(Writable value);

  default Class<?> type() throws IOException {
    return wrap(0).getClass();
  }

  class Plain implements Values {
    @Override
    public Writable wrap(long number) {
      return new LongWritable(number);
    }

    @Override
    public long unwrap(Writable value) {
      return ((LongWritable) value).get();
    }
  }

  class Own implements Values {
    @Override
    public Writable wrap(long number) throws IOException {
      Amount amount = new Amount();
      amount.number = number;
      return amount;
    }

    @Override
    public long unwrap(Writable value) {
      return ((Amount) value).number;
    }
  }

  class InMap extends Own {
    @Override
    public Writable wrap(long number) throws IOException {
      MapWritable map = new MapWritable();
      map.put(NullWritable.get(), super.wrap(number));
      return map;
    }

    @Override
    public long unwrap(Writable value) {
      return super.unwrap(((MapWritable) value).get(NullWritable.get()));
    }
  }

  class InObject extends Own {
    @Override
    public Writable wrap(long number) throws IOException {
      return new ObjectWritable(super.wrap(number));
    }

    @Override
    public long unwrap(Writable value) {
      return super.unwrap((Writable) ((ObjectWritable) value).get());
    }
  }

  class InTuple extends Own {
    @Override
    public Class<?> type() {
      return TupleWritable.class; // under hadoop jar, a tuple cannot find the job's classes
    }

    /** Outside Hadoop's join classes, only reading can fill a tuple. */
    @Override
    public Writable wrap(long number) throws IOException {
      DataOutputBuffer out = new DataOutputBuffer();
      WritableUtils.writeVInt(out, 1); // its size
      WritableUtils.writeVLong(out, 1); // a bit for each place that is filled
      Text.writeString(out, Amount.class.getName());
      super.wrap(number).write(out);
      DataInputBuffer in = new DataInputBuffer();
      in.reset(out.getData(), out.getLength());
      TupleWritable tuple = new TupleWritable();
      tuple.readFields(in);
      return tuple;
    }

    @Override
    public long unwrap(Writable value) {
      return super.unwrap(((TupleWritable) value).get(0));
    }
  }

  class Amount implements Writable {
    long number;

    @Override
    public void write(DataOutput out) throws IOException {
      out.writeLong(number);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      number = in.readLong();
    }
  }
}
