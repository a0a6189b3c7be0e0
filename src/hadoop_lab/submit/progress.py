"""A running application, on the console."""

from collections.abc import Callable, Iterable

from hadoop_lab import output
from hadoop_lab.cluster.plan.home import Home

Diagnose = Callable[[], Iterable[tuple[str, str]]]  # why a job waits: each rule's name and text

_PATIENCE_SECONDS = 5


class Progress:
    def __init__(self, home: Home, name: str, reducers: int, diagnose: Diagnose) -> None:
        self.diagnose = diagnose
        self.home, self.name, self.reducers = home, name, reducers
        self.application = ""
        self.shown, self.shown_at = "", -1
        self.next_diagnosis = _PATIENCE_SECONDS
        self.explained: set[str] = set()

    def __call__(self, application: str, state: str, fraction: float, seconds: int) -> None:
        if not self.application:
            self.application = application
            page = self.home.url("resourcemanager").rstrip("/")
            output.progress(f"Running {self.name}: {page}/proxy/{application}/")
        is_waiting = state == "ACCEPTED" or (state == "RUNNING" and fraction <= 0.05)
        if is_waiting and seconds >= self.next_diagnosis:
            self.next_diagnosis = seconds + _PATIENCE_SECONDS
            self.explain()
        # Setup and commit are 5% each; a failing job also jumps to the end, so that is not shown.
        if state == "RUNNING" and 0.05 <= fraction < 0.94 and seconds > self.shown_at:
            self.show((fraction - 0.05) / 0.9)
            self.shown_at = seconds

    def explain(self) -> None:
        for rule, text in self.diagnose():
            if rule not in self.explained:
                self.explained.add(rule)
                output.progress(f"  {text}")

    def show(self, fraction: float) -> None:
        done = round(fraction * (200 if self.reducers else 100))
        line = f"  map {min(done, 100)}%"
        if self.reducers:
            line += f" reduce {max(done - 100, 0)}%"
        if line != self.shown:
            output.progress(line)
            self.shown = line
