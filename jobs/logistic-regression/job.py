"""Logistic regression by batch gradient descent: feature TAB weight.

The gradient is a sum over the rows, so mappers can each add up a part of it. Every round sends the
weights out as side data and gets one vector back. A first step finds each feature's mean and
spread, because descent is slow unless they are scaled alike; the output is in the input's units.

It runs a fixed number of rounds and prints the loss. While that still falls, more would help.

Input: the Titanic's passengers (who survived), the irises (which are virginica), or any table with
--label and --features.
"""

import math
from fractions import Fraction

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables
from hadoop_lab.flow.tables import Column, Table, real

ITERATIONS = flow.Option("iterations", 20, "the number of rounds", parse=flow.positive)
RATE = flow.Option("rate", 1.0, "the size of each step down the gradient")
LABEL = flow.Option("label", None, "the column of 1 and 0, or yes and no, by name or number")
FEATURES = flow.Option("features", None, "the columns to predict it from, such as age,fare")

ONE = 2**64  # whole numbers of this unit add up alike in any order, as floats do not


def is_female(cell: str) -> bool:
    return tables.sex(cell) == "female"


def is_virginica(cell: str) -> bool:
    if not any(name in cell.lower() for name in ("setosa", "versicolo", "virginica")):
        raise ValueError("is not a species of iris")
    return "virginica" in cell.lower()


PASSENGERS = {"survived": Column(2, tables.yes_no), "pclass": Column(3, real, "class")}
PASSENGERS |= {"female": Column(5, is_female, "sex"), "age": Column(6, real)}
IRISES = {"virginica": Column(5, is_virginica, "species", "class", "variety")}
for place, part in enumerate(["sepal_length", "sepal_width", "petal_length", "petal_width"], 1):
    IRISES[part] = Column(place, real)


class Examples(api.Mapper):
    def map(self, context: api.Context) -> None:
        (_, label), *features = context.value.items()
        context.emit(label, dict(features))


class Moments(api.Mapper):
    def map(self, context: api.Context) -> None:
        for place, (name, x) in enumerate(context.value.items()):
            context.emit((place, name), (1, Fraction(x), Fraction(x) ** 2))  # exact


class Gradient(api.Mapper):
    def map(self, context: api.Context) -> None:
        weights, scales = context.side
        x = [1] + [(context.value[name] - mean) / spread for name, mean, spread in scales]
        z = sum(w * each for w, each in zip(weights, x, strict=True))
        error = (1 + math.tanh(z / 2)) / 2 - context.key  # the sigmoid, with no overflow
        loss = max(z, 0) - z * context.key + math.log1p(math.exp(-abs(z)))
        terms = 1, loss, *(error * each for each in x)
        context.emit("all", tuple(round(term * ONE) for term in terms))


class Add(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        totals = next(context.values)
        for more in context.values:
            totals = tuple(a + b for a, b in zip(totals, more, strict=True))
        context.emit(context.key, totals)


def table() -> Table | tables.AnyOf:
    if not (LABEL.value or FEATURES.value):
        passengers = Table("examples", width=12, **PASSENGERS)
        return tables.AnyOf(passengers, Table("examples", width=5, **IRISES))
    if not (LABEL.value and FEATURES.value):
        raise flow.JobError("--label and --features go together. Give both.")
    features = {
        f"[{name.strip()}]": Column.chosen(name, real) for name in FEATURES.value.split(",")
    }
    return Table("examples", label=Column.chosen(LABEL.value, tables.yes_no), **features)


def steps(job: flow.Job) -> None:
    examples = job.step(job.input, Examples, records=table())
    scales = [
        (name, float(total / n), math.sqrt(squares / n - (total / n) ** 2) or 1)
        for (_, name), (n, total, squares) in sorted(job.step(examples, Moments, Add, combiner=Add))
    ]
    weights = [0.0] * (len(scales) + 1)
    for done in range(ITERATIONS.value):
        ((_, sums),) = job.step(examples, Gradient, Add, combiner=Add, side=(weights, scales))
        n, loss, *gradient = sums
        job.say(f"Mean log loss after {done} round(s): {loss / n:.6f}")
        weights = [w - RATE.value * g / n for w, g in zip(weights, gradient, strict=True)]
    model = {"intercept": weights[0]}
    for weight, (name, mean, spread) in zip(weights[1:], scales, strict=True):
        model[name.strip("[]")] = weight / spread
        model["intercept"] -= weight * mean / spread
    job.write_records([(name, f"{weight:.9g}") for name, weight in model.items()])


def __main__() -> None:
    flow.run(steps)
