"""Brings results of an earlier format up to the current one."""

import re

from msgspec.structs import replace

from cipherbench.results import FORMAT, Results, Row

_SUITE_NOTE = re.compile(r"Suite ([a-z]+), after ")


def from_format_1(results: Results) -> Results:
    """Format 1 left out a heap of 0, measured or not, and named a study's suite only in a note."""
    heap_was_measured = results.target.core.startswith("cortex-m")

    def with_heap(row: Row) -> Row:
        if row.heap_bytes or row.status != "ok":
            return row
        return replace(row, heap_bytes=0 if heap_was_measured else None)

    suites = (match[1] for note in results.notes if (match := _SUITE_NOTE.match(note)))
    return replace(
        results, format=FORMAT, suite=next(suites, ""), rows=tuple(map(with_heap, results.rows))
    )
