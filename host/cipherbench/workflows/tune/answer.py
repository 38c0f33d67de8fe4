"""The outcome of a search, as the document that `--json` prints and as text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence

import msgspec

from cipherbench.analysis import wording
from cipherbench.cases import UNFIT_FOR_NEW_DESIGNS, Case
from cipherbench.console import printable
from cipherbench.results import Results, Target
from cipherbench.terminal import table
from cipherbench.workflows.tune import search
from cipherbench.workflows.tune.variants import Figures, Request, Trial, Variant

_OVER_MARK = "*"


class Build(msgspec.Struct, frozen=True, kw_only=True):
    """One verified build. docs/tune.md describes the fields."""

    role: str
    case: str
    median: float
    flash: int
    ram: int
    static_ram: int
    context: int
    stack: int
    heap: int
    fits: bool
    level: str
    settings: list[str]
    macros: list[str]
    licence: str
    leaks: str | None


class Answer(msgspec.Struct, frozen=True, kw_only=True):
    board: str
    runtime: str
    compiler: str
    clock: str
    unit: str
    size: int
    aad: int
    tag: int
    nonce: int
    max_flash: int | None
    max_ram: int | None
    baseline: Build | None
    best: Build | None
    closest: Build | None
    runners_up: list[Build]
    left_out: dict[str, list[str]]
    tried: int
    builds: list[Build]
    files: list[str] = []


def _build(role: str, trial: Trial, figures: Figures, request: Request) -> Build:
    variant = trial.variant
    return Build(
        role=role, case=str(variant.case), median=figures.median, flash=figures.flash_bytes,
        ram=figures.ram_bytes, static_ram=figures.static_bytes, context=figures.context_bytes,
        stack=figures.stack_bytes, heap=figures.heap_bytes,
        fits=not request.excess(figures.flash_bytes, figures.ram_bytes), level=variant.level,
        settings=variant.settings, macros=variant.macros,
        licence=variant.library.manifest.licence, leaks=trial.verdict,
    )  # fmt: skip


def _runners_up(builds: Sequence[Build]) -> list[Build]:
    """Return each provider's best, and the extremes. The first build is the winner."""
    roles = {0: ""}
    indexes = range(len(builds))
    fitting = [index for index in indexes if builds[index].fits] or indexes
    roles.setdefault(min(indexes, key=lambda index: builds[index].median), "fastest")
    roles.setdefault(min(fitting, key=lambda index: builds[index].flash), "least flash")
    roles.setdefault(min(fitting, key=lambda index: builds[index].ram), "least RAM")
    for index in {builds[index].case: index for index in reversed(indexes)}.values():
        roles.setdefault(index, "runner-up")
    return [msgspec.structs.replace(builds[i], role=roles[i]) for i in sorted(roles)[1:]]


def _distinct(builds: Sequence[Build]) -> list[Build]:
    """Return each build once, in the best of its orders."""
    first: dict[tuple[str, ...], Build] = {}
    for build in builds:
        first.setdefault((build.case, build.level, *build.macros), build)
    return list(first.values())


def _left_out(trials: Mapping[Variant, Trial]) -> dict[str, list[str]]:
    """Return whom each objection stopped: a whole provider, or some of its builds."""
    found: dict[str, dict[str, None]] = {}
    for variant, trial in trials.items():
        if trial.objection:
            kin = [other for other in trials.values() if other.variant.case == variant.case]
            whole = all(other.objection == trial.objection for other in kin)
            name = variant.case.provider
            name += "" if whole else f" ({', '.join([variant.level, *variant.settings])})"
            found.setdefault(trial.objection, {})[name] = None
    return {reason: list(names) for reason, names in found.items()}


def make(
    request: Request,
    results: Results,
    trials: Mapping[Variant, Trial],
    baseline: Trial | None,
    unasked: Mapping[str, list[str]],
) -> Answer:
    ranked = search.ranked(trials.values(), request)
    builds = _distinct([_build("", *pair, request) for pair in ranked])
    first = builds[0] if builds else None
    shape, image = request.shape.of(next(iter(trials)).case), results.images[0]
    reference = baseline and baseline.figures
    return Answer(
        board=results.target.board,
        runtime=image.runtime,
        compiler=image.compiler,
        clock=results.target.clock,
        unit=results.target.unit,
        size=request.size_bytes,
        aad=shape.aad,
        tag=shape.tag,
        nonce=shape.nonce,
        max_flash=request.max_flash_bytes,
        max_ram=request.max_ram_bytes,
        baseline=_build("baseline", baseline, reference, request)
        if baseline and reference
        else None,
        best=msgspec.structs.replace(first, role="best") if first and first.fits else None,
        closest=msgspec.structs.replace(first, role="closest")
        if first and not first.fits
        else None,
        runners_up=_runners_up(builds) if builds else [],
        left_out={**unasked, **_left_out(trials)},
        tried=len(trials),
        builds=builds,
    )


