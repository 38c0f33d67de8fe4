"""The distribution's builds of libraries, which the desktop links."""

import shutil
from collections.abc import Collection
from dataclasses import replace

from cipherbench import system
from cipherbench.cases import Case
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue.libraries import Library
from cipherbench.catalogue.manifest import Package, numbers
from cipherbench.catalogue.plan import Plan
from cipherbench.errors import Unusable

SOFT = "-soft"
"""Ends the name of a provider that runs its library with hardware AES off."""


def _find(package: Package) -> tuple[str, str] | None:
    """Return the package's name in pkg-config, and its version."""
    if shutil.which("pkg-config") and shutil.which(package.compiler):
        for name in package.pkg_config:
            wanted = f"{name} >= {package.least_version}"
            if (asked := system.capture(["pkg-config", "--modversion", wanted])).returncode == 0:
                return name, asked.stdout.strip()
    return None


def version(library: Library) -> str:
    """Return the version that the distribution has installed, or nothing."""
    found = library.manifest.system and _find(library.manifest.system)
    return found[1] if found else ""


def requirement(library: Library) -> str:
    """Return what the build asks of pkg-config. With the version in it, an upgrade rebuilds."""
    found = library.manifest.system and _find(library.manifest.system)
    if not found:
        raise Unusable(_absence(library))
    return "=".join(found)


def need(library: Library) -> system.Need:
    package = library.manifest.system
    assert package is not None
    return system.Need(
        f"{library.manifest.title} for the desktop",
        lambda: _find(package),
        f"{package.debian} {package.compiler} pkgconf",
        *["the desktop target needs Linux"] * 2,
    )


def libraries() -> list[Library]:
    """Return each of the distribution's libraries once, though a twin may have its own folder."""
    return [one for one in catalogue.built_in() if one.manifest.system and SOFT not in one.name]


def _absence(library: Library) -> str:
    package, title = library.manifest.system, library.manifest.title
    assert package is not None
    return (
        f"the development files of {title} {package.least_version} or later are missing "
        f"({need(library).route()})"
    )


def _lacking(library: Library) -> dict[Case, str]:
    """Return the library's cases that this system cannot run, each with the reason."""
    if not (package := library.manifest.system):
        return {}
    if not (present := version(library)):
        return dict.fromkeys(library.cases, _absence(library))
    return {
        case: f"this system has {library.manifest.title} {present}, and {cipher} came in {since}"
        for cipher, since in package.ciphers_since
        for case in library.cases
        if case.cipher == cipher and numbers(present) < numbers(since)
    }


def as_installed(library: Library) -> Library:
    lacking = _lacking(library)
    return replace(library, cases=tuple(case for case in library.cases if case not in lacking))


def runnable(plan: Plan, own_trees: Collection[str]) -> Plan:
    """Return the plan without the rows that this system cannot run, which it names as skipped."""
    reasons: dict[Case, str] = {}
    for library in plan.libraries:
        if library.tree or library.pinned:
            continue
        if (name := library.name.removesuffix(SOFT)) in own_trees:
            reason = f"--source builds {name} as portable C, with no hardware AES to turn off"
            reasons |= dict.fromkeys(library.cases, reason)
        else:
            reasons |= _lacking(library)
    plan = plan.without(reasons)
    if not plan.groups:
        causes = dict.fromkeys(skip.reason for skip in plan.skipped)
        raise Unusable(f"nothing is left to run: {'; '.join(causes)}")
    left = {group.case for group in plan.groups}
    needed = tuple(library for library in plan.libraries if not left.isdisjoint(library.cases))
    return replace(plan, libraries=needed)
