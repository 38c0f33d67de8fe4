"""A profile on standard output."""

import textwrap
from collections.abc import Iterator, Sequence

from cipherbench.catalogue import accuracy
from cipherbench.results import Results
from cipherbench.terminal import columns, table
from cipherbench.workflows.profile.profiler import JSON_NAME, Profile
from cipherbench.workflows.profile.tally import Function, Line

_MOST_ROWS = 12
_WIDEST_TEXT = 100
_LABELS = {
    "execution": "execution",
    "load_stalls": "load stalls",
    "branches": "branches",
    "flash_fetches": "waiting for flash fetches",
    "flash_data": "waiting for flash data",
    "engine": "waiting for the engine",
}
_FIGURES = ("cycles", "share")


def _figures(cycles: int, profile: Profile) -> tuple[str, str]:
    return f"{cycles:,}", f"{cycles / (profile.cycles or 1):.1%}"


def _name(part: Function | Line) -> str:
    if isinstance(part, Function):
        return part.name
    return f"{part.file}:{part.line} in {part.function}" if part.line else part.function


def _dearest(what: str, parts: Sequence[Function | Line], profile: Profile) -> Iterator[str]:
    shown = parts if len(parts) <= _MOST_ROWS + 1 else parts[:_MOST_ROWS]
    rows = [(*_figures(part.cycles, profile), _name(part)) for part in shown]
    if rest := parts[len(shown) :]:
        cycles = sum(part.cycles for part in rest)
        rows.append((*_figures(cycles, profile), f"({len(rest)} more in {JSON_NAME})"))
    yield ""
    yield from columns.aligned((*_FIGURES, what), rows, _FIGURES)


def _remarks(results: Results) -> Iterator[str]:
    if results.rows[0].overhead_only:
        yield "The model gives this engine no latency, so this is the cost of its driver alone."
    elif results.rows[0].engine:
        yield "Polling an engine counts as the cycles of the loop that polls."
    if known := accuracy.of(results.target):
        yield f"These cycles are modelled: {known.brief}."


def _lines(profile: Profile, results: Results) -> Iterator[str]:
    yield from table.heading(results)
    yield ""
    if profile.size:
        per_byte = f"{profile.cycles / profile.size:,.1f} a byte"
        yield f"{profile.case}, {profile.size:,} bytes: {profile.cycles:,} cycles, {per_byte}"
    else:
        yield f"{profile.case}: {profile.cycles:,} cycles"
    rows = [(*_figures(count, profile), _LABELS[cause]) for cause, count in profile.causes.items()]
    yield ""
    yield from columns.aligned((*_FIGURES, "cause"), rows, _FIGURES)
    yield from _dearest("function", profile.functions, profile)
    yield from _dearest("line", profile.lines, profile)
    yield ""
    for remark in _remarks(results):
        yield from textwrap.wrap(remark, _WIDEST_TEXT)


def show(profile: Profile, results: Results) -> None:
    table.write(_lines(profile, results))
