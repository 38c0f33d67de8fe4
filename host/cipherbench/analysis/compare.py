"""Decides what changed between a baseline and a new run. docs/compare.md gives the rules."""

import dataclasses
import math
import statistics
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from cipherbench.analysis import stats
from cipherbench.analysis.merge import build_facts
from cipherbench.analysis.wording import row_name
from cipherbench.errors import Unusable
from cipherbench.results import Results, Row, Target

FAMILY_ALPHA = 0.001
"""On a noisy clock, the accepted chance of a false alarm anywhere in one comparison."""

Resource = Literal["flash", "RAM", "stack", "heap"]
Verdict = Literal[
    "wrong", "error", "lost", "missing", "slower", "larger",
    "unsure", "still failing", "no baseline", "grew", "faster", "smaller", "same",
]  # fmt: skip
FAILING: tuple[Verdict, ...] = ("wrong", "error", "lost", "missing", "slower", "larger")


@dataclass(frozen=True)
class Limit:
    """The growth that is allowed: a percentage, or else bytes."""

    amount: float
    relative: bool = True

    def exceeded(self, old: float, new: float) -> bool:
        allowed = old * self.amount / 100 if self.relative else self.amount
        return new - old > allowed and not math.isclose(new - old, allowed)

    def __str__(self) -> str:
        return f"{self.amount:g}%" if self.relative else f"{self.amount:,.0f} B"


@dataclass(frozen=True)
class Change:
    """One figure, before and after."""

    name: str
    measure: Resource | Literal["speed"]
    verdict: Verdict
    old: float | None
    new: float | None
    note: str = ""
    instruction_growth: float | None = None
    """Beside modelled cycles, this tells more work from the same work at other addresses."""

    @property
    def fails(self) -> bool:
        return self.verdict in FAILING

    @property
    def growth(self) -> float | None:
        if self.old is None or self.new is None:
            return None
        return self.new / self.old - 1 if self.old else math.inf if self.new else 0.0


@dataclass(frozen=True)
class Comparison:
    target: Target
    limit: Limit
    memory_limits: Mapping[Resource, Limit]
    changes: tuple[Change, ...]
    build_differences: tuple[tuple[str, str, str], ...]
    """Name, old value, new value."""
    new_is_complete: bool

    @property
    def fails(self) -> bool:
        return any(change.fails for change in self.changes)


def _check_comparable(old: Results, new: Results) -> None:
    kinds = {
        "board": "boards", "core": "cores", "clock": "clocks", "unit": "units",
        "model_version": "timing-model versions",
    }  # fmt: skip
    for field, kind in kinds.items():
        before, after = getattr(old.target, field), getattr(new.target, field)
        if before != after:
            raise Unusable(
                f"the runs have unlike {kind}: {before} and {after}. Record a new baseline, "
                "or set the runs side by side with `cipherbench report`."
            )
    if not old.complete:
        raise Unusable("the baseline is unfinished: its run was cut off. Record it again.")
    if not any(row.status == "ok" for row in old.rows):
        raise Unusable("the baseline has no row with a figure. Record it again.")
    if not {row.key for row in old.rows} & {row.key for row in new.rows}:
        raise Unusable(
            "the runs have no rows in common. "
            "Run the same cases and sizes, with the same --aad, --tag and --nonce."
        )


def _speed(old: Row | None, new: Row | None, limit: Limit) -> Change:
    """Judge one row by its medians alone."""
    before, after = old.median if old else None, new.median if new else None
    verdict: Verdict = "same"
    note = "driver overhead only" if new and new.overhead_only else ""
    if new is None:
        verdict = "missing"
    elif new.status != "ok":
        verdict = "still failing" if old and old.status == new.status else new.status
        note = f"{new.status} {new.detail}".strip() if verdict != new.status else new.detail
    elif old is None or before is None or after is None:
        verdict, note = "no baseline", f"was {old.status}" if old else ""
    elif old.overhead_only != new.overhead_only:
        verdict, after, note = "missing", None, "only one run has the engine's latency"
    elif limit.exceeded(before, after):
        verdict = "slower"
    elif limit.exceeded(after, before):
        verdict = "faster"
    row = new or old
    assert row
    work = None
    if old and new and old.instructions and new.instructions:
        work = new.instructions / old.instructions - 1
    return Change(row_name(row), "speed", verdict, before, after, note, work)


