"""What to choose for each job, worked out once for the terminal and the page."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from cipherbench.algorithms import Kind
from cipherbench.analysis import leads, licences, memory, wording
from cipherbench.results import Results, Row, Target

JOBS: dict[Kind, str] = {
    "aead": "Authenticated encryption",
    "mode": "Plain encryption",
    "mac": "MAC",
    "hash": "Hash",
}

Decider = Literal["speed", "flash", "RAM", "licence", "nothing"]
_TIE_BREAKERS: tuple[Decider, ...] = ("flash", "RAM", "licence")


@dataclass(frozen=True)
class Candidate:
    """One verified case at one size. None is a figure that is not known."""

    row: Row
    microseconds: float | None
    memory: memory.Memory
    licence: str
    """An SPDX expression, or nothing if the run did not record it."""
    key_setup: Row | None

    @property
    def time(self) -> float:
        """In microseconds, or in the clock's own unit where it has no rate."""
        return self.microseconds or self.row.median or 0.0

    @property
    def permissive(self) -> bool:
        return licences.is_permissive(self.licence)


@dataclass(frozen=True)
class Pick:
    chosen: Candidate
    decided_by: Decider
    """`nothing`: those that are level cannot be told apart, and `chosen` is just the first."""
    level: tuple[Candidate, ...] = ()
    """The others whose speed cannot be told from the lowest figure's, which may be among them."""


@dataclass(frozen=True)
class Answer:
    """One job, at one size and in one direction."""

    kind: Kind
    size: int
    op: str
    candidates: tuple[Candidate, ...]
    """From the lowest figure to the highest."""
    fastest: Pick
    smallest: Pick | None
    """By flash, then RAM. None if flash was not measured."""
    permissive: Pick | None
    """The fastest under a permissive licence, if any is known to be."""

    @property
    def title(self) -> str:
        return JOBS[self.kind]


def eligible(results: Results) -> list[Row]:
    """Return the message rows that can be recommended.

    The algorithm is known and fit for new designs, the figure is more than a driver's overhead,
    and the provider failed in that algorithm at no size and in neither direction.
    """
    failed = {
        (row.id.provider, row.id.algorithm)
        for row in results.rows
        if row.status in ("wrong", "error")
    }
    return [
        row
        for row in results.rows
        if row.status == "ok"
        and row.size
        and row.id.known
        and not (row.id.unfit or row.overhead_only)
        and (row.id.provider, row.id.algorithm) not in failed
    ]


def _or_last(size_bytes: int | None) -> float:
    return math.inf if size_bytes is None else size_bytes


def _fastest(field: Sequence[Candidate], target: Target) -> Pick:
    """Where speeds are level, flash decides, then RAM, then the licence."""
    first, *rest = field
    beaten = leads.clear([(first.row, other.row) for other in rest], target)
    level = [first, *(other for other, lost in zip(rest, beaten, strict=True) if not lost)]
    left = level
    decided_by: Decider = "nothing" if level[1:] else "speed"
    for decider in _TIE_BREAKERS:
        scores = [_score(one, decider) for one in left]
        known = [score for score in scores if score is not None]
        if len(known) == len(left) and len(set(known)) > 1:
            left = [one for one, score in zip(left, known, strict=True) if score == min(known)]
            decided_by = decider
    return Pick(left[0], decided_by, tuple(one for one in level if one is not left[0]))


def _score(candidate: Candidate, decider: Decider) -> int | None:
    """Lower is better. A figure that is unknown for any candidate decides nothing."""
    scores = {
        "flash": candidate.memory.flash_bytes,
        "RAM": candidate.memory.ram_bytes,
        "licence": int(not candidate.permissive),
    }
    return scores.get(decider)


def _smallest(field: Sequence[Candidate]) -> Pick | None:
    chosen = min(
        field, key=lambda one: (_or_last(one.memory.flash_bytes), _or_last(one.memory.ram_bytes))
    )
    return None if chosen.memory.flash_bytes is None else Pick(chosen, "flash")


def _same_task(rows: Sequence[Row]) -> list[Row]:
    """Return the rows of the size and lengths that most ran: encryption and the largest first."""

    def task(row: Row) -> tuple[bool, int, int, int]:
        return not row.id.decrypts, row.size, row.aad, row.tag

    entrants = Counter(map(task, rows))
    chosen = max(entrants, key=lambda one: (one[0], entrants[one], one))
    return [row for row in rows if task(row) == chosen]


def of(results: Results, size: int | None = None) -> list[Answer]:
    """Return an answer for each job that the run has a candidate for.

    Without `size`, a job is judged at the largest of the sizes that most of its candidates ran.
    """
    needs, licence_of = memory.by_row(results), licences.by_provider(results)
    key_setups = {row.footprint_key: row for row in results.rows if row.samples and not row.size}
    rows = [row for row in eligible(results) if size in (None, row.size)]

    def candidate(row: Row) -> Candidate:
        return Candidate(
            row,
            wording.microseconds(row.median, results.target),
            needs[row.key],
            licence_of.get(row.id.provider, ""),
            key_setups.get(row.case),
        )

    def answer(kind: Kind, entrants: Sequence[Row]) -> Answer:
        ranked = sorted(_same_task(entrants), key=lambda row: (row.median, row.case))
        field = tuple(map(candidate, ranked))
        permissive = [one for one in field if one.permissive]
        return Answer(
            kind,
            ranked[0].size,
            ranked[0].id.op,
            field,
            _fastest(field, results.target),
            _smallest(field),
            _fastest(permissive, results.target) if permissive else None,
        )

    by_kind = {kind: [row for row in rows if row.id.kind == kind] for kind in JOBS}
    return [answer(kind, entrants) for kind, entrants in by_kind.items() if entrants]
