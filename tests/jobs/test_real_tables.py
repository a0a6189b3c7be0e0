"""Public data sets, against pandas."""

import numpy as np
import pandas as pd
import pytest

from tests.jobs.answers import assert_same, report

STATION = "weather/CRND0103-2021-AK_Fairbanks_11_NE.txt"
SALES = "purchases/purchases-1000.tsv"


def sales(shared_data):
    names = ["date", "time", "store", "category", "cost", "payment"]
    return pd.read_csv(shared_data / SALES, sep="\t", names=names)


def days(shared_data):
    return pd.read_csv(shared_data / STATION, sep=r"\s+", header=None, na_values=[-9999])


def test_titanic(run, shared_data):
    result = run("titanic", shared_data / "titanic/titanic.csv")
    assert sorted(result.records) == [("female", "25.046875"), ("male", "31.618056")]
    assert result.counters["passengers"] == {"rows read": 714, "rows skipped": 177}


def test_titanic_as_the_tutorial_has_it(run_job, shared_data):
    result = run_job("titanic", shared_data / "titanic/titanic_data.txt")
    assert result.records == [("female", "25.046875"), ("male", "31.618056")]


def test_weather(run, shared_data):
    result = run("weather", shared_data / STATION)
    cold = days(shared_data).loc[lambda table: table[6] < 15]
    assert_same(result.records, zip(cold[1], ["cold"] * 273, cold[6], strict=True), keys=2)
    assert [result.counters["days"][kind] for kind in ("hot", "cold", "missing")] == [0, 273, 88]


def test_smooth_series(run, shared_data):
    highest = days(shared_data).set_index(1)[5]
    means = highest.rolling(7, center=True, min_periods=1).mean()[highest.notna()]
    result = run("smooth", shared_data / STATION, options=["--window", 7])
    assert_same(result.records, means.items(), abs=1e-9)


@pytest.mark.parametrize("width", [3, 28])
def test_smooth_image(run_job, width):
    image = np.random.default_rng(1).integers(0, 256, (9, width))
    result = run_job(
        "smooth", [" ".join(f"{pixel:3}" for pixel in row) for row in image], reducers=3
    )
    expected = [
        (y, x, image[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].mean())
        for y, x in np.ndindex(image.shape)
    ]
    assert_same(result.records, expected, keys=2)


def test_purchases(run, shared_data):
    result, table = run("purchases", shared_data / SALES), sales(shared_data)
    assert_same(report(result, "category"), table.groupby("category").cost.sum().items())
    assert_same(report(result, "store"), table.groupby("store").cost.max().items())
    assert_same(report(result, "total"), [("sales", 243586.50), ("count", 1000)])
    assert_same(report(result, "weekday"), [("Sunday", table.cost.mean())])


def test_stats(run, shared_data):
    costs = sales(shared_data).groupby("category").cost
    expected = costs.agg(["count", "median", "std", lambda x: x.std(ddof=0), "mean", "var"])
    assert_same(run("stats", shared_data / SALES).records, expected.itertuples())


def test_stats_of_large_close_values(run_job):
    result = run_job("stats", [f"a\t{10**15 + offset}" for offset in (4, 7, 13, 16)])
    assert result.records[0][-1] == "30"


def test_stats_of_chosen_columns(run_job, shared_data):
    file = shared_data / "titanic/titanic.csv"
    result = run_job("stats", file, options=["--group", "pclass", "--value", 10])
    expected = pd.read_csv(file).groupby("Pclass").Fare.agg(["count", "median", "std"])
    assert_same([record[:4] for record in result.records], expected.itertuples())


def test_retail(run, shared_data):
    file = shared_data / "retail/online-retail-2010-12-01.csv"
    result, table = run("retail", file), pd.read_csv(file)
    table["value"] = table.Quantity * table.UnitPrice
    assert_same(report(result, "revenue"), table.groupby("Country").value.sum().items())
    best = table.groupby("StockCode").Quantity.sum().nlargest(10, keep="all")
    assert_same(report(result, "best-sellers"), best.items())
    back = table[table.Quantity < 0]
    returns = {"lines": 27, "units": -back.Quantity.sum(), "value": -back.value.sum()}
    assert_same(report(result, "returns"), returns.items())


def test_weblog(run, shared_data):
    file = shared_data / "weblog/access_log-1000"
    result, raw = run("weblog", file), pd.read_csv(file, sep=" ", header=None)
    day = pd.to_datetime(raw[3].str[1:12], format="%d/%b/%Y").dt.strftime("%Y-%m-%d")
    hits = {"address": raw[0], "day": day, "page": raw[5].str.split().str[1], "status": raw[6]}
    for name, column in hits.items():
        assert_same(report(result, name), column.value_counts().items())
    valid = raw[6] < 400
    assert_same(report(result, "visitors"), raw[0][valid].groupby(day[valid]).nunique().items())


@pytest.mark.parametrize(
    "options", [["inner"], ["left"], ["outer"], ["inner", "--map-side"], ["left", "--map-side"]]
)
def test_join(run_job, options):
    rng = np.random.default_rng(2)
    left = pd.DataFrame({"id": rng.integers(0, 30, 40), "size": rng.integers(0, 9, 40)})
    right = pd.DataFrame({"town": rng.choice(["Ayr", "St Ives, Cornwall"], 40), "n": range(40)})
    right["id"] = rng.integers(10, 40, 40)
    files = left.to_csv(index=False), right.to_csv(index=False)
    result = run_job("join", *files, options=["--on", "id", "--how", *options], reducers=3)
    expected = left.astype(str).merge(right.astype(str), how=options[0]).fillna("")
    assert sorted(result.records) == sorted(expected.itertuples(index=False, name=None))
