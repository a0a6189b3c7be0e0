"""Changes a library's module as it is imported."""

from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType


def spec(
    name: str, path: list[str] | None, adapt: Callable[[ModuleType], None]
) -> ModuleSpec | None:
    class Loader(SourceFileLoader):
        def exec_module(self, module: ModuleType) -> None:
            super().exec_module(module)
            adapt(module)

    found = PathFinder.find_spec(name, path)
    if found and found.origin:
        found.loader = Loader(name, found.origin)
    return found
