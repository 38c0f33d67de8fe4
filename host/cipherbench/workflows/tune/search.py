"""Chooses which builds to try. An estimate only ever picks a build, and is never reported."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cipherbench.workflows.tune.variants import Choice, Figures, Request, Space, Trial, Variant

BUILDS_IN_A_ROUND = 6
SHUFFLED_BUILDS = 2
SHUFFLES = 6
SLACK = 0.05
"""How far an estimate may miss the budget, or the best time, and still be tried."""

Trials = Mapping[Variant, Trial]


class _Cost(NamedTuple):
    median: float
    flash_bytes: float
    ram_bytes: float


def _cost(figures: Figures) -> _Cost:
    return _Cost(figures.median, figures.flash_bytes, figures.ram_bytes)


def first_round(spaces: Iterable[Space], request: Request) -> list[Variant]:
    """Return each provider's starting build, and every build one choice away from it."""
    if request.exhaustive:
        return [variant for space in spaces for variant in space]
    near = (
        space.origin.choosing(index, choice)
        for space in spaces
        for index, axis in enumerate(space.axes)
        for choice in axis
    )
    return list(dict.fromkeys(near))


def _estimates(space: Space, trials: Trials) -> Iterator[tuple[Variant, _Cost]]:
    """Estimate each untried build: the nearest tried one, and the effect of each choice alone."""
    alone: dict[tuple[int, Choice], _Cost] = {}
    for index, axis in enumerate(space.axes):
        for choice in axis:
            if figures := trials[space.origin.choosing(index, choice)].figures:
                alone[index, choice] = _cost(figures)
    known = [variant for variant in space if alone.keys() >= set(enumerate(variant.choices))]
    tried = {
        variant: _cost(trial.figures)
        for variant in known
        if (trial := trials.get(variant)) and trial.figures and not trial.objection
    }

    def changes(old: Variant, new: Variant) -> list[tuple[_Cost, _Cost]]:
        pairs = enumerate(zip(old.choices, new.choices, strict=True))
        return [(alone[index, was], alone[index, now]) for index, (was, now) in pairs if was != now]

    for variant in (variant for variant in known if tried and variant not in trials):
        # The level changes what every other choice costs, so one at the same level is nearer.
        nearest = min(
            tried, key=lambda old: (old.level != variant.level, len(changes(old, variant)))
        )
        steps = changes(nearest, variant)
        parts = (
            start + sum(now[part] - was[part] for was, now in steps)
            for part, start in enumerate(tried[nearest])
        )
        yield variant, _Cost(*parts)


def ranked(trials: Iterable[Trial], request: Request) -> list[tuple[Trial, Figures]]:
    """Return the builds that may win: those that fit by speed, then the rest by their excess."""
    sound = [(trial, trial.figures) for trial in trials if trial.figures and not trial.objection]
    return sorted(sound, key=lambda pair: _rank(_cost(pair[1]), request))


def _rank(cost: _Cost, request: Request) -> tuple[float, _Cost]:
    return request.excess(cost.flash_bytes, cost.ram_bytes), cost


def next_round(spaces: Sequence[Space], trials: Trials, request: Request) -> list[Variant]:
    """Return the untried builds that may beat the best so far."""
    costs = [_cost(figures) for _, figures in ranked(trials.values(), request)]
    estimates = dict(pair for space in spaces for pair in _estimates(space, trials))
    if not costs or not estimates:
        return []
    least_excess, best = _rank(costs[0], request)
    ranks = {variant: _rank(cost, request) for variant, cost in estimates.items()}
    hopeful = [
        variant
        for variant, (excess, cost) in ranks.items()
        if excess <= least_excess + SLACK
        and (least_excess > 0 or cost.median <= best.median * (1 + SLACK))
    ]
    # Half are the likeliest to fit, and half the fastest that may.
    likeliest = sorted(hopeful, key=ranks.__getitem__)
    fastest = sorted(hopeful, key=estimates.__getitem__)
    both = dict.fromkeys(v for pair in zip(likeliest, fastest, strict=True) for v in pair)
    return list(both)[:BUILDS_IN_A_ROUND]


def smallest(spaces: Sequence[Space], trials: Trials, request: Request) -> list[Variant]:
    """Return the untried builds that may take the least flash, and the least RAM."""
    costs = [_cost(figures) for _, figures in ranked(trials.values(), request)]
    estimates = dict(pair for space in spaces for pair in _estimates(space, trials))
    found = []
    for part in (1, 2) if costs and estimates else ():
        least = min(estimates, key=lambda variant: estimates[variant][part])
        if estimates[least][part] < min(cost[part] for cost in costs) * (1 - SLACK):
            found.append(least)
    return found


def shuffles(trials: Trials, request: Request) -> list[Variant]:
    """Return the leaders with their functions in other orders, which a flash cache may prefer."""
    leaders = ranked(trials.values(), request)[:SHUFFLED_BUILDS]
    return [
        replace(trial.variant, shuffle=seed)
        for trial, figures in leaders
        if not request.excess(figures.flash_bytes, figures.ram_bytes)
        for seed in range(1, SHUFFLES + 1)
    ]
