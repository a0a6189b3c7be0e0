"""All that a controller asks of a node."""

from collections.abc import Callable, Sequence

from hadoop_lab.cluster.base.locking import exclusive
from hadoop_lab.cluster.node import bring_up, daemons, packages, removal, retiring
from hadoop_lab.cluster.plan.home import Home


class Steps:
    """Each returns whether it changed anything, or lines that say what. A check only tells,
    and is for `start` and `stop`."""

    def __init__(self, home: Home, check: bool) -> None:
        self.home, self.check = home, check

    def start(self, *only: str) -> list[str]:
        return bring_up.start(self.home, only, check=self.check)

    def start_restored(self, *only: str) -> list[str]:
        return bring_up.start(self.home, only, may_format=False)

    def await_usable(self, *kinds: str) -> list[str]:
        return bring_up.await_usable(self.home, kinds)

    def stop(self, *only: str) -> bool:
        if self.check:
            return daemons.is_running(self.home)
        return daemons.stop(self.home, only) if only else daemons.stop_all(self.home)

    def retire(self, staying: str, *addresses: str) -> bool:
        retiring.retire(self.home, addresses, int(staying))
        return True

    def pack(self) -> bool:
        packages.pack(self.home)
        return True

    def unpack(self) -> bool:
        packages.unpack(self.home)
        return True

    def destroy(self) -> bool:
        removal.destroy(self.home)
        return True


def run(home: Home, step: str, arguments: Sequence[str], *, check: bool = False) -> list[str]:
    """ "ok", or "changed" and any lines about the changes."""
    method: Callable[..., bool | list[str]] = getattr(Steps(home, check), step)
    if not check:
        home.run.mkdir(exist_ok=True)
    with exclusive(home.run):
        result = method(*arguments)
    return ["changed", *(result if isinstance(result, list) else ())] if result else ["ok"]
