"""Tests for noisy clocks. Importing this loads scipy, which deterministic runs never need."""

import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from scipy import optimize, special, stats

Samples = Sequence[float]
Pair = tuple[Samples, Samples]

SPIKE_DEVIATIONS = 8
MAD_TO_STDEV = 1.4826
LEAST_SPREAD = 1e-4
"""Of the median. Samples that are all equal still have the counter's step in them."""
MOST_BORROWED_FREEDOM = 30
EXACT_UP_TO_SAMPLES = 8


def _in_batches(
    problems: Sequence[Sequence[Samples]], test: Callable[[list[Any], bool], Any]
) -> list[float]:
    """Return each problem's p-value. One scipy call for many like problems is 50 times as fast."""
    p_values = [1.0] * len(problems)
    batches = defaultdict(list)
    for index, groups in enumerate(problems):
        counts = tuple(map(len, groups))
        distinct = len(set().union(*groups))
        if distinct > 1:
            batches[counts, distinct < sum(counts)].append(index)
    for (counts, tied), indices in batches.items():
        arrays = [np.array([problems[i][group] for i in indices]) for group in range(len(counts))]
        for index, p_value in zip(indices, test(arrays, tied), strict=True):
            p_values[index] = float(p_value)
    return p_values


def kruskal_wallis(problems: Sequence[Sequence[Samples]]) -> list[float]:
    return _in_batches(problems, lambda arrays, _: stats.kruskal(*arrays, axis=1).pvalue)


def mann_whitney(
    pairs: Sequence[Pair], alternative: Literal["two-sided", "less"] = "two-sided"
) -> list[float]:
    def test(arrays: list[Any], tied: bool) -> Any:
        first, second = arrays
        exact = not tied and min(first.shape[1], second.shape[1]) <= EXACT_UP_TO_SAMPLES
        method: Literal["exact", "asymptotic"] = "exact" if exact else "asymptotic"
        test = stats.mannwhitneyu(first, second, alternative=alternative, axis=1, method=method)
        return test.pvalue

    return _in_batches(pairs, test)


def _without_spikes(pairs: Sequence[Pair]) -> list[Pair]:
    """Leave out samples far above their row's median: an interrupt only ever adds time."""

    def deviation(pair: Pair) -> float:
        medians = map(statistics.median, pair)
        return MAD_TO_STDEV * statistics.median(
            abs(sample - median) / (median or 1)
            for samples, median in zip(pair, medians, strict=True)
            for sample in samples
        )

    def kept(samples: Samples, spread: float) -> Samples:
        limit = statistics.median(samples) * (1 + SPIKE_DEVIATIONS * spread)
        return [sample for sample in samples if sample <= limit]

    own = [deviation(pair) for pair in pairs]
    usual = max(statistics.median(own), LEAST_SPREAD)
    return [
        (kept(old, max(spread, usual)), kept(new, max(spread, usual)))
        for (old, new), spread in zip(pairs, own, strict=True)
    ]


def _usual_variance(variances: Any, freedom: Any) -> tuple[float, float]:
    """Return the rows' usual variance, and the degrees of freedom that their agreement is worth.

    This matches the moments of the log variances to those of a scaled F distribution.
    """
    if len(variances) < 2:
        return 0.0, 0.0
    logs = np.log(variances) - special.digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, freedom / 2).mean()
    half = min(MOST_BORROWED_FREEDOM, freedom.sum() - freedom.max()) / 2
    if excess > special.polygamma(1, half):
        half = optimize.brentq(lambda h: float(special.polygamma(1, h)) - excess, 1e-3, half)
    return math.exp(logs.mean() + special.digamma(half) - math.log(half)), 2 * half


def _moderated_t(pairs: Sequence[Pair]) -> list[float]:
    """One-sided t-tests whose variance each row shares with the others, as far as they agree."""
    shifts, variances, freedoms = [], [], []
    for old, new in _without_spikes(pairs):
        before, after = statistics.fmean(old), statistics.fmean(new)
        scale = (before + after) / 2 or 1
        squares = sum((s - before) ** 2 for s in old) + sum((s - after) ** 2 for s in new)
        freedoms.append(max(len(old) + len(new) - 2, 1))
        variances.append(max(squares / freedoms[-1] / scale**2, LEAST_SPREAD**2))
        shifts.append((after - before) / scale / math.sqrt(1 / len(old) + 1 / len(new)))
    variance, freedom = np.array(variances), np.array(freedoms)
    usual, borrowed = _usual_variance(variance, freedom)
    # A row that is noisier than the others keeps its own variance.
    shared = np.maximum(variance, (usual * borrowed + variance * freedom) / (borrowed + freedom))
    return list(map(float, stats.t.sf(shifts / np.sqrt(shared), freedom + borrowed)))


def _squared_error(samples: Sequence[float], mean: float) -> float:
    """Return the variance of a mean, from a spread that is no less than LEAST_SPREAD."""
    variance = math.dist(samples, [mean] * len(samples)) ** 2 / max(len(samples) - 1, 1)
    return max(variance, (LEAST_SPREAD * (mean or 1)) ** 2) / len(samples)


def each_is_slower(pairs: Sequence[Pair]) -> list[float]:
    """Return a p-value for each pair from its own samples: the better of ranks and Welch's test."""
    scores, freedoms = [], []
    for pair in pairs:
        kept = _without_spikes([pair])[0]
        means = [statistics.fmean(samples) for samples in kept]
        errors = list(map(_squared_error, kept, means))
        few = min(map(len, kept)) < 2
        shares = sum(e**2 / max(len(s) - 1, 1) for e, s in zip(errors, kept, strict=True))
        scores.append(0.0 if few else (means[1] - means[0]) / math.sqrt(sum(errors)))
        freedoms.append(sum(errors) ** 2 / shares)
    both = zip(mann_whitney(pairs, "less"), np.ravel(stats.t.sf(scores, freedoms)), strict=True)
    return [min(1.0, 2 * float(min(p_values))) for p_values in both]


def second_is_slower(pairs: Sequence[Pair]) -> list[float]:
    """Return a p-value for each pair, with Bonferroni's correction for every test made.

    Ranks alone would leave a gate blind: five samples against five cannot give less than 1/252,
    which is never significant among 500 rows.
    """
    if not pairs:
        return []
    both = zip(mann_whitney(pairs, "less"), _moderated_t(pairs), strict=True)
    return [min(1.0, min(p_values) * 2 * len(pairs)) for p_values in both]
