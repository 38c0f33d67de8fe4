"""A run of a study's suite beside what the study published. docs/studies.md gives the method."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

from cipherbench.analysis import leads, rankings, wording
from cipherbench.catalogue import packages, studies, suites
from cipherbench.catalogue.studies import Finding, Side, Study
from cipherbench.results import Results, Row

CLOSE = 1.25
"""A ratio holds if ours is within this factor of it."""
LEVEL = 1.05
"""Two times within this factor of each other are level, as are two within the clock's error."""

Verdict = Literal["holds", "higher", "lower", "level", "reversed"]
_T = TypeVar("_T")


def _software(by_provider: Mapping[str, _T], soft: bool) -> list[_T]:
    """Return the values of the -soft providers if they are wanted and there, or of the others."""
    turned_off = [one for name, one in by_provider.items() if name.endswith(packages.SOFT)]
    others = [one for name, one in by_provider.items() if not name.endswith(packages.SOFT)]
    return turned_off if soft and turned_off else others


def published(study: Study, finding: Finding) -> float | Side:
    if finding.published is not None:
        return finding.published
    own, other = (
        statistics.fmean(_software(study.figures[job], study.software_aes))
        for job in (finding.job, finding.other)
    )
    return other / own if study.unit == "MB/s" else own / other


def verdict(theirs: float | Side, ours: float, margin: float) -> Verdict:
    level = max(ours, 1 / ours) <= max(LEVEL, 1 + margin)
    if isinstance(theirs, str):
        if level:
            return "level"
        return "holds" if (ours > 1) == (theirs == "over 1") else "reversed"
    if 1 / CLOSE <= ours / theirs <= CLOSE:
        return "holds"
    if (ours > 1) != (theirs > 1) and not 1 / CLOSE <= theirs <= CLOSE:
        return "level" if level else "reversed"
    return "higher" if ours > theirs else "lower"


@dataclass(frozen=True)
class Judged:
    ratio: float
    verdict: Verdict


class Replication:
    """One run, as the study sees it."""

    def __init__(self, study: Study, results: Results) -> None:
        self.study, self.results = study, results
        self._rows: dict[tuple[str, int], dict[str, Row]] = {}
        for job, by_size in rankings.rank(results).items():
            for size, rows in by_size.items():
                self._rows[f"{job.algorithm}/{job.op}", size] = {r.id.provider: r for r in rows}
        self.sizes = sorted({size for _, size in self._rows} - {0})

    def rows(self, job: str, size: int) -> dict[str, Row]:
        """Return the rows of a job such as `aes-128/cbc/encrypt`, by provider."""
        return self._rows.get((job, size), {})

    @property
    def views(self) -> tuple[bool, ...]:
        """For each column of ratios, whether it takes AES from the -soft providers."""
        if not any(name.endswith(packages.SOFT) for rows in self._rows.values() for name in rows):
            return (False,)
        return (True,) if self.study.software_aes else (False, True)

    def _cost(self, job: str, size: int, soft: bool) -> float:
        """Return the least cost of one message, as a mean over the software. 0 if none ran."""
        rows = [row for row in _software(self.rows(job, size), soft) if not row.engine]
        return statistics.fmean(min(row.samples) for row in rows) if rows else 0

    def judge(self, finding: Finding, soft: bool = False) -> Judged | None:
        """Return our ratio for a finding, if the run measured it."""
        size = self.sizes[0 if finding.smallest else -1] if self.sizes else 0
        costs = [
            [self._cost(one, size, soft) for one in (job, job.replace(finding.job, finding.other))]
            for job, its_size in self._rows
            if its_size == size and finding.job in job
        ]
        ratios = [own / other for own, other in costs if own and other]
        if not ratios:
            return None
        ratio = statistics.fmean(ratios)
        margin = leads.margin(self.results.target)
        return Judged(ratio, verdict(published(self.study, finding), ratio, margin))

    def rate(self, row: Row) -> float | None:
        """Return MB/s: from the median, or from the means of message and key setup together."""
        cost = rankings.cost(row)
        if suites.SUITES[self.results.suite].with_key_setup:
            key = self.rows(f"{row.id.algorithm}/setkey-{row.id.op}", 0).get(row.id.provider)
            cost = statistics.fmean(row.samples) + statistics.fmean(key.samples) if key else 0
        time = wording.microseconds(cost, self.results.target)
        return row.size / time if time else None


def of(results: Results) -> Replication | None:
    """Return the run as a study's, if it is of a study's suite."""
    if results.suite not in suites.SUITES or not suites.SUITES[results.suite].desktop:
        return None
    return Replication(studies.by_suite()[results.suite], results)
