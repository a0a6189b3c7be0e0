"""Attempts inside the application master behave as in containers, or else they get containers."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from hadoop_lab.cluster.base.waiting import wait_until
from tests.java.test_master import IN_CONTAINERS, STOCK, lines_of
from tests.support import examples_jar

SOURCES = Path(__file__).with_name("probe") / "sharing"
WORDS = ["a", "bb", "c"]  # a file, and so a map, for each
ALL_TRUE = [f"{word}\ttrue" for word in WORDS]
EVERY_WAY = pytest.mark.parametrize(
    "settings",
    [[], [IN_CONTAINERS], pytest.param(STOCK, marks=pytest.mark.slow)],
    ids=["uber", "waiting", "stock"],
)


def compile_java(lab, sources, build):
    class_path = lab.run("hadoop", "classpath").stdout.strip()
    lab.run("javac", "-J-XX:TieredStopAtLevel=1", "-cp", class_path, "-d", build, *sources)
    return class_path


@dataclass
class Ended:
    lab: object
    said: str
    parts: list

    def counter(self, name):
        found = re.search(rf"\t{name}=(\d+)", self.said)
        return int(found[1]) if found else 0

    @property
    def shared(self):
        """How many attempts ran inside the master."""
        return self.counter("TOTAL_LAUNCHED_UBERTASKS")

    def has_logged(self, text):
        application = re.search(r"application_\d+_\d+", self.said)[0]
        command = ["yarn", "logs", "-applicationId", application]
        return wait_until(lambda: text in self.lab.run(*command, check=False).stdout, seconds=60)


class Jobs:
    def __init__(self, lab, build):
        self.lab, self.jar, self.input = lab, build / "jobs.jar", lab.new_folder()
        compile_java(lab, [SOURCES / "Course.java", SOURCES / "Unruly.java"], build)
        lab.run("jar", "cf", self.jar, *(it.name for it in build.iterdir()), cwd=build)
        for word in WORDS:
            lab.hdfs.write(f"{self.input}/{word}", f"{word}\n")

    def java(self, main, *words, settings=()):
        output = f"{self.lab.new_folder()}/out"
        options = [f"-D{it}" for it in settings]
        return self.run(
            output, "hadoop", "jar", self.jar, main, *options, *words, self.input, output
        )

    def streaming(self, folder, script, *words, settings=()):
        (folder / "map.sh").write_text(script)
        (folder / "side.txt").write_text("cargo\n")
        output = f"{self.lab.new_folder()}/out"
        options = [f"-D{it}" for it in (*settings, "mapreduce.job.maps=1")]
        options += ["-files", f"{folder}/map.sh,{folder}/side.txt", "-mapper", "bash map.sh"]
        paths = ["-input", self.input, "-output", output]
        return self.run(output, "mapred", "streaming", *options, *words, *paths)

    def run(self, output, *command):
        said = self.lab.run(*command, timeout=400).stderr
        return Ended(self.lab, said, self.lab.read_parts(output))


@pytest.fixture(scope="module")
def jobs(lab, tmp_path_factory):
    return Jobs(lab, tmp_path_factory.mktemp("sharing"))


@EVERY_WAY
def test_a_course_job_shares_the_master_and_cannot_tell(jobs, settings):
    small_buffer = "mapreduce.task.io.sort.mb=4"
    ended = jobs.java("org.apache.hadoop.course.Course", settings=[*settings, small_buffer])
    seen = "tasks=1 setups=0 committer=null attempts=4 tmp=true"
    a, bb, c = (f"{word} {seen}\t{seen} own=3\n".encode() for word in WORDS)
    assert sorted(ended.parts) == [bb, c + a]
    assert ended.counter("LINES") == 3
    assert ended.shared == (0 if settings else 5)
    assert ended.has_logged("printed by REDUCE")


def test_a_job_that_sets_the_jvms_defaults_gets_containers(jobs):
    ended = jobs.java("Unruly", "SetsDefaults")
    assert lines_of(ended.parts) == ALL_TRUE
    assert "uber mode : false" in ended.said
    assert ended.has_logged("because Unruly$Defaults.call uses java.lang.System.setProperty")


@pytest.mark.slow
def test_tasks_do_not_wait_for_one_that_computes_for_long(jobs, tmp_path):
    ended = jobs.java("Unruly", "Computes", settings=[f"meeting={tmp_path}"])
    assert lines_of(ended.parts) == ALL_TRUE
    assert (ended.shared, ended.counter("Launched map tasks")) == (1, 3)
    assert ended.has_logged("is taking long")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mapper", "settings", "shared", "failed", "reason"),
    [
        ("Halts", [], 0, 1, "uses java.lang.Runtime.halt"),
        ("LoadsByName", [], 2, 0, "uses java.lang.System.setProperty"),
        ("FillsTheHeap", [], 1, 0, "ran out of memory"),
        (
            "Hangs",
            ["mapreduce.task.timeout=20000", "mapreduce.task.timeout.check-interval-ms=500"],
            1,
            1,
            "The remaining tasks get containers",
        ),
    ],
)
def test_an_attempt_never_takes_the_master_or_others_with_it(
    jobs, mapper, settings, shared, failed, reason
):
    ended = jobs.java("Unruly", mapper, settings=settings)
    assert lines_of(ended.parts) == ALL_TRUE
    assert (ended.shared, ended.counter("Failed map tasks")) == (shared, failed)
    assert ended.has_logged(reason)


@EVERY_WAY
def test_streaming_tasks_find_nothing_of_earlier_ones(jobs, tmp_path, settings):
    script = """
        read word
        for place in mark tmp/folder "$TMPDIR/mark"; do mkdir "$place" || word=seen; done
        echo "LongValueSum:$word$(cat side.txt)\t1"
    """
    ended = jobs.streaming(tmp_path, script, "-reducer", "aggregate", settings=settings)
    assert lines_of(ended.parts) == [f"{word}cargo\t1" for word in WORDS]
    assert ended.shared == (0 if settings else 4)


@EVERY_WAY
def test_a_streaming_tasks_processes_end_with_it(jobs, tmp_path, settings):
    script = f"""
        read word
        exec 9>{tmp_path}/lock
        flock --wait 100 9 && echo "$word\ttrue"
        sleep 300 >/dev/null 2>&1 &
    """
    ended = jobs.streaming(tmp_path, script, settings=settings)
    assert lines_of(ended.parts) == ALL_TRUE
    assert ended.shared == (0 if settings else 4)


@EVERY_WAY
def test_a_side_file_that_one_task_replaces_is_whole_for_the_next(jobs, tmp_path, settings):
    script = 'read word; echo "$word\t$(cat side.txt)"; rm side.txt; echo changed >side.txt'
    ended = jobs.streaming(tmp_path, script, settings=settings)
    assert lines_of(ended.parts) == [f"{word}\tcargo" for word in WORDS]
    assert ended.shared == (0 if settings else 1)


@pytest.mark.slow
@pytest.mark.parametrize("words", [["grep", "IN", "OUT", "b+"], ["pi", "2", "10"]], ids=" ".join)
def test_the_examples_share_the_master(jobs, words):
    output = f"{jobs.lab.new_folder()}/out"
    words = [{"IN": jobs.input, "OUT": output}.get(word, word) for word in words]
    said = jobs.lab.run("hadoop", "jar", examples_jar(jobs.lab), *words).stderr
    assert set(re.findall(r"uber mode : (\w+)", said)) == {"true"}


IMPORTS = ["java.io", "java.util", "org.apache.hadoop.conf", "org.apache.hadoop.io"]
# A class's body, and the end of the reason why it cannot share a JVM.
BODIES = {
    "void f() { System.exit(1); }": "System.exit",
    "void f() { g(); } private static void g() { System.exit(1); }": "System.exit",
    "static { Locale.setDefault(Locale.KOREA); }": "Locale.setDefault",
    "void f() { SimpleTimeZone.setDefault(null); }": "SimpleTimeZone.setDefault",
    'void f() { System.getProperties().put("a", "b"); }': "System.getProperties",
    "void f() { System.setOut(null); }": "System.setOut",
    "Runnable r = () -> Runtime.getRuntime().addShutdownHook(null);": "Runtime.addShutdownHook",
    "java.util.function.IntConsumer c = System::exit;": "System.exit",
    "Object o = new Thread() {};": "Thread.<init>",
    "Object o = new Timer();": "Timer.<init>",
    "Object o = new ArrayList<String>() {}.parallelStream();": "ArrayList.parallelStream",
    'void f() { System.loadLibrary("z"); }': "System.loadLibrary",
    "native void f();": "native method or a finalizer",
    "protected void finalize() {}": "native method or a finalizer",
    'void f() { new File("x").deleteOnExit(); }': "File.deleteOnExit",
    'void f() throws Exception { getClass().getMethod("f"); }': "Class.getMethod",
    'void f() { Configuration.addDefaultResource("x"); }': "Configuration.addDefaultResource",
    'void f() { WritableName.setName(Text.class, "x"); }': "WritableName.setName",
    "void f() { WritableComparator.define(Text.class, null); }": "WritableComparator.define",
    "void f() { WritableFactories.setFactory(Text.class, null); }": "WritableFactories.setFactory",
    "Object o = org.apache.commons.lang.SerializationUtils.clone(1);": "SerializationUtils.clone",
    "Object o = new ArrayWritable(ObjectWritable.class);": "ObjectWritable",
    'void f() { org.apache.hadoop.mapreduce.lib.map.RegexMapper.GROUP = ""; }': "RegexMapper.GROUP",
    "void f() throws Exception { org.apache.hadoop.fs.FileSystem.closeAll(); }": ".closeAll",
    "public static void main(String[] words) { System.exit(1); }": "null",
    "static Map<String, int[]> seen = new TreeMap<>(Comparator.comparing(String::length));": "null",
    'void f() throws IOException { new BufferedReader(new FileReader("x")).readLine(); }': "null",
    'void f(String s) { switch (s) { case "a": throw new IllegalStateException(s + 1); } }': "null",
    "void f() { org.apache.log4j.Logger.getLogger(getClass()).info(new Date()); }": "null",
}


def test_only_code_that_is_known_to_be_harmless_may_share(lab, tmp_path):
    cases = {f"Case{number}": body for number, body in enumerate(BODIES)}
    lines = [f"import {package}.*;" for package in IMPORTS]
    lines += [f"class {name} {{ {body} }}" for name, body in cases.items()]
    (tmp_path / "Cases.java").write_text("\n".join(lines))
    (tmp_path / "Inside.java").write_text("package org.apache.hadoop.mapred; class Inside {}")
    sources = [*tmp_path.glob("*.java"), SOURCES / "Verdicts.java"]
    class_path = compile_java(lab, sources, tmp_path)
    names = [*cases, "org.apache.hadoop.mapred.Inside"]
    command = ["java", "-cp", f"{class_path}:{tmp_path}", "hlab.master.Verdicts", *names]
    *verdicts, inside = lab.run(*command, cwd=tmp_path).stdout.splitlines()
    pairs = zip(BODIES.items(), verdicts, strict=True)
    assert {body: said for (body, end), said in pairs if not said.endswith(end)} == {}
    assert "in a package of the cluster's own jars" in inside
