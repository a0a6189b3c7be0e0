import datetime
import enum
import pickle
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hadoop_lab.task.compiled.packing import Buffer
from hadoop_lab.task.keys import CompactKeys, Keys
from hadoop_lab.task.ordering import Descending, ordered
from hadoop_lab.task.partitioning import canonical_pickle
from hadoop_lab.task.spec import MB, JobError
from tests.support import examples

seeded = settings(derandomize=True, max_examples=examples(300), deadline=None, database=None)
Point = namedtuple("Point", "x y")
Colour = enum.Enum("Colour", "RED GREEN")

numbers = st.one_of(
    st.integers(),
    st.integers(2**53 - 3, 2**53 + 3),
    st.integers(-(2**64) - 3, -(2**64) + 3),
    st.sampled_from([10**400, 10**400 + 1, -(10**400), 0.1, Fraction(1, 10), -0.0, True]),
    st.floats(allow_nan=False),
    st.fractions(),
    st.integers(-3, 3).map(lambda n: Fraction(1, 3) + Fraction(n, 10**30)),
)
texts = st.text("a\0\1é\uffff😀", max_size=4)
comparable = st.sampled_from(
    [
        numbers,
        texts,
        st.binary(max_size=3),
        st.dates(),
        st.datetimes(),
        st.tuples(texts, numbers),
        st.lists(st.lists(texts, max_size=2).map(tuple), max_size=3).map(tuple),
    ]
).flatmap(lambda kind: st.tuples(kind, kind))


def compare(a, b):
    return (a > b) - (a < b)


@seeded
@given(comparable, st.sampled_from([Keys(), CompactKeys()]))
def test_bytes_sort_and_group_as_python_does(pair, keys):
    a, b = pair
    first, second = keys.encode(a), keys.encode(b)
    assert compare(keys.identity(first), keys.identity(second)) == compare(a, b)
    assert a == b or compare(first, second) == compare(a, b)
    assert compare(ordered((Descending(a), 0)), ordered((Descending(b), 0))) == compare(b, a)
    assert repr(keys.decode(first)) == repr(a)


@pytest.mark.parametrize(
    "equals",
    [
        [1, 1.0, True, Decimal("1.00"), Fraction(1), numpy.int8(1), numpy.float32(1), numpy.True_],
        [0, -0.0, False],
        [0.5, Decimal("0.5"), Fraction(1, 2)],
        [Decimal("0.1"), Fraction(1, 10)],
        [2**70, float(2**70)],
        ["fox", numpy.str_("fox")],
        [("foo",) * 2, ("foo", "".join(["fo", "o"]))],
        [(1, 2), (1.0, 2), Point(True, 2)],
        [{"a": 1, "b": 2}, {"b": 2.0, "a": 1}],
        [frozenset([0, 8]), frozenset([8, 0]), {0.0, 8}],
        [datetime.datetime.fromisoformat(f"2020-01-01T{t}") for t in ("12:00Z", "13:00+01:00")],
    ],
    ids=repr,
)
def test_equal_keys_look_the_same_to_the_sort_and_to_a_partitioner(equals):
    keys = CompactKeys()
    assert len({keys.identity(keys.encode(key)) for key in equals}) == 1
    assert len({canonical_pickle(key) for key in equals}) == 1
    assert pickle.loads(canonical_pickle(equals[-1])) == equals[0]


def test_unequal_keys_of_mixed_types_stay_apart():
    mixed = [None, 0, "", b"", (), [], "1", 1, b"1", (1,), [1], (None,), Colour.RED, 0.1]
    mixed += [Decimal("0.1"), datetime.date(1, 1, 1), datetime.timedelta(1), frozenset(), {}]
    assert len(set(map(ordered, mixed))) == len(mixed)


@pytest.mark.parametrize(
    ("key", "name"),
    [
        (float("nan"), "NaN"),
        (("a", Decimal("nan")), "NaN"),
        (object(), "type object"),
        (1j, "type complex"),
        (numpy.arange(2), "type ndarray"),
    ],
)
def test_keys_that_cannot_be_grouped_are_refused_by_name(key, name):
    with pytest.raises(JobError, match=name):
        Buffer(CompactKeys(), MB, print).emit(key, 1)
