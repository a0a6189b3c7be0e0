"""Where stock Pydoop succeeds with a wrong answer."""

import gzip
from collections import Counter

import pytest

from hadoop_lab.local.testing import JobFailed
from tests.jobkit import FIELDS, LINES, SUM, WORDS, here_and_on_cluster, write_job

LITERALS = """
class Mapper(api.Mapper):
    def map(self, context):
        context.emit(eval(context.value), 1)
"""
COMBINER = "class Combiner(Reducer): pass"
NO_CACHE = {"mapreduce.task.io.sort.mb": 1}


def test_keys_arrive_in_natural_order_with_or_without_a_combiner(run_job, tmp_path):
    keys = ["None", "-5", "-2.5", "2", "10", "256", "'aa'", "'apple pie'", "'b'", "('a', 2)"]
    keys += ["('a', 10)", "[1]"]
    show = SUM.replace("emit(context.key", "emit(repr(context.key)")
    for more in ("", SUM.replace("Reducer(", "Combiner(")):
        result = run_job(write_job(tmp_path, LITERALS, show, more), keys[::-1], keys)
        assert result.records == [(key, "2") for key in keys]


@pytest.mark.parametrize("choice", ["", "hash(key)", "hash(key.value)", "zlib.crc32(key)"])
def test_equal_keys_meet_in_one_call(run_job, tmp_path, choice):
    partitioner = f"""
    import zlib
    class Partitioner(api.Partitioner):
        def partition(self, key, reducers):
            return {choice} % reducers
    """
    job = write_job(tmp_path, LITERALS, SUM, partitioner if choice else "")
    one = ["1", "('foo',) * 2", "frozenset([0, 8])", "'w'"]
    two = ["1.0", "('foo', 'fo' + chr(111))", "frozenset([8, 0])", "'w'"]
    result = run_job(job, one, two, ["True"], reducers=5)
    assert sorted(record[-1] for record in result.records) == ["2", "2", "2", "3"]


def test_hash_agrees_between_processes_even_with_none(run_job, tmp_path):
    job = write_job(
        tmp_path, LINES.replace("context.key,", "hash((None, frozenset(['a', None]))),")
    )
    assert run_job(job, "a").lines == run_job(job, "a").lines


@pytest.mark.parametrize("combiner", ["", "Combiner"])
def test_a_value_changed_after_emit_stays_as_emitted(run_job, tmp_path, combiner):
    code = """
    class Mapper(api.Mapper):
        reused = [0]
        def map(self, context):
            self.reused[0] = int(context.value)
            context.emit("sum", (self.reused,))

    class Reducer(api.Reducer):
        def reduce(self, context):
            context.emit(context.key, ([sum(value[0][0] for value in context.values)],))
    """
    job = write_job(tmp_path, code, COMBINER if combiner else "")
    assert run_job(job, ["1", "2", "4"]).lines == ["sum\t([7],)"]


def test_combining_inside_map_leaves_the_mappers_key_alone(run_job, tmp_path):
    mapper = """
    class Mapper(api.Mapper):
        def map(self, context):
            emit = context.emit
            for n in range(20_000):
                emit(n % 10_000, 1)
                assert (context.key, context.value) == (0, "line")
        def close(self):
            self.context.emit(0, 100)
    """
    result = run_job(write_job(tmp_path, mapper, SUM, COMBINER), ["line"], properties=NO_CACHE)
    assert result.records == [("0", "102")] + [(str(n), "2") for n in range(1, 10_000)]
    assert result.count("COMBINE_OUTPUT_RECORDS") > 10_000  # so it did spill


def test_output_is_one_record_a_line_without_reprs(run_job, tmp_path):
    mapper = r"""
    class Mapper(api.Mapper):
        def map(self, context):
            context.emit(b"ab", None)
            context.emit(None, 1.5)
            context.emit(("a\tb", 1), (None, "c"))
            context.emit("two\nlines", "own\ttab")
            context.emit("\ud83d", "")
    """
    job = write_job(tmp_path, mapper)
    assert run_job(job, ["x"]).lines[2] == r"('a\tb', 1)" + "\t(None, 'c')"
    result = run_job(job, ["x"], properties=FIELDS)
    expected = b"ab\n1.5\na\\tb\t1\t\tc\ntwo\\nlines\town\ttab\n\xed\xa0\xbd\t\n"
    assert result.parts == {"part-m-00000": expected}
    assert result.counters["hadoop-lab"]["Records with line breaks escaped"] == 1


def test_values_stream_and_can_be_read_once(run_job, tmp_path):
    def reducing(expression):
        reducer = SUM.replace("sum(context.values)", expression)
        return run_job(
            write_job(tmp_path, "from itertools import islice", WORDS, reducer), "a a a b"
        )

    in_slices = "[len(s) for s in iter(lambda v=iter(context.values): list(islice(v, 2)), [])]"
    assert reducing(in_slices).lines == ["a\t[2, 1]", "b\t[1]"]
    assert reducing("next(context.values) + 10 * sum(context.values)").lines == ["a\t21", "b\t1"]
    assert reducing("0").count("REDUCE_INPUT_RECORDS") == 4
    for second in ("len(list(context.values))", "list(islice(context.values, 3))"):
        with pytest.raises(JobFailed, match="can be read only once"):
            reducing(f"(sum(context.values), {second})")


