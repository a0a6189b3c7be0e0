"""The figures as a Markdown table and as a chart."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import median

from devtools.bench.comparisons import Comparison

Samples = Mapping[tuple[str, str], list[float]]
HEADER = ("Work", "Kit", "Against", "Baseline", "Ratio", "Target", "Met")


def ratio(row: Comparison, samples: Samples) -> float:
    return median(samples[row.baseline]) / median(samples[row.own])


def table(rows: Sequence[Comparison], samples: Samples) -> str:
    lines = [HEADER, ("---",) * len(HEADER), *(_cells(row, samples) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cells(row: Comparison, samples: Samples) -> tuple[str, ...]:
    def figure(value: float) -> str:
        return f"{value:,.0f} {row.unit}" if value >= 1000 else f"{value:.3g} {row.unit}"

    kit = median(samples[row.own])
    if not row.against:
        met = "yes" if kit < row.target else "**no**"
        return row.title, figure(kit), "", "", "", f"under {row.target:g}", met
    name, baseline = row.against, median(samples[row.baseline])
    gain = ratio(row, samples)
    met = "yes" if gain >= row.target else "**no**"
    return row.title, figure(kit), name, figure(baseline), f"{gain:.3g}x", f"{row.target:.2g}x", met


def chart(rows: Sequence[Comparison], samples: Samples, file: Path) -> None:
    from matplotlib.figure import Figure

    rows = [row for row in rows if row.baseline[0] not in ("", "kit")]
    labels = [f"{row.title} ({row.against})" for row in rows]
    figure = Figure(figsize=(9, 0.3 * len(rows) + 1.2), layout="constrained")
    axes = figure.subplots()
    gains = [ratio(row, samples) for row in rows]
    axes.barh(labels, gains, color="#4878a8")
    axes.scatter([row.target for row in rows], labels, marker="|", s=180, c="black", label="target")
    for position, (row, gain) in enumerate(zip(rows, gains, strict=True)):
        axes.text(max(gain, row.target) * 1.05, position, f"{gain:.1f}x", va="center")
    axes.set(xscale="log", xlim=(0.5, max(gains) * 1.6), xlabel="Times better than the baseline")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.invert_yaxis()
    axes.legend(loc="lower right")
    figure.savefig(file, dpi=100)
