"""Against networkx and NumPy."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from tests.jobs.answers import assert_same


def test_pagerank_converges_to_the_published_ranks(run_job, shared_data):
    result = run_job("pagerank", shared_data / "graph/ldbc-pr-dir-input")
    published = (shared_data / "graph/ldbc-pr-dir-output").read_text().splitlines()
    assert_same(result.records, map(str.split, published), rel=1e-6)
    assert "Settled" in result.console


def test_pagerank_for_a_fixed_number_of_rounds(run, shared_data):
    file = shared_data / "graph/ldbc-pr-dir-input"
    graph = nx.read_adjlist(file, create_using=nx.DiGraph)
    ranks = np.full(50, 1 / 50) @ np.linalg.matrix_power(nx.google_matrix(graph), 3)
    result = run("pagerank", file, options=["--iterations", 3])
    assert_same(result.records, zip(graph, ranks, strict=True))


def test_pagerank_of_an_edge_list(run_job, shared_data):
    file = shared_data / "graph/CA-GrQc.txt"
    graph = nx.read_edgelist(file, create_using=nx.DiGraph)
    expected = dict.fromkeys(graph, 0.15 / 5242)
    for source, target in graph.edges:
        expected[target] += 0.85 / 5242 / graph.out_degree(source)
    result = run_job("pagerank", file, options=["--iterations", 1])
    assert_same(result.records, expected.items())
    assert result.counters["links"] == {"rows read": 28980, "rows skipped": 0}


def test_mutual_friends(run, shared_data):
    file = shared_data / "graph/CA-GrQc.txt"
    graph = nx.read_edgelist(file)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    expected = [
        (*sorted(pair), ",".join(sorted(nx.common_neighbors(graph, *pair)))) for pair in graph.edges
    ]
    assert sorted(run("mutual-friends", file).records) == sorted(expected)


def test_kmeans(run, shared_data):
    file = shared_data / "iris/iris.csv"
    records = run("kmeans", file).records
    assert [size for _, size, *_ in records] == ["50", "62", "38"]
    assert sum(float(record[2]) for record in records) == pytest.approx(78.940841, abs=1e-6)
    points = np.loadtxt(file, delimiter=",", usecols=range(4))
    centres = np.array([record[3:] for record in records], float)
    nearest = ((points[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    assert np.allclose(centres, [points[nearest == each].mean(axis=0) for each in range(3)])


def test_kmeans_of_chosen_columns_for_one_round(run_job):
    rows = ["id,x", "70,0", "71,4", "72,5", "73,20"]
    result = run_job("kmeans", rows, options=["--k", 2, "--columns", "x", "--iterations", 1])
    assert_same(result.records, [(0, 3, 3 * np.var([0, 4, 5]), 3), (1, 1, 0, 20)])


def descend(features, labels, rounds):
    mean, spread = features.mean(), features.std(ddof=0)
    x = np.column_stack([np.ones(len(labels)), (features - mean) / spread])
    weights = np.zeros(x.shape[1])
    for _ in range(rounds):
        weights -= x.T @ (1 / (1 + np.exp(-x @ weights)) - labels) / len(labels)
    slopes = weights[1:] / spread
    return [("intercept", weights[0] - slopes @ mean), *slopes.items()]


def passengers(shared_data):
    table = pd.read_csv(shared_data / "titanic/titanic.csv").rename(columns=str.lower)
    return table.assign(female=(table.sex == "female") * 1)


def test_logistic_regression(run, shared_data):
    table = passengers(shared_data).dropna(subset="age")
    expected = descend(table[["pclass", "female", "age"]], table.survived, 2)
    file = shared_data / "titanic/titanic_data.txt"
    result = run("logistic-regression", file, options=["--iterations", 2])
    assert_same(result.records, expected, rel=1e-7)


def test_logistic_regression_of_irises(run_job, shared_data):
    names = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
    table = pd.read_csv(shared_data / "iris/iris.csv", names=[*names, "kind"])
    result = run_job("logistic-regression", shared_data / "iris/iris.csv")
    assert_same(result.records, descend(table[names], table.kind == "Iris-virginica", 20), rel=1e-7)


def test_logistic_regression_of_chosen_columns(run_job, shared_data):
    table = passengers(shared_data)
    options = ["--label", "survived", "--features", "fare,sibsp", "--iterations", 2]
    result = run_job("logistic-regression", shared_data / "titanic/titanic.csv", options=options)
    assert_same(result.records, descend(table[["fare", "sibsp"]], table.survived, 2), rel=1e-7)
