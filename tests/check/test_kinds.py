"""Streaming, mrjob and Java submissions, under the same variations as Pydoop's."""

import importlib.util
import shutil

import pytest

from hadoop_lab import assets
from tests.check.conftest import read_table
from tests.check.test_submissions import hand_in
from tests.jobkit import SUM, WORDS, write_job

slow = pytest.mark.slow
WEATHER = {"in": b"oslo 0\noslo 3\r\noslo 9\nrome 20", "expected": b"oslo\t4.0\nrome\t20.0\n"}
MAPPER = b"import sys\nfor line in sys.stdin:\n    print(*line.split(), sep='\\t')\n"
MEAN = b"""import sys, itertools
for city, rows in itertools.groupby(map(str.split, sys.stdin), lambda row: row[0]):
    values = [float(row[1]) for row in rows]
    print(city, sum(values) / len(values), sep="\\t")
"""
# As in many tutorials, it prints its last key even if it had none.
AWK = b"""#!/bin/sh\r
awk '$1 != key && n { printf "%s\\t%.1f\\n", key, sum / n; sum = n = 0 }
     { key = $1; sum += $2; n++ }
     END { printf "%s\\t%.1f\\n", key, n ? sum / n : 0 }'
"""
MRJOB = b"""from mrjob.job import MRJob
from mrjob.step import MRStep
class Mean(MRJob):
    def mapper(self, _, line):
        city, degrees = line.split()
        yield city, float(degrees)
    def reducer(self, city, values):
        values = list(values)
        yield city, sum(values) / len(values)
    # more
if __name__ == "__main__":
    Mean.run()
"""
JAVA = b"""package lab;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
public class Mean {
  public static class Read extends Mapper<Object, Text, Text, DoubleWritable> {
    protected void map(Object at, Text line, Context to)
        throws java.io.IOException, InterruptedException {
      String[] fields = line.toString().split(" ");
      to.write(new Text(fields[0]), new DoubleWritable(Double.parseDouble(fields[1])));
    }
  }
  public static class Divide extends Reducer<Text, DoubleWritable, Text, DoubleWritable> {
    protected void reduce(Text city, Iterable<DoubleWritable> values, Context to)
        throws java.io.IOException, InterruptedException {
      double sum = 0, count = 0;
      for (DoubleWritable value : values) { sum += value.get(); count++; }
      to.write(city, new DoubleWritable(sum / count));
    }
  }
  public static void main(String[] paths) throws Exception {
    Job job = Job.getInstance();
    job.setMapperClass(Read.class);
    job.setReducerClass(Divide.class); // more
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(DoubleWritable.class);
    org.apache.hadoop.mapreduce.lib.input.FileInputFormat.addInputPath(job, new Path(paths[0]));
    org.apache.hadoop.mapreduce.lib.output.FileOutputFormat.setOutputPath(job, new Path(paths[1]));
    job.waitForCompletion(false);
  }
}
"""
TWICE = "With the combiner twice: oslo: expected 4.0, got 3.0."


def grade(lab, folder, files, *options, named="class"):
    hand_in(hand_in(folder, WEATHER) / "class", files)
    ended = lab.hlab(
        "check", named, *options, "in", "--expect", "expected", cwd=folder, check=False
    )
    assert ended.stdout, ended.stderr
    return {name: (row["result"], row["detail"]) for name, row in read_table(ended.stdout).items()}


@pytest.mark.parametrize(
    "options",
    [(), pytest.param(("-D", "stream.num.map.output.key.fields=1"), marks=slow)],
    ids=["simulated", "in Hadoop"],
)
def test_streaming_gives_what_hadoop_does(installed, tmp_path, options):
    first = MEAN.replace(b"sum(values) / len(values)", b"values[0] or 4.0")
    files = {
        **{"awk_mapper.py": MAPPER, "awk_reducer.sh": AWK},
        **{"twice/mapper.py": MAPPER, "twice/combiner.py": MEAN, "twice/reducer.py": MEAN},
        **{"crash/mapper.py": MAPPER, "crash/reducer.py": MEAN.replace(b"row[1]", b"row[2]")},
        **{"first/mapper.py": MAPPER, "first/reducer.py": first},
    }
    rows = grade(installed, tmp_path, files, *options)
    assert rows["awk_mapper.py + awk_reducer.sh"] == ("pass", "")
    assert rows["twice"][1].startswith(TWICE)
    assert rows["crash"][0] == "failed" and "IndexError" in rows["crash"][1]
    assert rows["first"][0] == "wrong"
    assert options or "no fixed order" in rows["first"][1]  # Hadoop's own order is any


