"""Runs against each other: which board or build is faster, and what a new release changed."""

import itertools
import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from cipherbench.analysis import answers, leads, memory, rankings, wording
from cipherbench.analysis.memory import Memory
from cipherbench.analysis.merge import Series, build_facts
from cipherbench.analysis.rankings import Job, Rankings, grouped
from cipherbench.results import Row, Target

_BUILD_FACTS = ("Runtime", "Compiler", "Flags", "C library", "Memory")


def scale(target: Target) -> str:
    """Return the name of a kind of clock. Only figures of one kind are compared."""
    version = f" (model version {target.model_version})" if target.model_version else ""
    return wording.clock(target) + version


class Run:
    """A series, with what is worked out from it once."""

    def __init__(self, series: Series) -> None:
        self.series, self.results, self.target = series, series.results, series.results.target
        self.rankings: Rankings = rankings.rank(self.results)
        self.answers = answers.of(self.results)
        self.needs = memory.by_row(self.results)


@dataclass(frozen=True)
class Entry:
    run: Run
    row: Row

    @property
    def memory(self) -> Memory:
        return self.run.needs[self.row.key]


@dataclass(frozen=True)
class Contest:
    """One task, with the lowest figure of each side. None is a side that did not run it."""

    title: str
    entries: tuple[Entry | None, ...]
    first: Entry
    second: Entry
    ratio: float | None
    """The second's time over the first's."""
    level: bool


def _within_error(ratio: float, first: Target, second: Target) -> bool:
    """Two runs on one board are judged as two rows of one run are."""
    if first.board == second.board:
        return max(ratio, 1 / ratio) <= 1 + leads.margin(first)
    return leads.level_across(ratio, first, second)


def _contests(tasks: Sequence[tuple[str, Sequence[Entry | None]]]) -> list[Contest]:
    """Judge by time, or by the count if any of the clocks has no rate."""
    podiums, pairs = [], []
    for _, entries in tasks:
        ran = [one for one in entries if one]
        rates = [wording.microseconds(1, one.run.target) for one in ran]
        factors = [rate for rate in rates if rate] if all(rates) else [1.0] * len(ran)
        timed = [
            (replace(one.row, samples=tuple(factor * each for each in one.row.samples)), one)
            for one, factor in zip(ran, factors, strict=True)
        ]
        (best, first), (next_best, second) = sorted(timed, key=lambda t: rankings.cost(t[0]))[:2]
        podiums.append((first, second))
        pairs.append((best, next_best))
    clear = leads.clear(pairs, podiums[0][0].run.target) if tasks else []
    contests = []
    for (title, entries), (first, second), pair, won in zip(
        tasks, podiums, pairs, clear, strict=True
    ):
        ratio = rankings.ratio(pair[1], pair[0])
        within = bool(ratio and _within_error(ratio, first.run.target, second.run.target))
        contests.append(Contest(title, tuple(entries), first, second, ratio, within or not won))
    return contests


@dataclass(frozen=True)
class SameCode:
    """Ratios of counts between two runs, for the cases that both ran."""

    cases: int
    median: float
    """Not a mean, as a library may have other defaults on another architecture."""
    least: float
    most: float
    level: bool


@dataclass(frozen=True)
class Match:
    """Runs on one kind of clock."""

    scale: str
    runs: Sequence[Run]
    jobs: Sequence[Contest]
    """Each with the best that a run has among the fit algorithms that all of them ran."""
    algorithms: Sequence[Contest]

    def wins(self, run: Run) -> int:
        return sum(not one.level and one.first.run is run for one in self.algorithms)

    def providers_only_in(self, run: Run) -> list[str]:
        """Return those of a run's providers that another run lacks."""
        ran = {one: {row.id.provider for row in one.results.rows} for one in self.runs}
        return sorted(ran[run] - set.intersection(*ran.values()))

    def same_code(self, run: Run) -> SameCode | None:
        """Return a run against the first one, over the software cases that both ran."""
        first = self.runs[0]
        ratios: list[float] = []
        for job, by_size in first.rankings.items():
            others = run.rankings.get(job, {})
            if size := _shared_size([list(by_size), list(others)]):
                before = {row.case: row for row in by_size[size] if not row.engine}
                pairs = ((row, before[row.case]) for row in others[size] if row.case in before)
                ratios += filter(None, itertools.starmap(rankings.ratio, pairs))
        if not ratios:
            return None
        median = statistics.median(ratios)
        level = _within_error(median, first.target, run.target)
        return SameCode(len(ratios), median, min(ratios), max(ratios), level)


def _shared_size(fields: Sequence[Sequence[int]]) -> int | None:
    """Return the largest of the sizes that most ran, if at least two did."""
    sizes = grouped(itertools.chain(*fields), int)
    size = max(sizes, key=lambda one: (len(sizes[one]), one), default=0)
    return size if len(sizes.get(size, ())) > 1 else None


