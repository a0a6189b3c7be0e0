"""A job's own command-line options."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from hadoop_lab.task.loading import option_values
from hadoop_lab.task.spec import JobError

T = TypeVar("T")

declared: dict[str, "Option[Any]"] = {}


class Option(Generic[T]):
    """`--name`, declared at the top of a job's module and read as `.value` in any of its tasks.

    The default's type says how to read it. A bool is a flag. A Path is a file that travels with
    the job. `parse` takes the place of the type, and raises ValueError to refuse a value.
    """

    def __init__(
        self,
        name: str,
        default: T,
        help: str,
        *,
        choices: Sequence[T] | None = None,
        parse: Callable[[str], T] | None = None,
        required: bool = False,
    ) -> None:
        self.name, self.default, self.help = name, default, help
        self.choices, self.required = choices, required
        self.parse: Callable[[str], Any] = parse or (str if default is None else type(default))
        declared[name] = self

    @property
    def value(self) -> T:
        try:
            value: T = option_values[self.name]
        except KeyError:
            raise JobError(
                f"--{self.name} has no value while the job is being imported. "
                "Read it in a mapper, a reducer or the job's steps."
            ) from None
        return value


def positive(text: str) -> int:
    """An option's `parse`, for a count."""
    if not text.isdecimal() or int(text) < 1:
        raise ValueError("not a whole number above 0")
    return int(text)
