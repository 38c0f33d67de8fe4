"""The least caller of each case, compiled and linked with its library narrowed to that case."""

import collections
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbench.cases import Case, Shape
from cipherbench.catalogue.libraries import Library, matches
from cipherbench.catalogue.offers import offer_name
from cipherbench.firmware import relink, tuning
from cipherbench.firmware.commands import Source
from cipherbench.firmware.relink import Kit, Linked
from cipherbench.firmware.runtimes import APP
from cipherbench.results import Footprint

CALLER = APP / "src" / "footprint" / "caller.h"
# GCC does not flatten through the clones that these passes make.
_NO_CLONES = ("-fno-ipa-sra", "-fno-ipa-cp", "-fno-partial-inlining")


def name(case: Case) -> str:
    return f"cb_caller_{offer_name(case)}_{case.key_bits}_{case.op}"


def offering(kit: Kit, library: Library, case: Case) -> Source:
    file = library.file_of(case)
    return next(source for source in kit.of_provider(library) if source.path == file)


def _flattening(words: Sequence[str]) -> list[str]:
    """Return the flags that reduce one of our adapters to its calls of the library."""
    if any(word.startswith("-flto") for word in words):
        return []  # The link inlines. Flattening there would copy the library's rounds too.
    flags = ["-DCB_CALLER_FLATTENS", *(() if "clang" in Path(words[0]).name else _NO_CLONES)]
    # These levels inline nothing, and the adapter is no part of an application.
    level = next((word for word in reversed(words) if word.startswith("-O")), "-O0")
    return [*flags, "-Os"] if level in ("-O0", "-Og") else flags


def compiled(
    kit: Kit, library: Library, provider: Source, cases: Sequence[Case], flags: Sequence[str]
) -> Path:
    """Return the object of a provider's file, followed by the least caller of each case."""
    lines = [f'#include "{provider.path.as_posix()}"', f'#include "{CALLER.as_posix()}"']
    for case in cases:
        shape = Shape().of(case)
        names = ", ".join(f"CB_{word.upper()}" for word in (case.cipher, case.mode, case.op))
        iv_bytes = 0 if case.digests else shape.nonce or case.block_bytes
        tag_bytes = case.digest_bytes if case.digests else shape.tag
        lines.append(
            f"CB_CALLER({name(case)}, cb_offer_{offer_name(case)}, {names}, "
            f"{case.key_bytes}, {iv_bytes}, {shape.aad}, {tag_bytes})"
        )
    flattening = [] if library.users_own else _flattening([*provider.words, *flags])
    return kit.compile(provider, ["-DCB_FOOTPRINT", *flags, *flattening], "\n".join([*lines, ""]))


def growth(case: Case, linked: Linked, empty: Linked) -> Footprint:
    return Footprint(
        case=str(case),
        flash_bytes=max(linked.flash_bytes - empty.flash_bytes, 0),
        ram_bytes=max(linked.ram_bytes - empty.ram_bytes, 0),
    )


def linkable(kit: Kit, library: Library, objects: Sequence[Path]) -> list[Path]:
    """Return what a link needs for these objects to have their library, in the right memory."""
    if kit.moves_sections(library):
        return [kit.seal(library, objects, kit.scratch() / "placed.o", "--export=cb_caller_*")]
    return [*objects, *kit.archives(library)]


@dataclass(frozen=True)
class _Batch:
    """What the cases that share one compile of their provider have in common."""

    provider: Source
    macros: tuple[str, ...]
    files: tuple[str, ...]


def _batches(kit: Kit, library: Library, cases: Iterable[Case]) -> dict[_Batch, list[Case]]:
    batches = collections.defaultdict(list)
    for case in cases:
        rules = [rule for rule in tuning.read(library).narrow if rule.covers(case)]
        macros = tuning.narrowing_macros(case) if rules else ()
        files = tuple(file for rule in rules for file in rule.files)
        batches[_Batch(offering(kit, library, case), tuple(macros), files)].append(case)
    return batches


def footprints(
    kit: Kit, library: Library, cases: Sequence[Case], empty: Linked, stop: threading.Event
) -> Iterator[Footprint]:
    def prepare(item: tuple[_Batch, list[Case]]) -> list[tuple[Case, list[Path]]]:
        batch, members = item
        if stop.is_set():
            return []
        flags = [f"-D{macro}" for macro in batch.macros]
        narrowed = (s for s in kit.of_library(library) if matches(s.path.name, batch.files))
        objects = [
            compiled(kit, library, batch.provider, members, flags),
            *(source.built for source in kit.of_provider(library) if source != batch.provider),
            *(kit.recompile(source, flags) for source in narrowed),
        ]
        inputs = linkable(kit, library, objects)
        return [(case, inputs) for case in members]

    def link(item: tuple[Case, list[Path]]) -> Footprint | None:
        case, inputs = item
        return (
            None if stop.is_set() else growth(case, kit.link(inputs, [name(case)], library), empty)
        )

    batches = relink.in_parallel(prepare, _batches(kit, library, cases).items())
    yield from filter(None, relink.in_parallel(link, [item for each in batches for item in each]))
