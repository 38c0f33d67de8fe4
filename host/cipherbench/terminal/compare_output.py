"""A comparison as text for a terminal, Markdown for a pull request, and JUnit XML for CI."""

import math
import re
import typing
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from xml.etree import ElementTree

from cipherbench.analysis import wording
from cipherbench.analysis.compare import Change, Comparison, Verdict, overall_growth
from cipherbench.console import printable

MAX_MARKDOWN_ROWS = 150
"""A pull request's comment holds 65,536 characters."""
MAX_TEXT_CHARACTERS = 160
MAX_PASSING_ROWS = 20
_ORDER = typing.get_args(Verdict)
_HEADINGS = ("Verdict", "Case", "Old", "New", "Change", "Note")
_NUMERIC = ("Old", "New", "Change")

Cells = Sequence[str]


def _line(text: str) -> str:
    return printable(" ".join(text.split()))


def _percent(growth: float | None) -> str:
    return "" if growth is None else "from 0" if math.isinf(growth) else f"{growth:+.2%}"


def _title(change: Change) -> str:
    return change.name if change.measure == "speed" else f"{change.name} {change.measure}"


def _cells(change: Change) -> Cells:
    unit = "" if change.measure == "speed" else " B"
    old, new = ("" if v is None else wording.figure(v) + unit for v in (change.old, change.new))
    verdict = change.verdict.upper() if change.fails else change.verdict
    notes = [_line(change.note)[:MAX_TEXT_CHARACTERS]]
    if change.instruction_growth not in (None, change.growth):
        notes.append(f"instructions {_percent(change.instruction_growth)}")
    note = ", ".join(filter(None, notes))
    return (verdict, _line(_title(change)), old, new, _percent(change.growth), note)


def _listed(comparison: Comparison, most: float) -> tuple[list[Cells], list[str]]:
    """Return every failure, worst first, and the largest other changes; and what was left out."""
    changes = [change for change in comparison.changes if change.verdict != "same"]
    changes.sort(key=lambda change: (_ORDER.index(change.verdict), -abs(change.growth or 0)))
    seen: Counter[Verdict] = Counter()
    rows: list[Cells] = []
    for change in changes:
        seen[change.verdict] += 1
        if len(rows) < most and (change.fails or seen[change.verdict] <= MAX_PASSING_ROWS):
            rows.append(_cells(change))
    left_out = len(changes) - len(rows)
    return rows, [f"{left_out:,} more are listed by --format junit."] if left_out else []


def _outcome(comparison: Comparison) -> str:
    counts = Counter(change.verdict for change in comparison.changes)
    names = {"same": "within the limit", "no baseline": "with no baseline"}
    parts = [f"{counts[v]:,} {names.get(v, v)}" for v in _ORDER if counts[v]]
    return f"{'FAILED' if comparison.fails else 'Passed'}: {', '.join(parts)}."


def _has_only_moved(change: Change) -> bool:
    work = change.instruction_growth
    return change.verdict == "slower" and work is not None and work < (change.growth or 0) / 10


def _context(comparison: Comparison) -> Iterator[str]:
    target = comparison.target
    limits = [f"speed {comparison.limit}"]
    limits += [f"{resource} {limit}" for resource, limit in comparison.memory_limits.items()]
    method = "compared exactly" if target.deterministic else "tested against their noise"
    yield (
        f"{target.board}: {wording.clock(target)} for one message, {method}. "
        f"Limits: {', '.join(limits)}."
    )
    if (growth := overall_growth(comparison)) is not None:
        yield f"The geometric mean of all costs moved by {_percent(growth)}."
    if not comparison.new_is_complete:
        yield "The new run was cut off. The rows that it lacks count as missing."
    if any(change.verdict == "unsure" for change in comparison.changes):
        yield "An unsure row is over the limit, but noise can explain it. Run with more --samples."
    if any(map(_has_only_moved, comparison.changes)):
        yield (
            "Some rows are slower with hardly more instructions, as when code or tables have only "
            "moved in memory. --instructions gates on the counts, which do not depend on layout."
        )
    if caveat := wording.caveat(target):
        yield caveat


