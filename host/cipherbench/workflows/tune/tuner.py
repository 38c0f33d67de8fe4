"""Finds the fastest verified build within a budget. docs/tune.md has the method."""

import difflib
import fnmatch
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cipherbench import system
from cipherbench.bench import links
from cipherbench.cases import Case, misfit
from cipherbench.catalogue.libraries import Library
from cipherbench.catalogue.offers import offer_name
from cipherbench.decode import reference
from cipherbench.errors import Unusable
from cipherbench.firmware import build, relink, tuning
from cipherbench.results import Target
from cipherbench.workflows.tune import answer, paste, search, variants
from cipherbench.workflows.tune.trials import Trials
from cipherbench.workflows.tune.variants import Choice, Request, Space, Variant

BASELINE_PROVIDER = "mbedtls"
MAX_SIZE_BYTES = 16 * 1024
LATER_ROUNDS = 4


@dataclass(frozen=True)
class Field:
    """Who takes part."""

    spaces: tuple[Space, ...]
    baseline: Variant | None
    unasked: dict[str, list[str]]
    """The providers that do not, by the reason."""

    @property
    def starts(self) -> list[Variant]:
        return [*(space.origin for space in self.spaces), *filter(None, [self.baseline])]


def is_copyleft(licence: str) -> bool:
    """Whether each alternative in an SPDX expression is one of the GNU licences."""
    return all("GPL" in alternative for alternative in licence.split(" OR "))


def _offered(
    recipe: build.Recipe, libraries: Sequence[Library], algorithm: str, op: str
) -> dict[Case, Library]:
    usable = [library for library in libraries if library.runs_on(recipe.board, recipe.runtime)]
    usable = [build.at_hand(recipe, library) for library in usable]
    every = {case: library for library in usable for case in library.cases if case.op == op}
    # A cipher with no key size means its smallest.
    names = {case.algorithm: case.algorithm for case in every}
    for case in sorted(every, key=lambda case: case.key_bits):
        names.setdefault(f"{case.cipher}/{case.mode}", case.algorithm)
    if not (name := names.get(algorithm.lower())):
        near = difflib.get_close_matches(algorithm[:100].lower(), set(names.values()), 1, 0.3)
        raise Unusable(
            f"no provider on {recipe.board.name} has {algorithm[:100]!r}. Give a cipher and mode "
            f"such as {(near or ['aes-128/gcm'])[0]}; `cipherbench list` shows them all."
        )
    return {case: library for case, library in every.items() if case.algorithm == name}


def field(
    recipe: build.Recipe,
    libraries: Sequence[Library],
    algorithm: str,
    op: str,
    request: Request,
    only: Sequence[str] = (),
    no_copyleft: bool = False,
) -> Field:
    """Return who takes part, or refuse a request that nobody can meet."""
    offered = _offered(recipe, libraries, algorithm, op)
    if request.size_bytes > MAX_SIZE_BYTES:
        raise Unusable("tune takes a message of up to 16K. A longer one ranks as 16K does.")
    example = next(iter(offered))
    if reason := misfit(example, request.size_bytes, request.shape.of(example)):
        raise Unusable(f"{reason}. Change --size, --tag or --nonce.")
    for pattern in only:
        if not any(fnmatch.fnmatchcase(str(case), pattern) for case in offered):
            known = ", ".join(case.provider for case in offered)
            raise Unusable(
                f"--only {pattern[:100]!r} matches no case such as {example}. "
                f"Try 'PROVIDER/*' with one of {known}."
            )
    spaces, baseline = [], None
    unasked: dict[str, list[str]] = {}
    for case, library in offered.items():
        if case.provider == BASELINE_PROVIDER:
            default = variants.space(library, case).origin
            baseline = default.choosing(0, Choice(variants.ZEPHYR_LEVEL))
        if only and not any(fnmatch.fnmatchcase(str(case), pattern) for pattern in only):
            continue
        copyleft = no_copyleft and is_copyleft(library.licence)
        if reason := "copyleft" if copyleft else tuning.read(library).never.get(case.provider):
            unasked.setdefault(reason, []).append(case.provider)
        else:
            spaces.append(variants.space(library, case, request.constant_time))
    if not spaces:
        reasons = "; ".join(f"{', '.join(names)}: {why}" for why, names in unasked.items())
        raise Unusable(f"no provider is left ({reasons}). Leave out --only or --no-copyleft.")
    return Field(tuple(spaces), baseline, unasked)


def _carrier(recipe: build.Recipe, starts: Sequence[Variant], folder: Path) -> build.Image:
    """Build the image whose runtime, engine and commands every variant uses."""
    macros = sorted({macro for start in starts for macro in tuning.narrowing_macros(start.case)})
    arguments = [f"-DEXTRA_CFLAGS={' '.join(f'-D{macro}' for macro in macros)}"]
    if recipe.runtime == "zephyr":
        arguments.append("-DCONFIG_ISR_TABLES_LOCAL_DECLARATION=y")
    libraries = tuple(dict.fromkeys(start.library for start in starts))
    offers = tuple(dict.fromkeys(offer_name(start.case) for start in starts))
    narrowed = replace(recipe, arguments=tuple(arguments))
    return build.image(narrowed, build.Contents(libraries, offers), folder)


def _refine(trials: Trials, spaces: Sequence[Space], request: Request, models_flash: bool) -> None:
    """Run the rounds after the first. The smallest builds ride along, and start no round."""
    for _ in range(LATER_ROUNDS):
        if not (hopeful := search.next_round(spaces, trials.done, request)):
            break
        trials.add([*hopeful, *search.smallest(spaces, trials.done, request)])
    orders = filter(
        trials.has_layout, search.shuffles(trials.done, request) if models_flash else ()
    )
    if last := [*orders, *search.smallest(spaces, trials.done, request)]:
        trials.add(last)


def tune(
    recipe: build.Recipe, who: Field, request: Request
) -> tuple[answer.Answer, Target, dict[str, str]]:
    """Search. Returns the answer, its clock, and the winner's files if there is a winner."""
    cases = [start.case for start in who.starts]
    system.ensure(*build.needs(recipe), *links.needs(recipe.board), *reference.needs(cases))
    with (
        tempfile.TemporaryDirectory(prefix="cipherbench-") as folder,
        relink.kit(_carrier(recipe, who.starts, Path(folder))) as kit,
    ):
        trials = Trials(recipe, kit, request)
        trials.add([*search.first_round(who.spaces, request), *who.starts])
        baseline = trials.done[who.baseline] if who.baseline else None
        if who.baseline and not any(who.baseline in space for space in who.spaces):
            del trials.done[who.baseline]
        if trials.results is None:
            reasons = "\n".join(dict.fromkeys(trial.objection for trial in trials.done.values()))
            raise Unusable(f"no variant could be run:\n{reasons}")
        _refine(trials, who.spaces, request, trials.results.target.clock == "modelled")
        found = answer.make(request, trials.results, trials.done, baseline, who.unasked)
        files = {}
        if found.best:
            winner, figures = search.ranked(trials.done.values(), request)[0]
            files = paste.files(recipe, kit, winner.variant, trials.parts[winner.variant], figures)
    return found, trials.results.target, files
