"""Finds the branches and addresses that depend on secrets. docs/leaks.md has the method."""

import dataclasses
from collections.abc import Sequence
from typing import Literal

import msgspec

from cipherbench import progress, system
from cipherbench.cases import Case
from cipherbench.catalogue import boards
from cipherbench.catalogue.libraries import Library
from cipherbench.console import say
from cipherbench.decode import clocks, reference, rows
from cipherbench.decode.protocol import ClockInfo, ImageInfo, RowInfo
from cipherbench.errors import Unusable
from cipherbench.firmware import build
from cipherbench.results import Skip, Target
from cipherbench.workflows.leaks import debug_info, secret_inputs, sweep
from cipherbench.workflows.leaks.sweep import Observed

Verdict = Literal["branch", "address", "none-seen", "not-observable", "wrong", "error"]

KEY_SETUP = "key setup"
_WATCHED_SYMBOL = "cb_watched"
_CONTEXT_SYMBOL = "memory"
"""The engine's buffers and contexts, in app/src/engine/trial.c."""


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict on one case. docs/leaks.md describes the fields."""

    case: str
    verdict: Verdict
    inputs: int = 0
    cause: str | None = None
    during: str | None = None
    function: str | None = None
    file: str | None = None
    line: int | None = None
    pc: int | None = None
    table: str | None = None
    memory: tuple[str, ...] = ()
    meaning: str = ""

    def fails(self, threshold: str | None) -> bool:
        """Whether this ends a run with status 1. Software that was out of sight passes no gate."""
        if self.verdict in ("wrong", "error"):
            return True
        unseen = self.verdict == "not-observable" and self.cause != "engine"
        return threshold is not None and (unseen or self.verdict in ("branch", threshold))


_BRANCH_MEANINGS = {
    "jump": "Which instructions run depends on a secret. That leaks time on any board.",
    "condition": "A secret decides whether a load or store runs. That leaks time on any board.",
    "division": "A division's cycles depend on a secret. That leaks time on a Cortex-M3 or M4.",
}


def require_observable(board: boards.Board) -> None:
    if not board.renode:
        where = f"runs in {board.emulator}" if board.emulator else "has no emulator"
        choices = ", ".join(known.name for known in boards.built_in() if known.renode)
        raise Unusable(
            f"leaks are found by Renode's timing model, and {board.name} {where}. "
            f"Choose one of {choices} with -b."
        )


def examine(
    recipe: build.Recipe, libraries: Sequence[Library], cases: Sequence[Case]
) -> list[Finding]:
    """Build and examine the cases. One that its build does not support gets no finding."""
    require_observable(recipe.board)
    needed = [library for library in libraries if not set(cases).isdisjoint(library.cases)]
    system.ensure(*build.needs(recipe), *reference.needs(cases))
    with build.images(recipe, needed, cases) as images:
        say(f"Examining {len(cases)} case{'s' * (len(cases) != 1)} in Renode")
        with progress.shown(len(set(map(_swept, cases))), "sweeps") as advance:
            found = {
                finding.case: finding
                for image in images
                for finding in examine_image(recipe, image, cases, advance)
            }
    return [found[str(case)] for case in cases if str(case) in found]


def examine_image(
    recipe: build.Recipe,
    image: build.Image,
    cases: Sequence[Case],
    advance: progress.Advance = lambda steps, name: None,
) -> list[Finding]:
    """Examine those of the cases that an image, built by this recipe, holds."""
    require_observable(recipe.board)
    held = [case for case in cases if image.contents.holds(case)]
    if not held:
        return []
    with debug_info.opened(recipe, image) as places:
        if (watched := places.address_of(_WATCHED_SYMBOL)) is None:
            raise Unusable("the image has no symbols. Remove -s from the build arguments.")
        swept = list(dict.fromkeys(map(_swept, held)))
        runs, observed = sweep.run(recipe.board, image, watched, swept, advance)
        target = clocks.target(runs[0].all(ImageInfo)[0], runs[0].all(ClockInfo))
        infos = {info.case: info for run in runs for info in run.all(RowInfo)}
        findings = []
        for case in held:
            name = str(_swept(case))
            found = _judge(case, infos.get(name), observed.get(name), target, recipe.board, places)
            if isinstance(found, Skip):
                say(f"Skipped {case}: {found.reason}.")
            else:
                findings.append(found)
    return findings


def _swept(case: Case) -> Case:
    """Return the case whose sweep covers this one. Every sweep starts with key setup."""
    return dataclasses.replace(case, op=case.op.removeprefix("setkey-"))


def _judge(
    case: Case,
    info: RowInfo | None,
    observed: Observed | None,
    target: Target,
    board: boards.Board,
    places: debug_info.Places,
) -> Finding | Skip:
    if info is None:
        return Finding(case=str(case), verdict="error", meaning="Its record never arrived whole.")
    seen = _seen(case, observed, info.engine, board, places) if observed else None
    if info.status == "ok":
        if int(info.digest, 16) != secret_inputs.digest(info.id, info.code):
            meaning = "Its output differs from the independent implementation's for some input."
            return Finding(case=str(case), verdict="wrong", meaning=meaning)
        return seen or Finding(case=str(case), verdict="error", meaning="Renode saw nothing of it.")
    if seen and seen.verdict == "branch" and info.why in ("call", "unsupported"):
        # It took some secrets and refused another, as a check for weak keys does.
        return seen
    row = rows.convert(info, target, info.image)
    if isinstance(row, Skip):
        return row
    verdict: Verdict = "wrong" if row.status == "wrong" else "error"
    return Finding(
        case=str(case), verdict=verdict, meaning=f"{row.detail[:1].upper()}{row.detail[1:]}."
    )


def _seen(
    case: Case, observed: Observed, engine: bool, board: boards.Board, places: debug_info.Places
) -> Finding:
    def unobservable(cause: str, meaning: str) -> Finding:
        return Finding(case=str(case), verdict="not-observable", cause=cause, meaning=meaning)

    if engine:
        return unobservable("engine", "A hardware engine does the work, out of Renode's sight.")
    if observed.peripheral:
        return unobservable(
            "peripheral", f"It uses the peripheral at {observed.peripheral:#010x}, out of sight."
        )
    steps = {
        name: step
        for name, step in observed.steps.items()
        if name == KEY_SETUP or not case.is_setkey
    }
    inputs = steps[KEY_SETUP if case.is_setkey else "message"].inputs
    branches = [(name, step.branch) for name, step in steps.items() if step.branch]
    addresses = [(name, step.address) for name, step in steps.items() if step.address]
    if not branches and inputs < len(secret_inputs.secrets()) // 2:
        return unobservable("disturbed", "Most calls were interrupted, or too long to record.")
    if not branches and not addresses:
        meaning = f"No branch or address differed over {inputs} inputs. That is not a proof."
        return Finding(case=str(case), verdict="none-seen", inputs=inputs, meaning=meaning)
    during, difference = (branches or addresses)[0]
    place = places.at(difference.pc)
    table = None if branches else places.symbol_at(difference.data)
    memory = (
        *["flash"] * any(step.in_flash for step in steps.values()),
        *["RAM"] * any(step.in_ram for step in steps.values()),
    )
    return Finding(
        case=str(case),
        verdict="branch" if branches else "address",
        inputs=inputs,
        cause=difference.cause,
        during=during,
        function=place.function,
        file=place.file,
        line=place.line,
        pc=difference.pc,
        table=None if table == _CONTEXT_SYMBOL else table,
        memory=memory,
        meaning=_BRANCH_MEANINGS[difference.cause] if branches else address_meaning(board, memory),
    )


def address_meaning(board: boards.Board, memory: Sequence[str]) -> str:
    opening = f"Addresses in {' and '.join(memory)} depend on a secret."
    caches = board.chip.caches if board.chip else None
    if caches is None:
        return (
            f"{opening} The caches of {board.name} are not known. "
            "If one serves those addresses, that leaks time."
        )
    serving = {"flash": caches.flash_data, "RAM": caches.ram_data}
    if through := " and ".join(dict.fromkeys(serving[each] for each in memory if serving[each])):
        return f"{opening} On {board.name} that leaks time, through {through}."
    return (
        f"{opening} No data cache serves them on {board.name}, so they should not leak time here. "
        "They would behind a cache or flash accelerator."
    )