def _named(build: Build) -> str:
    return ", ".join([f"{Case.parse(build.case).provider} at {build.level}", *build.settings])


def _over(answer: Answer, build: Build) -> str:
    pairs = (("flash", build.flash, answer.max_flash), ("RAM", build.ram, answer.max_ram))
    return " and ".join(
        f"{used - limit:,} bytes more {name}"
        for name, used, limit in pairs
        if limit and used > limit
    )


def _listed(answer: Answer) -> list[Build]:
    return list(filter(None, [answer.best, answer.closest, *answer.runners_up, answer.baseline]))


def _marked(used_bytes: int, limit_bytes: int | None) -> str:
    return _OVER_MARK * (used_bytes > (limit_bytes or used_bytes)) + f"{used_bytes:,}"


def _verdict(answer: Answer) -> Iterator[str]:
    if best := answer.best:
        yield f"Best: {_named(best)}."
        yield (
            f"{wording.figure(best.median)} {answer.clock} {answer.unit} a message"
            + (
                f", {answer.baseline.median / best.median:.2f} times as fast as the baseline."
                if answer.baseline
                else ". Mbed TLS has no such case, so there is no baseline."
            )
        )
        yield (
            f"{best.flash:,} bytes of flash and {best.ram:,} of RAM: {best.static_ram:,} static, "
            f"{best.context:,} context, {best.stack:,} stack and {best.heap:,} heap."
        )
        yield f"Licence: {best.licence}."
    elif closest := answer.closest:
        yield f"Nothing fits. The closest is {_named(closest)}."
        yield f"It needs {_over(answer, closest)} than the budget has."
    else:
        yield "No build qualifies. The reasons are below."


def _notes(answer: Answer, case: Case, target: Target) -> Iterator[str]:
    yield "RAM is static data, one context, stack and heap. Key setup is not in the times."
    if answer.baseline:
        yield "The baseline is Mbed TLS as Zephyr builds it by default."
    if answer.best and answer.best.leaks:
        yield "`leaks` saw no branch or address that depends on a secret. That is not a proof."
    yield from filter(None, [wording.caveat(target)])
    for part in (case.cipher, case.mode):
        if reason := UNFIT_FOR_NEW_DESIGNS.get(part):
            yield f"{part.upper()} is unfit for new designs: {reason}."
    for reason, names in answer.left_out.items():
        yield f"Left out {', '.join(names)}: {reason}."


def show(answer: Answer, case: Case, target: Target) -> None:
    out = table.console()

    def write(lines: Iterator[str] | list[str], style: str = "") -> None:
        for line in lines:
            out.print(
                textwrap.fill(printable(line), out.width, subsequent_indent="  "), style=style
            )

    shape = f" (header {answer.aad}, tag {answer.tag}, nonce {answer.nonce})" * case.authenticated
    write([
        f"{case.algorithm}, {case.op}, {wording.size(answer.size)}{shape}",
        f"{answer.board}, {answer.runtime}, {answer.compiler}: {answer.tried} builds tried",
        "",
    ])  # fmt: skip
    write(_verdict(answer), "bold")
    if first := answer.best or answer.closest:
        builds = table.plain_table(["", "build"], [f"{answer.unit}/B", "time", "flash", "RAM"])
        for build in _listed(answer):
            builds.add_row(
                build.role, printable(_named(build)), wording.figure(build.median / answer.size),
                f"{build.median / first.median:.2f}x",
                _marked(build.flash, answer.max_flash),
                _marked(build.ram, answer.max_ram),
            )  # fmt: skip
        out.print()
        out.print(builds, soft_wrap=False)
    out.print()
    if not all(build.fits for build in _listed(answer)):
        write([f"{_OVER_MARK} Over the budget."], "dim")
    write(_notes(answer, case, target), "dim")
