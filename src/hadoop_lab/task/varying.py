"""hlab check's variations, as wrappers round a job's own combiner and reducer."""

import copy
import random
from collections.abc import Callable
from typing import Any

from hadoop_lab.task.ordering import ordered
from hadoop_lab.task.spec import Variation

Values = Callable[[list[Any]], Any]  # makes a context's `values` from a list


def vary(
    role: str, component: Any, variation: Variation, as_values: Values, is_sorted: bool
) -> Any:
    if component is None or role not in ("combiner", "reducer"):
        return component
    if role == "combiner" and variation.combines != 1:
        return _Twice(component, as_values) if variation.combines else None
    if variation.order and not (is_sorted and role == "reducer"):
        return _Reordered(component, as_values, variation.order)
    return component


class _Wrapper:
    def __init__(self, inner: Any, as_values: Values) -> None:
        self.inner, self.as_values = inner, as_values

    def close(self) -> None:
        if close := getattr(self.inner, "close", None):
            close()


class _Reordered(_Wrapper):
    def __init__(self, inner: Any, as_values: Values, order: str) -> None:
        super().__init__(inner, as_values)
        self.reorder: Any = list.reverse if order == "reversed" else random.Random(1).shuffle

    def reduce(self, context: Any) -> None:
        values = list(context.values)
        self.reorder(values)
        context.values = self.as_values(values)
        self.inner.reduce(context)


class _Twice(_Wrapper):
    """As when Hadoop combines two unequal spills, and then again while it merges them."""

    def reduce(self, context: Any) -> None:
        groups: dict[bytes, tuple[Any, list[Any]]] = {}

        def gather(key: Any, value: Any) -> None:
            groups.setdefault(ordered(key), (key, []))[1].append(copy.deepcopy(value))

        key, values, emit = context.key, list(context.values), context.emit
        cut = -(-len(values) // 3)
        context.emit = gather
        for part in filter(None, (values[:cut], values[cut:])):
            context.key, context.values = key, self.as_values(part)
            self.inner.reduce(context)
        context.emit = emit
        for context.key, combined in groups.values():
            context.values = self.as_values(combined)
            self.inner.reduce(context)
