"""The report's charts as SVG files, for `report --svg`. Importing this loads matplotlib."""

import io
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cipherbench import cache
from cipherbench.analysis import rankings, versus, wording
from cipherbench.analysis.merge import merge
from cipherbench.console import printable
from cipherbench.errors import Unusable
from cipherbench.html import charts, records
from cipherbench.html.charts import COLOURS, Chart, Mark
from cipherbench.results import Results

MOST_CHARTS = 500
_SIGNATURE = "Drawn by cipherbench"
_STYLE: dict[Any, object] = {
    "font.size": 9,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cipherbench",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e1e5eb",
    "legend.frameon": False,
}
_WIDTH_IN = 5.0
_LINE_IN = 0.19
_LINE_PT = 13
_NAME_COLUMNS = 44
_NOTE_COLUMNS = 90
_PLAIN = "{x:,.10g}"


def _text(text: str, columns: int = _NAME_COLUMNS) -> str:
    return textwrap.fill(printable(" ".join(text.split())), columns)


def _lines(texts: Iterable[str]) -> int:
    return max(text.count("\n") + 1 for text in texts)


def _errors(marks: Sequence[Mark]) -> list[list[float]] | None:
    errors = [[m.value - m.low for m in marks], [m.high - m.value for m in marks]]
    return [[max(one, 0) for one in side] for side in errors] if any(map(any, errors)) else None


def _legend(axes: Axes) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1.02, 1), borderaxespad=0)


def _log_costs(axes: Axes, chart: Chart) -> None:
    least, most = min(m.low for m in chart.marks), max(m.high for m in chart.marks)
    axes.set(yscale="log", ylabel=f"{chart.axis} (log scale)", ylim=(least / 1.25, most * 1.25))
    steps = (1,) if most > 3000 * least else (1, 2, 5) if most > 5 * least else (1, 1.5, 2, 3, 5, 7)
    axes.yaxis.set_major_locator(ticker.LogLocator(subs=steps, numticks=99))
    axes.yaxis.set_major_formatter(_PLAIN)
    axes.minorticks_off()
    axes.grid()


def _bars(axes: Axes, chart: Chart) -> float:
    """Each painter returns the height that it needs, in inches."""
    by_name = rankings.grouped(chart.marks, lambda mark: mark.label)
    places: dict[int, float] = {}
    middles, edge = [], 0.0
    for name, marks in by_name.items():
        room = max(len(marks), _lines([_text(name)])) + 0.4
        middles.append(edge + room / 2)
        places |= {id(m): middles[-1] + i - (len(marks) - 1) / 2 for i, m in enumerate(marks)}
        edge += room
    groups = rankings.grouped(chart.marks, lambda mark: mark.group)
    for index, (group, marks) in enumerate(groups.items()):
        colours = [
            COLOURS[2 if not group and "engine" in m.row else index % len(COLOURS)] for m in marks
        ]
        heights, values = [places[id(mark)] for mark in marks], [mark.value for mark in marks]
        look: dict[str, Any] = {
            "color": colours,
            "label": _text(group),
            "error_kw": {"linewidth": 0.8},
        }
        bars = axes.barh(heights, values, 0.9, xerr=_errors(marks), **look)
        axes.bar_label(bars, [wording.figure(mark.value) for mark in marks], padding=3)
    axes.set_yticks(middles, map(_text, by_name))
    axes.set(xlabel=chart.axis, ylim=(edge, 0), xlim=(0, 1.2 * max(m.high for m in chart.marks)))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5))
    axes.xaxis.set_major_formatter(_PLAIN)
    axes.grid(axis="x")
    if not chart.kind.group:
        return edge * _LINE_IN
    _legend(axes)
    return max(edge, 1.2 * len(groups) * _lines(map(_text, groups))) * _LINE_IN


def _curves(axes: Axes, chart: Chart) -> float:
    lines = rankings.grouped(chart.marks, lambda mark: mark.label)
    for index, (name, marks) in enumerate(lines.items()):
        axes.errorbar(
            [mark.row["size"] for mark in marks],
            [mark.value for mark in marks],
            _errors(marks),
            color=COLOURS[index % len(COLOURS)],
            marker="os^"[index % 3],
            markersize=4,
            label=_text(name),
            linestyle="-" if index < len(COLOURS) else "--",
        )
    sizes = {mark.row["size"]: mark.row["sizeText"] for mark in chart.marks}
    ticks = [min(sizes)]
    for size in sorted(sizes):
        if size / ticks[-1] > (max(sizes) / min(sizes)) ** (1 / 6):
            ticks.append(size)
    axes.set(xscale="log", xlabel="message size (log scale)")
    axes.set_xticks(ticks, [sizes[size] for size in ticks])
    _log_costs(axes, chart)
    _legend(axes)
    return max(3.2, 1.1 * _LINE_IN * sum(_lines([_text(name)]) for name in lines))


