"""The records from which the page's script draws its charts and long tables."""

import itertools
from collections.abc import Iterator
from typing import Any

from cipherbench.analysis import memory, stats, wording
from cipherbench.analysis import rankings as answers
from cipherbench.analysis.merge import Series
from cipherbench.analysis.rankings import Rankings
from cipherbench.results import Results, Row

Record = dict[str, Any]


def _identity(row: Row) -> Record:
    return {"case": row.case, "shape": wording.shape(row), "size": row.size}


def _rows(results: Results, rankings: Rankings) -> Iterator[Record]:
    footprints = {footprint.case: footprint for footprint in results.footprints}
    flash, ram = {}, {}
    for row in results.rows:
        if linked := footprints.get(row.footprint_key):
            flash[row.key] = linked.flash_bytes
            if (total := memory.of(row, linked).ram_bytes) is not None:
                ram[row.key] = total
    ranked = {r.key for by_size in rankings.values() for rows in by_size.values() for r in rows}
    unbeaten_flash, unbeaten_ram = (
        answers.unbeaten(rankings, flash),
        answers.unbeaten(rankings, ram),
    )
    for row in sorted(
        results.rows, key=lambda row: (*answers.reading_order(row), answers.cost(row))
    ):
        record = _identity(row) | {
            "status": row.status,
            "detail": row.detail,
            "authenticated": row.id.authenticated,
            "unfit": bool(row.id.unfit),
        }
        if row.samples:
            summary = stats.summarise(row.samples)
            record |= {
                "median": summary.median, "mean": summary.mean, "stdev": summary.stdev,
                "min": summary.minimum, "low": summary.ci_low, "high": summary.ci_high,
                "level": summary.ci_level, "samples": len(row.samples), "perByte": row.per_byte,
                "megabytes": wording.megabytes_per_second(row, results.target),
                "instructions": row.instructions, "stack": row.stack_bytes,
                "flash": flash.get(row.key), "ram": ram.get(row.key),
                "flashUnbeaten": row.key in unbeaten_flash, "ramUnbeaten": row.key in unbeaten_ram,
                "ranked": row.key in ranked, "engine": row.engine, "overhead": row.overhead_only,
            }  # fmt: skip
        yield {name: v for name, v in record.items() if v is not None and v is not False}


def _fits(results: Results) -> Iterator[Record]:
    rows = sorted((row for row in results.rows if row.samples), key=answers.reading_order)
    for same in answers.grouped(rows, lambda row: (row.case, answers.job(row))).values():
        if line := stats.fit({row.size: answers.cost(row) for row in same}):
            yield _identity(same[0]) | {
                "fixed": line.fixed, "perByte": line.per_byte, "rSquared": line.r_squared,
                "worstError": line.worst_error, "sizes": len(same),
                "overhead": same[0].overhead_only,
            }  # fmt: skip


def _tests(rankings: Rankings) -> Iterator[Record]:
    """Yield each pair of implementations of one job and size, with the tests of their samples."""
    fields = [rows for by_size in rankings.values() for rows in by_size.values() if rows[1:]]
    if not fields:
        return
    from cipherbench.analysis import significance

    overall = significance.kruskal_wallis([[row.samples for row in rows] for rows in fields])
    pairings = [list(itertools.combinations(rows, 2)) for rows in fields]
    p_values = iter(
        significance.mann_whitney([(a.samples, b.samples) for pairs in pairings for a, b in pairs])
    )
    for kruskal, pairs in zip(overall, pairings, strict=True):
        for faster, slower in pairs:
            corrected = min(1.0, next(p_values) * len(pairs))
            yield _identity(faster) | {
                "rival": slower.id.provider, "ratio": answers.ratio(slower, faster),
                "kruskal": kruskal, "mannWhitney": corrected,
                "d": stats.cohens_d(faster.samples, slower.samples),
                "differs": max(kruskal, corrected) <= 0.05,
            }  # fmt: skip


def records(series: Series, rankings: Rankings) -> Record:
    results, target = series.results, series.results.target
    version = f", model version {target.model_version}" if target.model_version else ""
    return {
        "label": series.label,
        "unit": target.unit,
        "clock": wording.clock(target),
        "scale": wording.clock(target) + version,  # Only series of one scale share an axis.
        "caveat": wording.caveat(target),
        "rows": list(_rows(results, rankings)),
        "fits": list(_fits(results)),
        "tests": [] if target.deterministic else list(_tests(rankings)),
    }