def _job_tasks(runs: Sequence[Run]) -> Iterator[tuple[str, list[Entry | None]]]:
    eligible = [answers.eligible(run.results) for run in runs]
    for kind, title in answers.JOBS.items():
        fields = [
            grouped(
                (row for row in rows if row.id.kind == kind),
                lambda row: (not row.id.decrypts, row.size, row.aad, row.tag),
            )
            for rows in eligible
        ]
        tasks = grouped(itertools.chain(*fields), lambda task: task)
        if shared := [task for task, runners in tasks.items() if runners[1:]]:
            task = max(shared, key=lambda one: (len(tasks[one]), one))
            ran = [{row.id.algorithm for row in field[task]} for field in fields if task in field]
            common = set.intersection(*ran)
            entrants = [[r for r in f.get(task, ()) if r.id.algorithm in common] for f in fields]
            if common:
                yield title, [
                    Entry(run, min(rows, key=rankings.cost)) if rows else None
                    for run, rows in zip(runs, entrants, strict=True)
                ]  # fmt: skip


def _algorithm_tasks(runs: Sequence[Run]) -> Iterator[tuple[str, list[Entry | None]]]:
    done = set()
    for job in dict.fromkeys(job for run in runs for job in run.rankings):
        fields = [run.rankings.get(job, {}) for run in runs]
        size = _shared_size([list(field) for field in fields])
        if size and (job.algorithm, job.shape) not in done:
            done.add((job.algorithm, job.shape))
            entries = [
                Entry(run, field[size][0]) if size in field else None
                for run, field in zip(runs, fields, strict=True)
            ]
            yield next(filter(None, entries)).row.id.title, entries


def matches(runs: Sequence[Run], steps: Sequence["Upgrade"]) -> list[Match]:
    """Return a match for each kind of clock on which several runs did the same work.

    Two runs that are the ends of an upgrade need none.
    """
    told = [{step.old.run, step.new.run} for step in steps]
    found = (
        Match(name, alike, _contests([*_job_tasks(alike)]), _contests([*_algorithm_tasks(alike)]))
        for name, alike in grouped(runs, lambda run: scale(run.target)).items()
        if alike[1:] and set(alike) not in told
    )
    return [match for match in found if match.jobs or match.algorithms]


@dataclass(frozen=True)
class Release:
    """One provider of one version of a library, in one run."""

    run: Run
    provider: str
    library: str
    version: str

    @property
    def rows(self) -> dict[Job, dict[int, Row]]:
        found: dict[Job, dict[int, Row]] = {}
        for job, by_size in self.run.rankings.items():
            for row in itertools.chain(*by_size.values()):
                if row.id.provider == self.provider:
                    found.setdefault(job, {})[row.size] = row
        return found


@dataclass(frozen=True)
class Upgrade:
    old: Release
    new: Release
    cases: Sequence[Contest]
    """The largest change first, and key setups last. Entries are the old row, then the new."""
    only_old: Sequence[str]
    only_new: Sequence[str]
    """The algorithms that only one of the two has a figure for."""
    also_differ: Sequence[str]
    """The facts of the two builds that differ beside the library."""

    def count(self, side: int) -> int:
        """Return in how many cases the old (0) or the new (1) release is clearly faster."""
        return sum(not one.level and one.first is one.entries[side] for one in self.cases)


def _upgrade(old: Release, new: Release) -> Upgrade:
    before, after = old.rows, new.rows
    tasks = []
    for job, by_size in before.items():
        if (size := _shared_size([list(by_size), list(after.get(job, ()))])) is not None:
            entries = Entry(old.run, by_size[size]), Entry(new.run, after[job][size])
            tasks.append((by_size[size].id.title, entries))
    had, has = ({job.algorithm for job in rows} for rows in (before, after))
    first, second = build_facts(old.run.results), build_facts(new.run.results)
    differ = [name for name in _BUILD_FACTS if first.get(name) != second.get(name)]
    cases = sorted(_contests(tasks), key=lambda one: (not one.first.row.size, -(one.ratio or 1)))
    return Upgrade(old, new, cases, sorted(had - has), sorted(has - had), differ)


def upgrades(runs: Sequence[Run]) -> list[Upgrade]:
    """Return each step from one version of a library to the next, on one board and clock."""
    releases = dict.fromkeys(
        Release(run, provider, library.name, library.version)
        for run in runs
        for image in run.results.images
        for library in image.libraries
        for provider in library.providers or (library.name,)
    )
    lines = grouped(
        releases,
        lambda one: (one.run.target.board, scale(one.run.target), one.provider.partition("@")[0]),
    )
    steps = []
    for line in lines.values():
        line.sort(key=lambda one: [part.zfill(12) for part in re.findall(r"\d+", one.version)])
        for olds, news in itertools.pairwise(grouped(line, lambda one: one.version).values()):
            within_a_run = [(old, new) for old in olds for new in news if old.run is new.run]
            steps += within_a_run or [(olds[0], news[0])]
    return [upgrade for upgrade in itertools.starmap(_upgrade, steps) if upgrade.cases]