def _differences(comparison: Comparison) -> Iterator[Cells]:
    """Yield what differs in the build. Of a long list of flags, only the words that differ."""
    for name, old, new in comparison.build_differences:
        before, after = old.split(), new.split()
        if name.endswith(("Flags", " settings")) and set(before) != set(after):
            old = " ".join(word for word in before if word not in after)
            new = " ".join(word for word in after if word not in before)
        yield [_line(cell)[:MAX_TEXT_CHARACTERS] or "(none)" for cell in (name, old, new)]


def _aligned(rows: Sequence[Cells]) -> Iterator[str]:
    """Yield columns that are never wrapped or cut, so that a CI log can be searched for a case."""
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]
    for row in (_HEADINGS, *rows):
        yield "  ".join(
            cell.rjust(width) if heading in _NUMERIC else cell.ljust(width)
            for heading, cell, width in zip(_HEADINGS, row, widths, strict=True)
        ).rstrip()


def text(comparison: Comparison) -> str:
    rows, left_out = _listed(comparison, math.inf)
    differences = [f"  {name}: {old} -> {new}" for name, old, new in _differences(comparison)]
    blocks = (
        [_line(sentence) for sentence in _context(comparison)],
        ["The builds differ:", *differences] if differences else [],
        [*_aligned(rows), *left_out] if rows else [],
        [_outcome(comparison)],
    )
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _escaped(plain: str) -> str:
    """Return text in which Markdown finds no markup, link or mention."""
    inert = re.sub(r"(?<=[@#])|(?<=:)(?=//)|(?<=www)(?=\.)", "\u200b", _line(plain))
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", inert)


def _markdown_table(headings: Cells, rows: Sequence[Cells], numeric: Cells = ()) -> str:
    rule = ["--:" if heading in numeric else "---" for heading in headings]
    lines = (headings, rule, *([_escaped(cell) for cell in row] for row in rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def markdown(comparison: Comparison) -> str:
    rows, left_out = _listed(comparison, MAX_MARKDOWN_ROWS)
    blocks = (
        f"### cipherbench compare\n\n**{_outcome(comparison)}**",
        _markdown_table(_HEADINGS, rows, _NUMERIC),
        *left_out,
        _markdown_table(("Build", "Old", "New"), list(_differences(comparison))),
        "\n".join(f"- {_escaped(sentence)}" for sentence in _context(comparison)),
    )
    return "\n\n".join(filter(None, blocks))


def junit(comparison: Comparison) -> str:
    unjudged = ("unsure", "still failing", "no baseline")
    changes, board = comparison.changes, _line(comparison.target.board)
    totals = {
        "tests": str(len(changes)),
        "failures": str(sum(change.fails for change in changes)),
        "errors": "0",
    }
    root = ElementTree.Element("testsuites", totals)
    skipped = str(sum(change.verdict in unjudged for change in changes))
    suite = ElementTree.SubElement(
        root, "testsuite", totals, name=f"cipherbench {board}", skipped=skipped
    )
    properties = ElementTree.SubElement(suite, "properties")
    for name, old, new in _differences(comparison):
        ElementTree.SubElement(properties, "property", name=name, value=f"{old} -> {new}")
    for change in changes:
        _, title, old, new, growth, note = _cells(change)
        unit = wording.clock(comparison.target) if change.measure == "speed" else ""
        message = _line(
            f"{change.verdict}: {old or 'none'} -> {new or 'none'} {unit} {growth} {note}"
        )
        case = ElementTree.SubElement(
            suite, "testcase", classname=f"{board}.{change.measure}", name=title
        )
        if change.fails:
            ElementTree.SubElement(case, "failure", type=change.verdict, message=message)
        elif change.verdict in unjudged:
            ElementTree.SubElement(case, "skipped", message=message)
        else:
            ElementTree.SubElement(case, "system-out").text = message
    ElementTree.SubElement(suite, "system-out").text = _line(" ".join(_context(comparison)))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode")


FORMATS: dict[str, Callable[[Comparison], str]] = {
    "text": text,
    "markdown": markdown,
    "junit": junit,
}
