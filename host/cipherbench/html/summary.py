"""The top of the page for one series, as the words that the template prints."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cipherbench.analysis import rankings as answers
from cipherbench.analysis import wording
from cipherbench.analysis.merge import Series, build_facts
from cipherbench.analysis.rankings import DIRECTIONS, Race, Rankings, Winner, grouped
from cipherbench.cases import UNFIT_FOR_NEW_DESIGNS
from cipherbench.catalogue import boards
from cipherbench.results import Results, Row, Target

MAX_HEADLINES = 3


@dataclass(frozen=True)
class Choice:
    """One cipher, mode and packet shape, with its winners for short and long messages."""

    example: Row
    cells: Sequence[Winner | None]


@dataclass(frozen=True)
class Headline:
    among: str
    winner: Winner


@dataclass(frozen=True)
class EngineLine:
    example: Row
    verdict: str
    evidence: str
    overtakes: bool = False


def _choices(rankings: Rankings, ops: Sequence[str], target: Target) -> list[Choice]:
    fields = {
        (job[:2], job.op, end): by_size[size]
        for job, by_size in rankings.items()
        if job.op in ops
        for end, size in enumerate(answers.small_and_large(_every_row(by_size.values()))[::-1])
    }
    won = answers.winners(fields, target)
    examples = {choice: rows[0] for (choice, _, _), rows in fields.items()}
    ends = sorted({end for _, _, end in fields}, reverse=True)
    return [
        Choice(example, [won.get((choice, op, end)) for op in ops for end in ends])
        for choice, example in examples.items()
    ]


def _every_row(fields: Iterable[Sequence[Row]]) -> Iterator[Row]:
    return (row for rows in fields for row in rows)


def _headlines(rankings: Rankings, op: str, target: Target) -> list[Headline]:
    """Return the fastest case that is fit for a new design, for each packet shape."""
    rows = _every_row(rows for job in rankings if job.op == op for rows in rankings[job].values())
    fit = [row for row in rows if not row.id.unfit]
    fields = {}
    for kind, like in grouped(fit, lambda r: (r.id.authenticated, answers.job(r).shape)).items():
        size = answers.small_and_large(like)[-1]
        fields[kind] = sorted((row for row in like if row.size == size), key=answers.cost)
    won = answers.winners(fields, target)
    plain = [kind for kind in won if not kind[0]][:1]
    authenticated = [kind for kind in won if kind[0]][: MAX_HEADLINES - len(plain)]
    headlines = []
    for kind in authenticated + plain:
        # GCM and CCM mostly have unlike nonces. Neither is then "the fastest authenticated".
        modes = " or ".join(sorted({row.id.mode.upper() for row in fields[kind]}))
        headlines.append(Headline(modes if kind[0] else "unauthenticated", won[kind]))
    return headlines


def _heat(engine: Row, software: Row) -> str:
    speed = answers.ratio(software, engine)
    times = f"{speed:.2f}\N{MULTIPLICATION SIGN} the speed of" if speed else "no figure against"
    return f"{times} {software.id.provider} at {wording.size(engine.size)}"


def _raced(example: Row, race: Race) -> EngineLine:
    if not race.heats:
        return EngineLine(example, "No software to compare with", "None ran this job at its sizes.")
    sizes = [engine.size for engine, _ in race.heats]
    evidence = "; ".join(dict.fromkeys(_heat(*race.heats[end]) for end in (0, -1)))
    at = race.overtakes_at_bytes
    if at is None:
        ever = any(answers.cost(own) < answers.cost(rival) for own, rival in race.heats)
        verdict = "Behind software at the largest size" if ever else "Never overtakes software"
    elif at == sizes[0]:
        verdict = f"Faster at every size from {wording.size(at)}"
    else:
        verdict = f"Overtakes software at {'' if at in sizes else 'about '}{wording.size(at)}"
    return EngineLine(example, verdict, evidence, at is not None)


def _engines(results: Results, rankings: Rankings) -> Iterator[EngineLine]:
    rows = [r for r in results.rows if (r.engine or r.overhead_only) and r.samples and r.size]
    rows.sort(key=answers.reading_order)
    for (case, job), same in grouped(rows, lambda row: (row.case, answers.job(row))).items():
        longest, by_size = same[-1], rankings.get(job, {})
        if longest.overhead_only:
            spent = f"{wording.figure(answers.cost(longest))} {results.target.unit}"
            yield EngineLine(
                longest,
                "Driver overhead only",
                f"{spent} at {wording.size(longest.size)}. "
                "The emulator gives this engine no latency, so no speed-up is claimed.",
            )
        elif any(row.case == case for row in _every_row(by_size.values())):
            yield _raced(longest, answers.race(case, by_size))


def _sizes(sizes: Iterable[int]) -> str:
    return ", ".join(wording.size(size) for size in sorted(set(sizes)) if size)


def summarise(series: Series, rankings: Rankings) -> dict[str, Any]:
    results = series.results
    exact = results.target
    ops = [op for op in DIRECTIONS if any(job.op == op for job in rankings)]
    failed = [row for row in results.rows if row.status != "ok"]
    failed.sort(key=lambda row: row.status != "wrong")
    failures = grouped(failed, lambda row: (row.status, row.case, row.detail))
    skips = grouped(results.skipped, lambda skip: (skip.case, skip.reason))
    parts = {part for row in results.rows for part in (row.id.cipher, row.id.mode)}
    return {
        "series": series,
        "results": results,
        "target": results.target,
        "facts": build_facts(results),
        "ops": ops,
        "headlines": _headlines(rankings, ops[0], exact) if ops else [],
        "choices": _choices(rankings, ops, exact),
        "engines": list(_engines(results, rankings)),
        "unreachable": boards.unreachable_engines(results.target.board),
        "unfit": {name: why for name, why in UNFIT_FOR_NEW_DESIGNS.items() if name in parts},
        "failed_rows": len(failed),
        "failures": [(*key, _sizes(r.size for r in rows)) for key, rows in failures.items()],
        "skips": [(*key, _sizes(s.size for s in same)) for key, same in skips.items()],
    }
