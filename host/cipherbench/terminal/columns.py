"""Rows of cells as plain columns or Markdown, with text from a file kept as text."""

import re
from collections.abc import Iterator, Sequence

from cipherbench.console import printable

Cells = Sequence[str]


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def aligned(headings: Cells, rows: Sequence[Cells], numeric: Cells = ()) -> Iterator[str]:
    """Yield columns that are never wrapped or cut, so that a CI log can be searched for a case."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for row in (headings, *rows):
        yield "  ".join(
            cell.rjust(width) if heading in numeric else cell.ljust(width)
            for heading, cell, width in zip(headings, row, widths, strict=True)
        ).rstrip()


def escaped(plain: str) -> str:
    """Return text in which Markdown finds no markup, link or mention."""
    inert = re.sub(r"(?<=[@#])|(?<=:)(?=//)|(?<=www)(?=\.)", "\u200b", one_line(plain))
    return re.sub(r"[\\`*_\[\]<>|~&$]", r"\\\g<0>", inert)


def markdown_table(headings: Cells, rows: Sequence[Cells], numeric: Cells = ()) -> str:
    rule = ["--:" if heading in numeric else "---" for heading in headings]
    lines = (headings, rule, *([escaped(cell) for cell in row] for row in rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""
