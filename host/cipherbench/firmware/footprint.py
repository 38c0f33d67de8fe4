"""What using one case alone adds to an image, found by linking it. See docs/footprint.md."""

import collections
import contextlib
import fnmatch
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cipherbench import cache
from cipherbench.cases import Case, Shape
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue.libraries import Library, offer_name
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware import build, relink, tuning
from cipherbench.firmware.relink import Kit, Linked, Source
from cipherbench.results import Footprint, Results

CALLER = build.APP / "src" / "footprint" / "caller.h"
# GCC does not flatten through the clones that these passes make.
_FLATTENING = ("-DCB_CALLER_FLATTENS", "-fno-ipa-sra", "-fno-ipa-cp", "-fno-partial-inlining")


def caller_name(case: Case) -> str:
    return f"cb_caller_{offer_name(case)}_{case.key_bits}_{case.op}"


def compile_callers(
    kit: Kit, library: Library, provider: Source, cases: Sequence[Case], flags: Sequence[str]
) -> Path:
    """Return the object of a provider's C file, followed by the least caller of each case."""
    offers = dict.fromkeys(map(offer_name, cases))
    lines = [
        "#define CB_FOOTPRINT",
        f'#include "{provider.path.as_posix()}"',
        f'#include "{CALLER.as_posix()}"',
        # An offer that the preprocessor removed has no row, and must not stop the others.
        *(f"const struct cb_offer cb_offer_{offer};" for offer in offers),
    ]
    for case in cases:
        shape = Shape().of(case)
        names = ", ".join(f"CB_{word.upper()}" for word in (case.cipher, case.mode, case.op))
        lines.append(
            f"CB_CALLER({caller_name(case)}, cb_offer_{offer_name(case)}, {names}, "
            f"{case.key_bytes}, {shape.nonce or case.block_bytes}, {shape.aad}, {shape.tag})"
        )
    flattening = () if library.users_own else _FLATTENING
    return kit.compile(provider, [*flags, *flattening], "\n".join([*lines, ""]))


def offering(kit: Kit, library: Library) -> dict[Case, Source]:
    """Return the C file that offers each of a library's cases."""
    return {
        case: source
        for source in kit.of_provider(library)
        if source.path.suffix == ".c"
        for case in catalogue.parse_offers(source.path.read_text("utf-8-sig", "replace"))
    }


def growth(case: Case, linked: Linked, empty: Linked) -> Footprint:
    return Footprint(
        case=str(case),
        flash_bytes=max(linked.flash_bytes - empty.flash_bytes, 0),
        ram_bytes=max(linked.ram_bytes - empty.ram_bytes, 0),
    )


def stamp(image: build.Image) -> str:
    """Return a key that changes with the image, and with what a narrowed build of it reads."""
    folders = [CALLER.parent, *(library.folder for library in image.contents.libraries)]
    files = sorted(
        file for folder in folders for kind in ("*.[chS]", "*.toml") for file in folder.glob(kind)
    )
    return cache.key(image.hash, [file.read_bytes() for file in [*files, Path(__file__)]])


@dataclass(frozen=True)
class _Batch:
    """What the cases that share one compile of their provider have in common."""

    library: Library
    provider: Source
    macros: tuple[str, ...]
    files: tuple[str, ...]


def _batches(kit: Kit, cases: Iterable[Case]) -> dict[_Batch, list[Case]]:
    batches = collections.defaultdict(list)
    for library in kit.image.contents.libraries:
        providers = offering(kit, library)
        for case in (case for case in cases if case in providers):
            rules = [rule for rule in tuning.read(library).narrow if rule.covers(case)]
            macros = tuning.narrowing_macros(case) if rules else ()
            files = tuple(name for rule in rules for name in rule.files)
            batches[_Batch(library, providers[case], tuple(macros), files)].append(case)
    return batches


def _link(kit: Kit, cases: Sequence[Case], stop: threading.Event) -> Iterator[Footprint]:
    empty = kit.link([], [], None)

    def link_batch(item: tuple[_Batch, list[Case]]) -> list[Footprint]:
        batch, members = item
        library, flags = batch.library, [f"-D{macro}" for macro in batch.macros]
        if stop.is_set():
            return []
        beside = [s for s in kit.of_provider(library) if s != batch.provider]
        objects = [
            compile_callers(kit, library, batch.provider, members, flags),
            *(source.built for source in beside),
            *(
                kit.recompile(source, flags)
                for source in kit.of_library(library)
                if any(fnmatch.fnmatchcase(source.path.name, name) for name in batch.files)
            ),
        ]
        return [
            growth(case, kit.link(objects, [caller_name(case)], library), empty)
            for case in members
            if not stop.is_set()
        ]

    for found in relink.in_parallel(link_batch, _batches(kit, cases).items()):
        yield from found


def measure(
    image: build.Image, cases: Iterable[Case], stop: threading.Event | None = None
) -> list[Footprint]:
    """Return the footprints of the cases that an image holds, linking those that are not cached."""
    wanted = [case for case in cases if image.contents.holds(case)]
    wanted = list(dict.fromkeys(case.message_case for case in wanted))
    file = image.build_folder / f"footprints-{stamp(image)}.json"

    def cached() -> dict[str, Footprint]:
        content = file.read_bytes() if file.exists() else b"{}"
        return msgspec.json.decode(content, type=dict[str, Footprint])

    if not (known := cached()).keys() >= set(map(str, wanted)):
        with relink.kit(image) as kit:
            known = cached()
            missing = [case for case in wanted if str(case) not in known]
            try:
                for found in _link(kit, missing, stop or threading.Event()):
                    known[found.case] = found
            finally:
                cache.write_whole(file, msgspec.json.encode(known))
    return [known[str(case)] for case in wanted if str(case) in known]


@contextlib.contextmanager
def meanwhile(
    images: Sequence[build.Image], cases: Sequence[Case]
) -> Iterator[Callable[[Results], Results]]:
    """Link while the block runs. Yields a function that waits, and adds to the results."""
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(lambda: [f for image in images for f in measure(image, cases, stop)])

        def joined(results: Results) -> Results:
            if not work.done():
                say("Linking each case alone, for its flash and RAM (--no-footprint skips this)")
            try:
                found = work.result()
            except Unusable as error:
                note = f"There are no flash and RAM figures, because {error}"
                return msgspec.structs.replace(results, notes=(*results.notes, note))
            verified = {row.footprint_key for row in results.rows if row.status == "ok"}
            kept = tuple(footprint for footprint in found if footprint.case in verified)
            return msgspec.structs.replace(results, footprints=kept)

        try:
            yield joined
        finally:
            stop.set()
