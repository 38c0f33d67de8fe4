"""The same task done by several sides, judged at every size that two of them ran."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cipherbench.analysis import leads, rankings
from cipherbench.results import Row, Target


@dataclass(frozen=True)
class Entry:
    row: Row
    target: Target


Task = tuple[str, Sequence[Mapping[int, Entry]]]
"""A title, and each side's entry at each size."""


class Outcome(NamedTuple):
    verdict: leads.Verdict
    """Never `slower`: it is said of the side with the lowest figure."""
    leaders: tuple[int, ...]
    """That side, and those that it does not clearly beat."""


@dataclass(frozen=True)
class Heat:
    """One task at one size."""

    size: int
    entries: tuple[Entry | None, ...]
    """None is a side that did not run it."""
    order: tuple[int, ...]
    """The sides that ran, from the least time to the most."""
    outcome: Outcome

    def ratio(self, side: int, other: int) -> float | None:
        """Return one side's time over another's."""
        own, others = self.entries[side], self.entries[other]
        if not (own and others and (counts := rankings.ratio(own.row, others.row))):
            return None
        return counts * leads.time_factor(others.target, own.target)

    @property
    def lead(self) -> float | None:
        """The second side's time over the first's."""
        return self.ratio(self.order[1], self.order[0])

    def verdict(self, side: int) -> leads.Verdict:
        return self.outcome.verdict if side in self.outcome.leaders else "slower"


@dataclass(frozen=True)
class Contest:
    title: str
    heats: Sequence[Heat]
    """By rising size."""

    @property
    def example(self) -> Row:
        return next(entry.row for entry in self.heats[-1].entries if entry)

    @property
    def outcome(self) -> Outcome | None:
        """What is true at every size. None if it depends on the size."""
        first, *others = self.stretches
        return None if others else first[0].outcome

    @property
    def stretches(self) -> list[list[Heat]]:
        """The heats, with neighbours of one outcome together."""
        return [list(same) for _, same in itertools.groupby(self.heats, lambda one: one.outcome)]


def lowest(rows: Iterable[Row], target: Target) -> dict[int, Entry]:
    """Return the lowest figure among some rows of a run, at each size."""
    fields = rankings.grouped(rows, lambda row: row.size)
    return {size: Entry(min(same, key=rankings.cost), target) for size, same in fields.items()}


def by_size(judged: Iterable[Contest]) -> dict[int, list[Heat]]:
    """Return the heats by rising size, with key setup last."""
    heats = rankings.grouped((heat for one in judged for heat in one.heats), lambda one: one.size)
    return {size: heats[size] for size in sorted(heats, key=lambda size: (not size, size))}


def _order(field: Mapping[int, Entry]) -> tuple[int, ...]:
    clock = next(iter(field.values())).target

    def time(side: int) -> float:
        return rankings.cost(field[side].row) * leads.time_factor(clock, field[side].target)

    return tuple(sorted(field, key=time))


def _verdicts(pairs: Iterable[tuple[Entry, Entry]]) -> list[leads.Verdict]:
    """Judge all the pairs of two targets in one call, which is much quicker than each alone."""
    found: dict[int, leads.Verdict] = {}
    batches = rankings.grouped(enumerate(pairs), lambda one: tuple(e.target for e in one[1]))
    for (target, other), batch in batches.items():
        verdicts = leads.judge([(one.row, two.row) for _, (one, two) in batch], target, other)
        found |= zip((index for index, _ in batch), verdicts, strict=True)
    return [found[index] for index in sorted(found)]


def _outcome(first: int, against: Mapping[int, leads.Verdict]) -> Outcome:
    unbeaten = {side: verdict for side, verdict in against.items() if verdict != "faster"}
    if not unbeaten:
        return Outcome("faster", (first,))
    level = set(unbeaten.values()) == {"level"}
    return Outcome("level" if level else "cannot tell", tuple(sorted([first, *unbeaten])))


def judge(tasks: Sequence[Task]) -> list[Contest]:
    """Return a contest for each task that two sides did at one size or more."""
    fields = []
    for number, (_, sides) in enumerate(tasks):
        for size in sorted(set().union(*sides)):
            field = {side: own[size] for side, own in enumerate(sides) if size in own}
            if len(field) > 1:
                fields.append((number, size, field, _order(field)))
    pairs = ((field[order[0]], field[side]) for *_, field, order in fields for side in order[1:])
    verdicts = iter(_verdicts(pairs))
    heats: dict[int, list[Heat]] = {}
    for number, size, field, order in fields:
        entries = tuple(field.get(side) for side in range(len(tasks[number][1])))
        outcome = _outcome(order[0], {side: next(verdicts) for side in order[1:]})
        heats.setdefault(number, []).append(Heat(size, entries, order, outcome))
    return [Contest(tasks[number][0], own) for number, own in heats.items()]
