"""Whether one row is faster than another by enough to say so. Every ranking asks here."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cipherbench.analysis import stats
from cipherbench.catalogue import accuracy
from cipherbench.results import Row, Target

ALPHA = 0.001
"""For one pair. It is strict because a run holds many, and fixed so that no verdict on a pair
depends on which others are shown beside it."""
LAYOUT_MARGIN = 0.025
"""Where code lies in memory moves a real clock by up to this much."""

Pair = tuple[Row, Row]


@dataclass(frozen=True)
class Test:
    """Two rows of a noisy clock, with the test that decides and those that the studies use."""

    faster: Row
    slower: Row
    p_value: float
    differs: bool
    kruskal_wallis: float
    """Over all the rows that the two were ranked among."""
    mann_whitney: float
    """With Bonferroni's correction for the pairs among those rows."""
    cohens_d: float | None


def margin(target: Target) -> float:
    """Return the lead, as a fraction, up to which two figures of one run are level."""
    if model := accuracy.of(target):
        return model.margin
    return 0.0 if target.deterministic else LAYOUT_MARGIN


def level_across(ratio: float, first: Target, second: Target) -> bool:
    """Whether a ratio of figures from two runs is within what their two errors could explain."""
    factor = (1 + margin(first)) * (1 + margin(second))
    return 1 / factor <= ratio <= factor


def _p_values(pairs: Sequence[Pair], target: Target) -> list[float]:
    if target.deterministic or not pairs:
        return [0.0] * len(pairs)
    from cipherbench.analysis import significance

    return significance.each_is_slower([(a.samples, b.samples) for a, b in pairs])


def _is_clear(pair: Pair, p_value: float, target: Target) -> bool:
    first, second = (row.median or 0 for row in pair)
    return first * (1 + margin(target)) < second and p_value <= ALPHA


def clear(pairs: Sequence[Pair], target: Target) -> list[bool]:
    """For each pair of verified rows, whether the first is faster and the two are not level."""
    p_values = _p_values(pairs, target)
    return [_is_clear(pair, p, target) for pair, p in zip(pairs, p_values, strict=True)]


def tests(fields: Sequence[Sequence[Row]], target: Target) -> Iterator[Test]:
    """Yield each pair within each field of rows, given from fastest to slowest."""
    fields = [rows for rows in fields if rows[1:]]
    if not fields:
        return
    from cipherbench.analysis import significance

    overall = significance.kruskal_wallis([[row.samples for row in rows] for rows in fields])
    pairings = [list(itertools.combinations(rows, 2)) for rows in fields]
    every = [pair for pairs in pairings for pair in pairs]
    by_rank = iter(significance.mann_whitney([(a.samples, b.samples) for a, b in every]))
    deciding = iter(_p_values(every, target))
    for kruskal, pairs in zip(overall, pairings, strict=True):
        for faster, slower in pairs:
            p_value = next(deciding)
            yield Test(
                faster, slower, p_value, _is_clear((faster, slower), p_value, target), kruskal,
                min(1.0, next(by_rank) * len(pairs)),
                stats.cohens_d(faster.samples, slower.samples),
            )  # fmt: skip
