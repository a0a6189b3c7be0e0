"""The user's choices, as saved in HLAB_HOME/hadoop-lab.json."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from hadoop_lab.cluster.config import properties, users
from hadoop_lab.cluster.home import Home
from hadoop_lab.errors import LabError, MisuseError

FORMAT = 1


@dataclass(frozen=True)
class Choices:
    """One layer of settings. None leaves the choice to a weaker layer."""

    memory_mb: int | None = None
    port_offset: int | None = None
    properties: dict[str, str] = field(default_factory=dict)
    users: list[str] | None = None

    @classmethod
    def parse(cls, typed: Mapping[str, Any]) -> Self:
        """Check choices from the command line or an inventory, reporting every fault."""
        faults: list[str] = []
        parsed: dict[str, Any] = {"properties": {}}
        scalars = {"memory": ("memory_mb", megabytes), "port_offset": ("port_offset", _offset)}
        for name, (attribute, parse) in scalars.items():
            try:
                if typed.get(name) not in (None, ""):
                    parsed[attribute] = parse(str(typed[name]))
            except MisuseError as fault:
                faults += fault.args
        try:
            parsed["users"] = users.parse(typed["users"]) if typed.get("users") else None
        except MisuseError as fault:
            faults += fault.args
        for name, value in (typed.get("properties") or {}).items():
            try:
                parsed["properties"][properties.qualify(name)] = properties.as_value(name, value)
            except MisuseError as fault:
                faults += fault.args
        if faults:
            raise MisuseError(*faults)
        return cls(**parsed)

    def under(self, stronger: "Choices") -> "Choices":
        chosen = {name: value for name, value in asdict(stronger).items() if value is not None}
        chosen["properties"] = self.without(stronger.properties).properties | stronger.properties
        return replace(self, **chosen)

    def without(self, names: Iterable[str]) -> "Choices":
        """Drop properties by name, and "memory" or "port-offset"."""
        dropped = {properties.current_name(properties.bare(name)) for name in names}
        return replace(
            self,
            memory_mb=None if "memory" in dropped else self.memory_mb,
            port_offset=None if "port-offset" in dropped else self.port_offset,
            properties={
                k: v for k, v in self.properties.items() if properties.bare(k) not in dropped
            },
        )


@dataclass(frozen=True)
class Settings:
    inventory: Choices = field(default_factory=Choices)  # as last read, so that a bare run keeps it
    overrides: Choices = field(default_factory=Choices)
    packages: list[str] = field(default_factory=list)  # from hlab pip install

    @property
    def effective(self) -> Choices:
        return self.inventory.under(self.overrides)

    @classmethod
    def loads(cls, text: str, home: Home) -> Self:
        if not text:
            return cls()
        try:
            saved = json.loads(text)
            if saved["format"] > FORMAT:
                raise LabError(
                    f"{home.root} is in format {saved['format']}, from a newer hadoop-lab; "
                    f"this one reads up to {FORMAT}. Upgrade hadoop-lab"
                )
            layers = Choices(**saved["inventory"]), Choices(**saved["overrides"])
            return cls(*layers, saved["packages"])
        except (ValueError, KeyError, TypeError) as fault:
            raise LabError(
                f"{home.settings_file} is damaged ({fault!r}). Mend it, or empty it to return to "
                "the default settings"
            ) from None

    @classmethod
    def load(cls, home: Home) -> Self:
        saved = home.settings_file
        return cls.loads(saved.read_text("utf-8") if saved.exists() else "", home)

    def dumps(self) -> str:
        return json.dumps({"format": FORMAT} | asdict(self), indent=2, sort_keys=True) + "\n"

    def save(self, home: Home) -> None:
        partial = home.tmp / home.settings_file.name
        partial.write_text(self.dumps(), "utf-8")
        partial.replace(home.settings_file)


def megabytes(size: str) -> int:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([mg])i?b?)?", size.strip().lower())):
        raise MisuseError(f"The memory budget {size!r} is not a size. Give one such as 4g or 3072m")
    return int(float(match[1]) * (1024 if match[2] == "g" else 1))


def _offset(text: str) -> int:
    if not text.strip().isdecimal():
        raise MisuseError(f"The port offset {text!r} is not a whole number. Give one such as 100")
    return int(text)
