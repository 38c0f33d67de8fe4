"""Holds what was asked for to what the compiler made, and tells the results about the build."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import msgspec

from cipherbench.cases import Case
from cipherbench.catalogue.libraries import Library, matches
from cipherbench.catalogue.plan import Plan
from cipherbench.errors import Unusable
from cipherbench.firmware.fetch import sources
from cipherbench.firmware.records import Compiled, Image, Recipe
from cipherbench.results import Footprint


def notes(recipe: Recipe, used: Iterable[Library]) -> list[str]:
    """Return a sentence for each release that stands in for another."""
    asked = {library.name: library for library in recipe.libraries}
    pairs = ((asked.get(library.name, library), library) for library in used)
    said = (sources.stand_in_note(*pair) for pair in pairs if pair[0].release != pair[1].release)
    return list(dict.fromkeys(said))


def why_not(library: Library, compiled: Compiled, case: Case) -> str:
    """Return why this build of a library lacks a case that it offers elsewhere, if it does."""
    rules = library.release.rules_out if library.release else ()
    if compiled.absent:
        return f"{library.name} was left out, as {compiled.absent}"
    if case not in library.case_set and library.release:
        return f"{library.manifest.title} {library.release.version} lacks it"
    for setting, pattern in rules:
        if setting in compiled.macros and matches(str(case), [pattern]):
            return f"the setting {setting} rules it out"
    if (offer := library.offer_of(case)).name not in compiled.offers:
        return f"its CB_OFFER in {offer.file.name} was not compiled: an #if is false in this build"
    return ""


def _absent(
    libraries: Sequence[Library],
    compiled: Mapping[str, Compiled],
    images: Sequence[Image],
    cases: Iterable[Case],
) -> dict[Case, str]:
    reasons = {}
    for case in cases:
        owners = (each for each in libraries if each.has_offered(case))
        if reason := next((why_not(each, compiled[each.name], case) for each in owners), ""):
            reasons[case] = reason
        elif not any(image.contents.holds(case) for image in images):
            reasons[case] = "it does not fit the board's memory, even alone"
    return reasons


def absent(images: Sequence[Image], cases: Iterable[Case]) -> dict[Case, str]:
    """Return the cases that did not reach an image, each with the reason.

    An image that the user built says for itself what it lacks.
    """
    first = images[0]
    return _absent(first.contents.libraries, first.compiled, images, cases) if first.recipe else {}


def require(
    libraries: Sequence[Library],
    compiled: Mapping[str, Compiled],
    images: Sequence[Image],
    cases: Sequence[Case],
    only: Sequence[str],
    brought: Sequence[Case],
) -> None:
    """Refuse images that lack what the user named or brought, or that have offers unread."""
    for library in (each for each in libraries if each.users_own):
        written = {offer.name for offer in library.offered_in.values()}
        if unread := set(compiled[library.name].offers) - written:
            raise Unusable(
                f"{library.folder} makes the offer {min(unread)}, through a macro or a header. "
                "Write its CB_OFFER out in a C file of the folder, so that it can be planned."
            )
    reasons = _absent(libraries, compiled, images, cases)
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
    plan = plan.without(absent(images, plan.cases))
    said = (note for i in images if i.recipe for note in notes(i.recipe, i.contents.libraries))
    return replace(plan, notes=tuple(dict.fromkeys((*plan.notes, *said))))


def footprints(images: Iterable[Image]) -> list[Footprint]:
    """Return what each unit adds to an application."""
    return [
        msgspec.structs.replace(unit.footprint, streamed=order.streamed)
        for image in images
        for order, unit in image.units.items()
        if unit.footprint
    ]


def unsized(images: Iterable[Image]) -> list[str]:
    """Return a sentence for each library whose footprints could not be linked."""
    units = (pair for image in images for pair in image.units.items())
    reasons = {order.library.name: unit.unsized for order, unit in units if unit.unsized}
    return [f"{name} lacks flash and RAM figures, because {why}" for name, why in reasons.items()]
