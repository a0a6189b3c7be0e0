"""Jobs on plain text and logs, against the Unix tools and plain Python."""

import html
import random
import re
from collections import Counter

import pandas as pd
import pytest

from hadoop_lab import assets
from tests import support
from tests.jobs.answers import assert_same

BYTE_ORDER = {"LC_ALL": "C", "PATH": "/usr/bin:/bin"}


@pytest.fixture
def article(shared_data, saved):
    lines = (shared_data / "wikipedia/wikitext-2-valid.txt").read_text().splitlines()
    return saved(lines[:600])


def unix(*words):
    return support.run(*words, env=BYTE_ORDER, encoding="utf-8").stdout.splitlines()


def test_sort(run, article):
    result = run("sort", article)
    assert result.lines == unix("sort", article)
    assert all(result.parts.values())


def test_sort_backwards(run_job, article):
    result = run_job("sort", article, options=["--reverse"], reducers=3)
    assert result.lines == unix("sort", "-r", article)


def test_distinct(run, article):
    assert sorted(run("distinct", article).lines) == unix("sort", "-u", article)


def test_grep(run, article):
    result = run("grep", article, options=["--pattern", "LOBSTERS?", "--ignore-case"])
    assert sorted(result.lines) == sorted(unix("grep", "-iE", "LOBSTERS?", article))


def test_cut(run, shared_data):
    file = shared_data / "purchases/purchases-1000.tsv"
    result = run("cut", file, options=["--fields", "5-,-1,3"])
    assert sorted(result.lines) == sorted(unix("cut", "-f", "5-,-1,3", file))


def test_wc(run, shared_data):
    books = sorted(shared_data.glob("gutenberg/pg*.txt"))
    size = sum(book.stat().st_size for book in books)
    assert_same(run("wc", *books).records, [("lines", 77932), ("words", 629172), ("bytes", size)])


def test_top_n_of_word_counts(run, shared_data, saved):
    """Words with quotes in them, and "total", are data."""
    words = (shared_data / "gutenberg/pg20417.txt").read_text().split()
    counts = pd.Series(Counter(words) + Counter({'"open': 900, 'shut"': 800, "total": 700}))
    file = saved(f"{word}\t{count}" for word, count in counts.sort_index().items())
    result = run("top-n", file, options=["--top", 500])
    expected = counts.nlargest(500, keep="all")
    assert len(expected) > 500
    assert_same(result.records, expected.items())
    assert [int(count) for _, count in result.records] == list(expected)
    assert result.counters["counts"]["rows skipped"] == 0


def test_common_words(run, shared_data):
    file = shared_data / "wikipedia/wikitext-2-valid.txt"
    stop_words = (assets.JOBS / "common-words/stop-words.txt").read_text().split()
    text = file.read_text().lower().replace("<unk>", " ")
    words = pd.Series("".join(c if c.isalpha() else " " for c in text).split())
    expected = words[~words.isin(stop_words)].value_counts().nlargest(20, keep="all")
    assert_same(run("common-words", file).records, expected.items())


def test_common_words_with_other_stop_words(run_job, saved):
    options = ["--stop-words", saved(["\ufeffGulls", "boats"]), "--top", 1]
    result = run_job("common-words", ["gulls gulls gulls the boats the"], options=options)
    assert result.records == [("the", "2")]


def test_tweet_words(run, shared_data):
    file = shared_data / "tweets/nasa-tweets-no-mentions.csv"
    result, texts = run("tweet-words", file), pd.read_csv(file).full_text.map(html.unescape)
    assert result.counters["tweets"] == {"rows read": 618, "rows skipped": 0}
    counts = dict(result.records)
    for word in ("earth", "mars", "space", "watch"):
        alone = rf"(?i)(?<![\w#/]){word}(?!\w|['\u2019]\w)"
        assert int(counts[word]) == len(re.findall(alone, " ".join(texts)))
    assert not {"the", "amp", "https", "co"} & set(counts)


def test_topic_share(run, saved):
    rng = random.Random(3)
    texts = {"Big  Data!": True, "on HDFS": True, "hadoopers": False, "big database": False}
    posts = [(f"u{rng.randrange(150)}", rng.choice(list(texts))) for _ in range(300)]
    users, mentioning = {user for user, _ in posts}, {user for user, text in posts if texts[text]}
    expected = {"users": len(users), "mentioning": len(mentioning)}
    expected["share"] = len(mentioning) / len(users)
    result = run("topic-share", saved(map("\t".join, posts)))
    assert_same(result.records, expected.items(), rel=1e-5)


def payment_log():
    rng, lines, failures = random.Random(4), [], []
    kinds = ["pay.DeclinedException", "java.io.IOException", "java.lang.OutOfMemoryError"]
    for second in range(200):
        chain = rng.choices(kinds, k=rng.randrange(4))
        lines.append(f"2024-03-04 09:00:{second % 60:02},000 {'ERROR' if chain else 'INFO'} order")
        for depth, kind in enumerate(chain):
            lines += [
                f"{'Caused by: ' * bool(depth)}{kind}: no",
                "\tat pay.MapError.of(Map.java:1)",
            ]
        failures += [chain] * bool(chain)
    return lines, failures


def test_payment_errors(run, saved):
    lines, failures = payment_log()
    result = run("payment-errors", saved(lines))
    assert_same(result.records, Counter(chain[0] for chain in failures).items())
    assert result.counters["entries"]["rows read"] == 200


def test_payment_errors_by_root_cause(run_job):
    lines, failures = payment_log()
    result = run_job("payment-errors", lines, options=["--root-cause"])
    assert_same(result.records, Counter(chain[-1] for chain in failures).items())


def test_documents_of_one_name_in_two_folders_stay_apart(run_job):
    result = run_job("inverted-index", {"a.txt": "tide"}, {"a.txt": "Tide, gull"})
    assert result.records == [("gull", "input-2/a.txt"), ("tide", "input-1/a.txt,input-2/a.txt")]
