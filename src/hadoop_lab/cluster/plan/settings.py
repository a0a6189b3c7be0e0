"""The user's choices, as saved in HLAB_HOME/hadoop-lab.json."""

import ipaddress
import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from hadoop_lab.cluster.base.cache import DEFAULT_RELEASE
from hadoop_lab.cluster.base.folders import text_of
from hadoop_lab.cluster.plan import add_ons, properties, releases, users
from hadoop_lab.cluster.plan.home import Home
from hadoop_lab.cluster.plan.workers import MOST_ON_ONE_MACHINE
from hadoop_lab.errors import LabError, MisuseError

FORMAT = 2  # 1 has only Hadoop 2 without HA, and is still written for it
_ON, _OFF = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclass(frozen=True)
class Choices:
    """One layer of settings. None leaves the choice to a weaker layer."""

    memory: int | None = None  # in MB
    port_offset: int | None = None
    workers: int | None = None
    users: list[str] | None = None
    allow: list[str] | None = None
    properties: dict[str, str] = field(default_factory=dict)
    final: list[str] | None = None  # the properties that a hand edit marked <final>
    add_ons: dict[str, bool] = field(default_factory=dict)  # switched on or off
    hadoop: str | None = None  # the release
    ha: bool | None = None

    @classmethod
    def parse(cls, given: Mapping[str, Any], release: str | None = None) -> Self:
        """Check choices from the command line or an inventory, reporting every fault.

        Their properties must be those of their own release, or else of the one given.
        """
        faults: list[str] = []
        parsed: dict[str, Any] = {
            "properties": {},
            "final": list(map(str, given.get("final") or ())) or None,
        }
        for name, parse in SCALARS.items():
            try:
                if given.get(name) not in (None, "", []):
                    parsed[name] = parse(given[name])
            except MisuseError as fault:
                faults += fault.args
        try:
            parsed["add_ons"] = _add_ons(given)
        except MisuseError as fault:
            faults += fault.args
        for name, value in (given.get("properties") or {}).items():
            try:
                qualified = properties.qualify(
                    name, releases.named(parsed.get("hadoop", release)).name
                )
                parsed["properties"][qualified] = properties.as_value(name, value)
            except MisuseError as fault:
                faults += fault.args
        if faults:
            raise MisuseError(*faults)
        return cls(**parsed)

    @property
    def values(self) -> dict[str, str]:
        """The properties by their names alone."""
        return {properties.bare(name): value for name, value in self.properties.items()}

    @property
    def switched_on(self) -> list[str]:
        return sorted(name for name, is_on in self.add_ons.items() if is_on)

    def under(self, stronger: "Choices") -> "Choices":
        chosen = {name: value for name, value in asdict(stronger).items() if value is not None}
        chosen["properties"] = self.without(stronger.properties).properties | stronger.properties
        chosen["add_ons"] = self.add_ons | stronger.add_ons
        return replace(self, **chosen)

    def without(self, names: Iterable[str]) -> "Choices":
        """Drop properties, and options such as "memory" or "port-offset", by name."""
        dropped = {properties.current_name(properties.bare(name)) for name in names}
        left: dict[str, Any] = {it: None for it in SCALARS if it.replace("_", "-") in dropped}
        kept = {k: v for k, v in self.properties.items() if properties.bare(k) not in dropped}
        final = [name for name in self.final or () if name not in dropped]
        return replace(self, properties=kept, final=final or None, **left)


@dataclass(frozen=True)
class Settings:
    inventory: Choices = field(default_factory=Choices)  # as last read, so that a bare run keeps it
    overrides: Choices = field(default_factory=Choices)
    packages: list[str] = field(default_factory=list)  # from hlab pip install
    hosts: list[dict[str, Any]] = field(default_factory=list)  # when there are several
    docker: str = ""  # the Compose project, in the Docker form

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
            layers = Choices.parse(saved["inventory"]), Choices.parse(saved["overrides"])
            packages, hosts = list(map(str, saved["packages"])), list(map(dict, saved["hosts"]))
            return cls(*layers, packages, hosts, str(saved["docker"]))
        except (ValueError, KeyError, TypeError, AttributeError, MisuseError) as fault:
            raise LabError(
                f"{home.settings_file} is damaged ({fault!r}). Fix it, or empty it to return to "
                "the default settings"
            ) from None

    @classmethod
    def load(cls, home: Home) -> Self:
        return cls.loads(text_of(home.settings_file), home)

    def dumps(self) -> str:
        chosen = self.effective
        oldest = 1 if chosen.hadoop in (None, DEFAULT_RELEASE) and not chosen.ha else FORMAT
        return json.dumps({"format": oldest} | asdict(self), indent=2, sort_keys=True) + "\n"

    def save(self, home: Home) -> None:
        partial = home.tmp / home.settings_file.name
        partial.write_text(self.dumps(), "utf-8")
        partial.chmod(0o644)
        partial.replace(home.settings_file)


def megabytes(size: object) -> int:
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([mg])i?b?)?", str(size).strip().lower())):
        raise MisuseError(f"The memory budget {size!r} is not a size. Give one such as 4g or 3072m")
    return int(float(match[1]) * (1024 if match[2] == "g" else 1))


def _offset(given: object) -> int:
    if not str(given).strip().isdecimal():
        raise MisuseError(f"The port offset {given!r} is not a whole number. Give one such as 100")
    return int(str(given))


def _workers(given: object) -> int:
    if not str(given).strip().isdecimal() or not 1 <= int(str(given)) <= MOST_ON_ONE_MACHINE:
        raise MisuseError(f"--workers is {given!r}. One machine takes 1 to {MOST_ON_ONE_MACHINE}")
    return int(str(given))


def _switch(given: object) -> bool:
    if (word := str(given).strip().lower()) not in (*_ON, *_OFF):
        raise MisuseError(f"hlab_ha is {given!r}. Give true or false")
    return word in _ON


def _add_ons(given: Mapping[str, Any]) -> dict[str, bool]:
    on, off = (add_ons.parse(given.get(option) or "") for option in ("with", "without"))
    if both := sorted({*on} & {*off}):
        raise MisuseError(f"{both[0]} is given both --with and --without. Leave one out")
    saved = {name: bool(is_on) for name, is_on in (given.get("add_ons") or {}).items()}
    add_ons.parse(list(saved))
    return saved | dict.fromkeys(on, True) | dict.fromkeys(off, False)


def _networks(listed: object) -> list[str]:
    words = listed if isinstance(listed, list) else str(listed).replace(",", " ").split()
    try:
        return sorted({str(ipaddress.IPv4Network(str(word), strict=False)) for word in words})
    except ValueError as fault:
        raise MisuseError(
            f"hlab_allow: {fault}. List addresses or networks, such as 192.0.2.7 or 192.0.2.0/24"
        ) from None


SCALARS: dict[str, Callable[[object], object]] = {
    "memory": megabytes,
    "port_offset": _offset,
    "workers": _workers,
    "users": users.parse,
    "allow": _networks,
    "hadoop": releases.parse,
    "ha": _switch,
}
