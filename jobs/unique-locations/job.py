"""How many different places each product's buyers are in: product TAB count.

A join, then an aggregate, which takes two steps because they group by different keys. In the first,
Hadoop sorts each user's values so that their location comes before their purchases, and the reducer
holds nothing else. A buyer who is not among the users is counted, and adds no location.

Input, in any order: users (id, email, language, location) and transactions (id, product, user...).
"""

from pydoop.mapreduce import api

from hadoop_lab import flow
from hadoop_lab.flow import tables


def email(cell: str) -> str:
    if "@" not in cell:
        raise ValueError("is not an address")
    return cell


def identifier(cell: str) -> object:
    if "@" in cell:
        raise ValueError("is an address, not an id")
    return tables.key(cell)


USERS = tables.Table(
    "users",
    user=tables.Column(1, identifier, "user id", "id"),
    email=tables.Column(2, email, optional=True),
    location=tables.Column(4, tables.label, "country"),
)
TRANSACTIONS = tables.Table(
    "transactions",
    ragged=True,
    product=tables.Column(2, identifier, "product id"),
    user=tables.Column(3, identifier, "user id", "buyer"),
)
LOCATION, PURCHASE = 0, 1


class ByUser(api.Mapper):
    def map(self, context: api.Context) -> None:
        row = context.value
        if "location" in row:
            context.emit(row["user"], (LOCATION, row["location"]))
        else:
            context.emit(row["user"], (PURCHASE, row["product"]))


class Locate(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        locations = []
        for tag, value in context.values:
            if tag == LOCATION:
                locations.append(value)
                continue
            context.emit(value, locations)
            if not locations:
                context.increment_counter(context.get_counter("transactions", "unknown buyer"), 1)
                context.note(f"Buyer {context.key} is not among the users.")


class CountDistinct(api.Reducer):
    def reduce(self, context: api.Context) -> None:
        context.emit(context.key, len({place for places in context.values for place in places}))


def steps(job: flow.Job) -> None:
    either = tables.AnyOf(USERS, TRANSACTIONS)
    located = job.step(job.input, ByUser, Locate, records=either, sort_values=True)
    for name in ("users", "transactions"):
        if not located.counters.get((name, "rows read")):
            raise flow.JobError(f"The input has no table of {name}. See the job's --help.")
    job.write(job.step(located, reducer=CountDistinct))


def __main__() -> None:
    flow.run(steps)