def _points(axes: Axes, chart: Chart) -> float:
    """The names stand evenly in a column beside the plot, each tied to its point."""
    field = chart.kind.across
    marks = sorted(chart.marks, key=lambda mark: mark.value)
    names = [_text(f"{mark.label}, {mark.row[field]:,} B") for mark in marks]
    front = [mark for mark in marks if f"{field}Unbeaten" in mark.row]
    front.sort(key=lambda mark: mark.row[field])
    stairs = [mark.row[field] for mark in front], [mark.value for mark in front]
    axes.step(*stairs, "D-", where="post", color=COLOURS[-1], label="nothing beats it on both")
    axes.plot([], [], "o", color=COLOURS[-1], label="beaten")
    for index, (mark, name) in enumerate(zip(marks, names, strict=True)):
        colour, place = COLOURS[index % len(COLOURS)], (mark.row[field], mark.value)
        axes.plot(*place, "D" if mark in front else "o", color=colour, clip_on=False)
        axes.annotate(
            name,
            place,
            (1.08, (index + 0.5) / len(marks)),
            textcoords="axes fraction",
            va="center",
            arrowprops={"arrowstyle": "-", "linestyle": ":", "color": colour, "relpos": (0, 0.5)},
        )
    widest = max(1, *(mark.row[field] for mark in marks))
    axes.set(xlabel=chart.kind.across_title, xlim=(0, 1.06 * widest))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5))
    axes.xaxis.set_major_formatter(_PLAIN)
    _log_costs(axes, chart)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    return max(3.2, _LINE_IN * len(marks) * _lines(names))


def _figure(chart: Chart, notes: Sequence[str]) -> Figure:
    """The axes fill the figure. Saving it adds the room that the text round them needs."""
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    paint = {"bars": _bars, "curves": _curves, "points": _points}[chart.kind.form]
    figure.set_size_inches(_WIDTH_IN, paint(axes, chart))

    def write(text: str, above: bool, offset_pt: float, **style: object) -> None:
        axes.annotate(
            text,
            (0, int(above)),
            (0, offset_pt),
            xycoords="axes fraction",
            textcoords="offset points",
            va="bottom" if above else "top",
        ).set(**style)

    caption = _text(chart.caption, _NOTE_COLUMNS)
    gap_pt = 22 if chart.kind.form == "points" else 8
    write(caption, True, gap_pt)
    write(chart.kind.title, True, gap_pt + _LINE_PT * _lines([caption]), size=11, weight="bold")
    write("\n".join(_text(note, _NOTE_COLUMNS) for note in notes), False, -40, size=7.5)
    return figure


def _svg(chart: Chart, notes: Sequence[str]) -> bytes:
    stream = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The text stays text, in the reader's fonts.
        _figure(chart, notes).savefig(
            stream,
            format="svg",
            bbox_inches="tight",
            pad_inches=0.2,
            metadata={"Creator": _SIGNATURE, "Date": None, "Title": chart.kind.title},
        )
    return stream.getvalue()


def _is_chart(path: Path) -> bool:
    """Whether cipherbench wrote this file, so that replacing it loses nothing."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return _SIGNATURE.encode() in stream.read(2048)


def write(
    results: Sequence[Results],
    folder: Path,
    only: Sequence[str],
    sizes: Sequence[int],
    measure: str,
) -> list[Path]:
    """Write the charts that `charts.selected` gives, and return their paths."""
    runs = [versus.Run(series) for series in merge(results)]
    rows = [row for each in records.of(runs) for row in each.rows()]
    chosen = charts.selected(rows, only, sizes, measure)
    if not chosen:
        raise Unusable(
            "there is nothing to chart: no ranked row fits --only, --sizes and --show. "
            "Instruction counts have no time or throughput."
        )
    if len(chosen) > MOST_CHARTS:
        raise Unusable(
            f"that is {len(chosen):,} charts, and the limit is {MOST_CHARTS}. Give --only."
        )
    paths: dict[Path, Chart] = {}
    for name, alike in rankings.grouped(chosen, lambda chart: chart.file).items():
        for count, chart in enumerate(alike, 1):
            paths[folder / (f"{name}--{count}.svg" if count > 1 else f"{name}.svg")] = chart
    if taken := [path for path in paths if path.exists() and not _is_chart(path)]:
        raise Unusable(f"{taken[0]} exists and is not from --svg. Name another folder.")
    provenance = {run.series.label: records.provenance(run) for run in runs}
    folder.mkdir(parents=True, exist_ok=True)
    for path, chart in paths.items():
        notes = dict.fromkeys(provenance[mark.row["run"]] for mark in chart.marks)
        cache.write_whole(path, _svg(chart, list(notes)))
    return list(paths)
