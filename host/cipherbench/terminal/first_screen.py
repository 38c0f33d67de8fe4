"""What to choose for each job, in a screenful."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from cipherbench.analysis import leads, licences, wording
from cipherbench.analysis.answers import Answer, Candidate, Pick
from cipherbench.console import printable
from cipherbench.results import Results
from cipherbench.sizes import written

COLUMNS = 100
LINES = 34
"""This leaves room in 40 for the lines of progress above it."""
_HEADINGS = ("µs", "flash B", "RAM B", "licence")
_LABEL_COLUMNS = 12
_NAMED_RIVALS = 4

Cells = Sequence[str]


def _cells(label: str, one: Candidate) -> Cells:
    return (
        label.ljust(_LABEL_COLUMNS) + one.row.case,
        wording.figure(one.time),
        wording.amount(one.memory.flash_bytes),
        wording.amount(one.memory.ram_bytes),
        printable(" ".join(licences.short(one.licence).split())) or "unknown",
    )


def _cut(line: str) -> str:
    return line if len(line) <= COLUMNS else f"{line[: COLUMNS - 3]}..."


def _note(text: str) -> str:
    return _cut(" " * _LABEL_COLUMNS + text)


def _level_note(pick: Pick) -> str:
    """Name as many of the level rivals as fit."""
    for named in range(min(len(pick.level), _NAMED_RIVALS), 0, -1):
        if len(text := wording.level(pick, named)) <= COLUMNS - _LABEL_COLUMNS:
            break
    return _note(text)


def _job(answer: Answer, results: Results) -> Iterator[Cells | str]:
    """Yield a job's rows of cells, and the notes between them."""
    time = results.target.unit if answer.fastest.chosen.microseconds is None else _HEADINGS[0]
    yield (f"{answer.title}, {written(answer.size)}", time, *_HEADINGS[1:])
    picks = (
        ("fastest", answer.fastest, "none"),
        ("smallest", answer.smallest, "unknown: this run did not measure flash"),
        ("permissive", answer.permissive, "none here is known to have a permissive licence"),
    )
    for label, pick, otherwise in picks:
        if not pick:
            yield label.ljust(_LABEL_COLUMNS) + otherwise
            continue
        yield _cells(label, pick.chosen)
        if pick.level and (label == "fastest" or pick.chosen != answer.fastest.chosen):
            yield _level_note(pick)


def jobs(answers: Sequence[Answer], results: Results) -> list[str]:
    """Return the lines of each job, in columns that all share, with an empty line before each."""
    entries = [entry for answer in answers for entry in ("", *_job(answer, results))]
    rows = [entry for entry in entries if not isinstance(entry, str)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(cells: Cells) -> str:
        name, *figures, licence = cells
        right = (cell.rjust(width) for cell, width in zip(figures, widths[1:], strict=False))
        return _cut("  ".join((name.ljust(widths[0]), *right, licence)))

    return [entry if isinstance(entry, str) else line(entry) for entry in entries]


def _put_off(answers: Sequence[Answer], results: Results) -> Iterator[str]:
    chosen = {
        pick.chosen.row.case: pick.chosen.key_setup
        for answer in answers
        for pick in (answer.fastest, answer.smallest, answer.permissive)
        if pick
    }
    for case, key_setup in chosen.items():
        if key_setup and key_setup.deferred:
            cost = wording.cost(key_setup.deferred, results.target)
            yield f"The first message of {case} takes {cost} more, put off from key setup."


def _asides(answers: Sequence[Answer], results: Results) -> Iterator[str]:
    """Yield what else a reader should know, the weightiest first."""
    for row in results.rows:
        if row.status != "ok":
            yield wording.failure(row)
    yield from results.notes
    yield from _put_off(answers, results)
    if results.skipped:
        yield f"{len(results.skipped)} rows cannot run here. --table gives the reasons."


def _wrapped(texts: Iterable[str]) -> list[str]:
    return [
        line
        for text in texts
        for line in textwrap.wrap(printable(text), COLUMNS, subsequent_indent="  ")
    ]


def _pointer(report: str) -> str:
    text = "Every row: --table or {}. Better settings: cipherbench tune aead"
    return text.format(report if len(text) + len(report) <= COLUMNS else "report.html")


def lines(answers: Sequence[Answer], results: Results, report: str) -> list[str]:
    target = results.target
    builds = "; ".join(dict.fromkeys(map(wording.build, results.images)))
    top = [_cut(printable(" ".join(f"{wording.place(results)}; {builds}".split())))]
    top += jobs(answers, results)
    legend = "Times leave out key setup. RAM includes stack and heap."
    if margin := leads.margin(target):
        legend += f" Times within {round(margin * 100, 1):g}% are level."
    end = _wrapped([legend, wording.trust_line(target), _pointer(report), wording.tally(results)])
    asides = _wrapped(_asides(answers, results))
    room = max(LINES - len(top) - len(end) - 1, 2)
    if len(asides) > room:
        asides[room - 1 :] = ["... and more, which --table and the report list."]
    return [*top, "", *asides, *end]