@pytest.mark.parametrize(
    ("parts", "on_cluster"),
    [
        ([WORDS.replace("context.emit(word, 1)", "yield word, 1"), SUM], True),
        ([WORDS.replace("context.emit(word, 1)", "yield word, 1")], False),
        ([WORDS.replace("def map", "async def map"), SUM], False),
        ([WORDS.replace("context.emit(word, 1)", "return word, 1"), SUM], False),
        ([WORDS.replace("context.emit(word, 1)", "return [(word, 1)]")], False),
        ([WORDS.replace("context.emit(word, 1)", "return ((w, 1) for w in word)")], False),
        ([WORDS, SUM.replace("context.emit", "yield ")], False),
        ([WORDS, SUM.replace("context.emit", "return ")], False),
        (
            [WORDS, SUM, SUM.replace("Reducer(", "Combiner(").replace("context.emit", "yield")],
            False,
        ),
        ([WORDS + "    def close(self):\n        yield 'a', 1"], False),
    ],
)
def test_records_that_are_yielded_or_returned_are_not_lost(run_job, tmp_path, parts, on_cluster):
    with pytest.raises(JobFailed, match=r"Call context.emit\(key, value\)"):
        run_job(write_job(tmp_path, *parts), "a b", on_cluster=on_cluster)


def test_a_method_that_emits_may_return_anything(run_job, tmp_path):
    mapper = WORDS.replace("context.emit(word, 1)", "return [context.emit(word, 1), None]")
    assert run_job(write_job(tmp_path, mapper, SUM), "a").lines == ["a\t1"]


def test_a_job_without_a_reducer_is_map_only_unless_asked(run_job, tmp_path):
    job = write_job(tmp_path, WORDS)
    assert run_job(job, "b a").parts == {"part-m-00000": b"b\t1\na\t1\n"}
    assert run_job(job, "b a", reducers=1).parts == {"part-r-00000": b"a\t1\nb\t1\n"}


def test_asking_for_a_counter_again_gives_the_same_one(run_job, tmp_path):
    mapper = """
    class Mapper(api.Mapper):
        def map(self, context):
            context.increment_counter(context.get_counter("seen", context.value), 2)
    """
    job = write_job(tmp_path, mapper)
    assert run_job(job, ["a"] * 500).counters["seen"] == {"a": 1000}
    with pytest.raises(JobFailed, match="can have 100 counters"):
        run_job(job, list(map(str, range(101))))


def test_without_private_encoding_reducers_get_bytes_in_hadoops_partitions(run_job, tmp_path):
    reducer = SUM.replace("sum(context.values)", "repr([context.key, *context.values])")
    job = write_job(tmp_path, WORDS, reducer, arguments="private_encoding=False")
    words = ["10 9 9 é zebra apple"]
    local, real = (run_job(job, words, reducers=3, on_cluster=it) for it in (False, True))
    assert local.parts == real.parts
    assert "9\t[b'9', b'1', b'1']" in real.lines


@here_and_on_cluster
def test_many_odd_files_share_tasks_but_not_mappers(run_job, tmp_path, on_cluster):
    mapper = """
    class Mapper(api.Mapper):
        def __init__(self, context):
            super().__init__(context)
            self.name, self.lines = context.input_split.filename.split("input-1/")[1], []
        def map(self, context):
            self.lines.append(context.value)
        def close(self):
            self.context.emit(self.name, (1, *self.lines))
    """
    files = {f"{n:02}.txt": [f"line {n}"] for n in range(17)}
    odd = {"a b/é [1],:.txt": "\ufeffx\r\ny", "empty": "", "z.gz": gzip.compress(b"caf\xe9\n")}
    hidden = {"_notes": "no", ".secret": "no", "_SUCCESS": ""}
    job = write_job(tmp_path, mapper)
    result = run_job(job, files | odd | hidden, properties=FIELDS, on_cluster=on_cluster)
    assert sorted(result.lines) == [
        *(f"{n:02}.txt\t1\tline {n}" for n in range(17)),
        *("a b/é [1],:.txt\t1\tx\ty", "empty\t1", "z.gz\t1\tcaf\udce9"),
    ]
    assert "/_notes" in result.console and "/.secret" in result.console
    assert "_SUCCESS" not in result.console


def test_bytes_that_are_not_utf8_pass_through_in_hadoops_order(run_job, shared_data):
    book = shared_data / "gutenberg" / "5000-8.txt"
    words = book.read_text("utf-8", "surrogateescape").split()
    counts = Counter(word.encode("utf-8", "surrogateescape") for word in words)
    expected = b"".join(b"%s\t%d\n" % pair for pair in sorted(counts.items()))
    assert run_job("wordcount", book).parts["part-r-00000"] == expected


def test_raw_input(run_job, tmp_path):
    mapper = LINES.replace("context.key, context.value", "context.key.hex(), repr(context.value)")
    job = write_job(tmp_path, mapper, arguments="raw_keys=True, raw_values=True")
    assert run_job(job, b"\xff\nb").lines == [f"{0:016}\tb'\\xff'", f"{2:016}\tb'b'"]
