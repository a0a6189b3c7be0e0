"""A running application, on the console."""

from hadoop_lab import output
from hadoop_lab.cluster.home import Home

_PATIENCE_SECONDS = 8


class Progress:
    def __init__(self, home: Home, name: str, reducers: int) -> None:
        self.home, self.name, self.reducers = home, name, reducers
        self.application = ""
        self.shown, self.shown_at = "", -1
        self.explained = False

    def __call__(
        self, application: str, state: str, fraction: float, diagnostics: str, seconds: int
    ) -> None:
        if not self.application:
            self.application = application
            page = self.home.url("resourcemanager").rstrip("/")
            output.progress(f"Running {self.name}: {page}/proxy/{application}/")
        if state == "ACCEPTED" and seconds >= _PATIENCE_SECONDS and not self.explained:
            self.explained = True
            output.progress(f"  Still waiting for a container. YARN says: {diagnostics.strip()}")
        # Setup and commit are 5% each; a failing job also jumps to the end, so that is not shown.
        if state == "RUNNING" and 0.05 <= fraction < 0.94 and seconds > self.shown_at:
            self.show((fraction - 0.05) / 0.9)
            self.shown_at = seconds

    def show(self, fraction: float) -> None:
        done = round(fraction * (200 if self.reducers else 100))
        line = f"  map {min(done, 100)}%"
        if self.reducers:
            line += f" reduce {max(done - 100, 0)}%"
        if line != self.shown:
            output.progress(line)
            self.shown = line