def _against_noise(changes: list[Change], pairs: Mapping[int, tuple[Row, Row]]) -> Iterator[Change]:
    """Yield the changes, with those that noise can explain made `unsure` or `same`."""
    from cipherbench.analysis import significance

    samples = {index: (old.samples, new.samples) for index, (old, new) in pairs.items()}
    rising = list(samples.values())
    p_values = {
        verdict: dict(zip(samples, significance.second_is_slower(tested), strict=True))
        for verdict, tested in (("slower", rising), ("faster", [pair[::-1] for pair in rising]))
    }
    for index, change in enumerate(changes):
        if change.verdict not in p_values:
            yield change
        elif index not in samples:
            yield dataclasses.replace(change, note="one sample cannot show noise")
        else:
            p_value, effect = p_values[change.verdict][index], stats.cohens_d(*samples[index])
            doubt: Verdict = "unsure" if change.verdict == "slower" else "same"
            note = f"p = {p_value:.2g}" if p_value >= 1e-9 else "p < 1e-9"
            yield dataclasses.replace(
                change,
                verdict=change.verdict if p_value <= FAMILY_ALPHA else doubt,
                note=note if effect is None else f"{note}, d = {effect:.1f}",
            )


def _speeds(old: Results, new: Results, limit: Limit) -> list[Change]:
    before, after = ({row.key: row for row in run.rows} for run in (old, new))
    keys = list(before | after)
    changes = [_speed(before.get(key), after.get(key), limit) for key in keys]
    if new.target.deterministic or not any(c.verdict in ("slower", "faster") for c in changes):
        return changes
    pairs = {
        index: (before[key], after[key])
        for index, key in enumerate(keys)
        if changes[index].growth is not None
        and len(before[key].samples) + len(after[key].samples) > 2
    }
    return list(_against_noise(changes, pairs))


def _memory(results: Results, rows: list[Row]) -> dict[Resource, dict[str, int]]:
    """Return each resource's bytes by user. RAM is static RAM and the context."""
    stacks: dict[str, int] = {}
    contexts: dict[str, int] = {}
    heaps: dict[str, int] = {}
    for row in rows:
        key = row.footprint_key
        contexts[key] = max(row.context_bytes or 0, contexts.get(key, 0))
        if row.stack_bytes is not None:
            stacks[row.case] = max(row.stack_bytes, stacks.get(row.case, 0))
        if row.heap_bytes is not None:
            heaps[key] = max(row.heap_bytes, heaps.get(key, 0))
    linked = {footprint.case: footprint for footprint in results.footprints}
    return {
        "flash": {name: each.flash_bytes for name, each in linked.items()},
        "RAM": {name: each.ram_bytes + contexts.get(name, 0) for name, each in linked.items()},
        "stack": stacks,
        "heap": heaps,
    }


def _footprints(old: Results, new: Results, limits: Mapping[Resource, Limit]) -> Iterator[Change]:
    keys = [{row.key for row in run.rows if row.status == "ok"} for run in (old, new)]
    shared = keys[0] & keys[1]
    before, after = (_memory(run, [r for r in run.rows if r.key in shared]) for run in (old, new))
    for resource, figures in before.items():
        limit = limits.get(resource)
        if limit and not figures and shared:
            raise Unusable(
                f"the baseline has no {resource} figures to hold a limit against. "
                "Record one that has footprints, or leave the limit out."
            )
        for name, was in figures.items():
            now = after[resource].get(name)
            if now is None:
                if limit:
                    yield Change(name, resource, "missing", was, None)
            elif limit and limit.exceeded(was, now):
                yield Change(name, resource, "larger", was, now)
            elif now != was:
                yield Change(name, resource, "grew" if now > was else "smaller", was, now)
            elif limit:
                yield Change(name, resource, "same", was, now)


def overall_growth(comparison: Comparison) -> float | None:
    """Return the geometric mean of the change in cost, over the rows that both runs measured."""
    ratios = [c.new / c.old for c in comparison.changes if c.measure == "speed" and c.old and c.new]
    return statistics.geometric_mean(ratios) - 1 if ratios else None


def _as_instructions(results: Results) -> Results:
    if any(row.samples and row.instructions is None for row in results.rows):
        raise Unusable(
            f"this {results.target.clock} run has no instruction counts. Leave out --instructions."
        )
    rows = (replace(r, samples=(r.instructions,)) if r.samples else r for r in results.rows)
    return replace(results, rows=tuple(rows), target=replace(results.target, unit="instructions"))


def compare(
    old: Results,
    new: Results,
    limit: Limit,
    memory_limits: Mapping[Resource, Limit],
    instructions: bool = False,
) -> Comparison:
    _check_comparable(old, new)
    if instructions:
        old, new = _as_instructions(old), _as_instructions(new)
    before, after = build_facts(old), build_facts(new)
    return Comparison(
        new.target,
        limit,
        memory_limits,
        (*_speeds(old, new, limit), *_footprints(old, new, memory_limits)),
        tuple(
            (name, before.get(name, ""), after.get(name, ""))
            for name in before | after
            if before.get(name, "") != after.get(name, "")
        ),
        new.complete,
    )