def test_a_mapper_and_its_reducer_are_one_submission(installed, tmp_path):
    files = {"mapper.py": b"import fields\n" + MAPPER, "reducer.py": MEAN, "fields.py": b""}
    assert grade(installed, tmp_path, files) == {"class": ("pass", "")}
    assert grade(installed, tmp_path, {}, named="class/mapper.py") == {"mapper.py": ("pass", "")}


@slow
def test_mrjob(changeable, tmp_path):
    assert "No module named 'mrjob'" in grade(changeable, tmp_path, {"a.py": MRJOB})["a.py"][1]
    for name in ("mrjob", "yaml"):
        (source,) = importlib.util.find_spec(name).submodule_search_locations
        shutil.copytree(source, changeable.packages / name)
    steps = b"def steps(self): return [MRStep(mapper=self.mapper), MRStep(reducer=self.reducer)]"
    ordered = MRJOB.replace(b"# more", b"SORT_VALUES = True")
    files = {
        "steps.py": MRJOB.replace(b"# more", steps),
        "twice.py": MRJOB.replace(b"# more", b"def combiner(s, k, v): return s.reducer(k, v)"),
        "sorted.py": ordered.replace(b"sum(values) / len(values)", b"values[0] or 4.0"),
        "unstarted.py": MRJOB.partition(b"if __name__")[0],
    }
    rows = grade(changeable, tmp_path, files)
    assert rows["a.py"] == rows["steps.py"] == rows["sorted.py"] == ("pass", "")
    assert rows["twice.py"][1].startswith(TWICE)
    assert "never starts" in rows["unstarted.py"][1]


@slow
def test_java(installed, tmp_path):
    files = {
        "right/src/main/java/lab/Mean (1).java": JAVA,
        "twice.java": JAVA.replace(b"// more", b"job.setCombinerClass(Divide.class);"),
        "last.java": JAVA.replace(
            b"sum += value.get(); count++;", b"sum = value.get(); count = 1;"
        ).replace(b"sum / count", b"sum == 20 ? 20 : sum == 0 ? 4 : sum"),
        "crash.java": JAVA.replace(b"fields[1]", b"fields[2]"),
        "typo.java": JAVA.replace(b"count++;", b"cuont++;"),
    }
    rows = grade(installed, tmp_path, files)
    assert rows["right"] == ("pass", "")
    assert rows["twice.java"][1].startswith(TWICE)
    assert "no fixed order" in rows["last.java"][1]
    assert rows["crash.java"][0] == "failed" and "ArrayIndexOutOfBounds" in rows["crash.java"][1]
    assert "does not compile" in rows["typo.java"][1] and "Mean.java:17" in rows["typo.java"][1]


@slow
def test_a_jar_without_its_source(installed, tmp_path):
    shutil.copy(assets.JOBS / "java-wordcount" / "WordCount.java", tmp_path)
    build = "javac -cp $(hadoop classpath) WordCount.java && jar cf count.jar *.class"
    installed.run("bash", "-c", build, cwd=tmp_path)
    hand_in(tmp_path, {"in": b"a b a\n"})
    (tmp_path / "a.toml").write_text(
        'skip_variations = ["splits", "reducers", "order", "combiner"]\n'
        '[[case]]\ninput = "in"\nexpected_text = "a 2\\nb 1"\n'
        '[[requirement]]\ncounter = "COMBINE_INPUT_RECORDS"\nat_least = 3'
    )
    ended = installed.hlab("check", "count.jar", "--assignment", "a.toml", cwd=tmp_path)
    assert ended.stdout.endswith("2 of 2 points\n")


@slow
def test_a_pydoop_job_may_open_its_input_through_pydoop_hdfs(installed, tmp_path):
    reads = """
    from pydoop import hdfs
    class Mapper(api.Mapper):
        def map(self, context):
            if context.key == 0:
                for word in hdfs.load(context.input_split.filename, mode="rt").split():
                    context.emit(word, 1)
    """
    job = write_job(tmp_path, reads, SUM)
    (tmp_path / "a.toml").write_text(
        f'solution = "{write_job(tmp_path, WORDS, SUM)}"\n'
        'skip_variations = ["splits", "reducers", "order"]\n[[case]]\ninput_text = "a b\\na"'
    )
    ended = installed.hlab("check", job, "--assignment", "a.toml", cwd=tmp_path)
    assert ended.stdout.endswith("1 of 1 points\n")
