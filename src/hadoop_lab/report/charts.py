"""The report's pictures, each an SVG image in a data: address."""

import base64
import io
from collections import defaultdict
from typing import Any

import matplotlib.style
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from hadoop_lab.report.history import Attempt, Job

WIDTH_INCHES = 9
COLOURS = {"map": "#3b75af", "reduce": "#e08a2e", "failed": "#c22f2f", "killed": "#8c8c8c"}
MOST_NODE_LABELS = 40
STYLE = {
    "svg.fonttype": "none",
    "font.family": "sans-serif",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


def draw(job: Job) -> dict[str, str]:
    with matplotlib.style.context(STYLE, after_reset=True):  # not the user's matplotlibrc
        figures = {"timeline": _timeline(job), "skew": _skew(job)}
        return {name: _address(figure) for name, figure in figures.items() if figure}


def _address(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.getvalue()).decode()}"


def _lanes(attempts: list[Attempt]) -> list[list[Attempt]]:
    """As few rows as the attempts that ran at once, so that a thousand still fit."""
    lanes: list[list[Attempt]] = []
    for attempt in attempts:
        if lane := next((lane for lane in lanes if lane[-1].finish <= attempt.start), None):
            lane.append(attempt)
        else:
            lanes.append([attempt])
    return lanes


def _timeline(job: Job) -> Figure | None:
    by_node = defaultdict(list)
    for attempt in job.attempts:
        if 0 < attempt.start <= attempt.finish:
            by_node[attempt.node].append(attempt)
    if not by_node:
        return None
    zero, row = job.summary["submitTime"], 0.0
    bars, labels = defaultdict(list), {}
    for node in sorted(by_node):
        lanes = _lanes(by_node[node])
        labels[row + len(lanes) / 2] = node
        for lane in lanes:
            for attempt in lane:
                start, end = (attempt.start - zero) / 1000, (attempt.finish - zero) / 1000
                kind = attempt.kind if attempt.state == "SUCCEEDED" else attempt.state
                top, bottom = row + 0.1, row + 0.9
                bars[kind.lower()].append(
                    [(start, top), (end, top), (end, bottom), (start, bottom)]
                )
            row += 1
        row += 0.5
    figure = Figure(figsize=(WIDTH_INCHES, min(8, 1.3 + 0.25 * row)), layout="constrained")
    axes = figure.subplots()
    edge = 0.6 if len(job.attempts) < 200 else 0.1
    for kind in filter(bars.get, COLOURS):
        label = f"{kind} ({len(bars[kind]):,})"
        style: dict[str, Any] = {
            "facecolor": COLOURS[kind],
            "edgecolor": "white",
            "linewidth": edge,
        }
        axes.add_collection(PolyCollection(bars[kind], label=label, **style))
    last = max(job.summary["finishTime"], *(attempt.finish for attempt in job.attempts))
    axes.set(xlim=(0, (last - zero) / 1000), ylim=(row - 0.5, 0), xlabel="Seconds since submission")
    step = -(-len(labels) // MOST_NODE_LABELS)
    axes.set_yticks(list(labels)[::step], list(labels.values())[::step])
    figure.legend(loc="outside upper right", ncols=len(COLOURS), frameon=False)
    return figure


def _skew(job: Job) -> Figure | None:
    if len(job.reducers) < 2:
        return None
    figure = Figure(figsize=(WIDTH_INCHES, 2.4), layout="constrained")
    axes = figure.subplots()
    numbers, values = [it.number for it in job.reducers], [it.values for it in job.reducers]
    axes.bar(numbers, values, width=0.8 if len(values) < 100 else 1, color=COLOURS["reduce"])
    axes.axhline(sum(values) / len(values), color="black", linestyle=":", label="an even share")
    axes.set(xlabel="Reducer", ylabel="Values")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    figure.legend(loc="outside upper right", frameon=False)
    return figure
