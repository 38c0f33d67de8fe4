"""Holds what was asked for to what the compiler made, and tells the results about the build."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from cipherbench import results as stored
from cipherbench.cases import Case
from cipherbench.catalogue.libraries import Library, matches
from cipherbench.catalogue.offers import offer_name
from cipherbench.catalogue.plan import Plan
from cipherbench.errors import Unusable
from cipherbench.firmware import sources
from cipherbench.firmware.records import Image, Recipe, Unit
from cipherbench.results import Results, Skip


def _units(images: Iterable[Image]) -> list[tuple[Library, Unit]]:
    return [
        (library, image.units[library.name])
        for image in images
        for library in image.contents.libraries
        if library.name in image.units
    ]


def notes(recipe: Recipe, used: Iterable[Library]) -> list[str]:
    """Return a sentence for each release that stands in for another."""
    asked = {library.name: library for library in recipe.libraries}
    pairs = ((asked.get(library.name, library), library) for library in used)
    said = (sources.stand_in_note(*pair) for pair in pairs if pair[0].release != pair[1].release)
    return list(dict.fromkeys(said))


def _ruling_out(library: Library, unit: Unit, case: Case) -> str:
    rules = library.release.rules_out if library.release else ()
    fitting = (name for name, cases in rules if name in unit.macros and matches(str(case), [cases]))
    return next(fitting, "")


def absent(images: Sequence[Image], cases: Iterable[Case]) -> dict[Case, str]:
    """Return the cases that did not reach an image, each with the reason."""
    reasons = {}
    units = _units(images)
    ours = all(image.recipe for image in images)
    for case in cases:
        if ours and not any(image.contents.holds(case) for image in images):
            reasons[case] = "it does not fit the board's memory, even alone"
        for library, unit in (pair for pair in units if pair[0].has_offered(case)):
            if unit.absent:
                reasons[case] = f"{library.name} was left out, as {unit.absent}"
            elif case not in library.case_set and library.release:
                reasons[case] = f"{library.manifest.title} {library.release.version} lacks it"
            elif setting := _ruling_out(library, unit, case):
                reasons[case] = f"the setting {setting} rules it out"
            elif offer_name(case) not in unit.offers:
                file = library.file_of(case)
                reasons[case] = (
                    f"its CB_OFFER in {file.name} was not compiled: an #if is false in this build"
                )
    return reasons


def require(
    images: Sequence[Image], cases: Sequence[Case], only: Sequence[str], brought: Sequence[Case]
) -> None:
    """Refuse images that lack what the user named or brought, or that have offers unread."""
    own = [(library, unit) for library, unit in _units(images) if library.users_own]
    for library, unit in own:
        if unread := set(unit.offers) - set(map(offer_name, library.offered_in)):
            raise Unusable(
                f"{library.folder} makes the offer {min(unread)}, through a macro or a header. "
                "Write its CB_OFFER out in a C file of the folder, so that it can be planned."
            )
    reasons = absent(images, cases)
    wanted = [[case] for case in reasons if case in brought]
    for pattern in [*only, "*"] if reasons else ():
        wanted.append([case for case in cases if matches(str(case), [pattern])])
    for group in wanted:
        if group and all(case in reasons for case in group):
            raise Unusable(
                f"{group[0]} did not reach the image: {reasons[group[0]]}. "
                "Mend that, or choose other cases with --only."
            )


def runnable(plan: Plan, images: Sequence[Image]) -> Plan:
    """Return the plan without the rows that no image has, which it names as skipped."""
    reasons = absent(images, plan.cases)
    skipped = tuple(
        Skip(case=str(group.case), size=size, reason=reasons[group.case])
        for group in plan.groups
        if group.case in reasons
        for size in group.sizes
    )
    said = (note for i in images if i.recipe for note in notes(i.recipe, i.contents.libraries))
    return replace(
        plan,
        groups=tuple(group for group in plan.groups if group.case not in reasons),
        skipped=tuple(dict.fromkeys(plan.skipped + skipped)),
        notes=tuple(dict.fromkeys((*plan.notes, *said))),
    )


def with_settings(results: Results, images: Sequence[Image]) -> Results:
    """Return the results with each library's settings, as the compiler saw them."""
    macros = {
        provider: unit.macros
        for library, unit in _units(images)
        for provider in {library.name, *(case.provider for case in library.cases)}
    }

    def settled(library: stored.Library) -> stored.Library:
        found = (macros[name] for name in (*library.providers, library.name) if name in macros)
        return msgspec.structs.replace(library, macros=next(found, library.macros))

    described = (
        msgspec.structs.replace(image, libraries=tuple(map(settled, image.libraries)))
        for image in results.images
    )
    return msgspec.structs.replace(results, images=tuple(described))
