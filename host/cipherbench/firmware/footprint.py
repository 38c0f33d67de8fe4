"""What using one case alone adds to an image, found by linking it. See docs/footprint.md."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from cipherbench import cache
from cipherbench.cases import Case
from cipherbench.catalogue.libraries import Library
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware import build, outcome
from cipherbench.results import Footprint, Results


def stamp(image: build.Image, library: Library) -> str:
    """Return a key that changes with a library in an image, and with how it is narrowed."""
    here = Path(__file__).parent
    files = [library.folder / "tuning.toml", here / "callers.py", here / "relink.py"]
    files += sorted((build.APP / "src" / "footprint").iterdir())
    contents = [file.read_bytes() for file in files if file.exists()]
    return cache.key(image.units[library.name].key, contents)


def _file(image: build.Image, library: Library) -> Path:
    return cache.entry(f"footprints/{stamp(image, library)}.json")


def _cached(file: Path) -> dict[str, Footprint]:
    return cache.read(file, dict[str, Footprint]) or {}


def _link(image: build.Image, cases: Sequence[Case], stop: threading.Event) -> Iterator[str]:
    """Add the cases' footprints to the cache. Yields a note for each library that fails."""
    from cipherbench.firmware import callers, relink

    with relink.kit(image) as kit:
        empty = kit.link([], [], None)
        for library in image.contents.libraries:
            known = _cached(file := _file(image, library))
            missing = [c for c in cases if c in library.case_set and str(c) not in known]
            try:
                for found in callers.footprints(kit, library, missing, empty, stop):
                    known[found.case] = found
            except Unusable as error:
                yield f"{library.name} lacks flash and RAM figures, because {error}"
            finally:
                cache.write(file, known)


def measure(
    image: build.Image,
    cases: Iterable[Case],
    stop: threading.Event | None = None,
    note: Callable[[str], None] = say,
) -> list[Footprint]:
    """Return the footprints of the cases that an image holds, linking those that are not cached."""
    held = list(dict.fromkeys(case.message_case for case in cases if image.contents.holds(case)))
    absent = outcome.absent([image], held)
    wanted = [case for case in held if case not in absent]
    files = [_file(image, library) for library in image.contents.libraries]

    def found() -> list[Footprint]:
        known = {name: each for file in files for name, each in _cached(file).items()}
        return [known[str(case)] for case in wanted if str(case) in known]

    if len(footprints := found()) < len(wanted):
        for failure in _link(image, wanted, stop or threading.Event()):
            note(failure)
        return found()
    return footprints


@contextlib.contextmanager
def meanwhile(
    images: Sequence[build.Image], cases: Sequence[Case]
) -> Iterator[Callable[[Results], Results]]:
    """Link while the block runs. Yields a function that waits, and adds to the results."""
    stop = threading.Event()
    notes: list[str] = []
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(
            lambda: [f for image in images for f in measure(image, cases, stop, notes.append)]
        )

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
            return msgspec.structs.replace(results, footprints=kept, notes=(*results.notes, *notes))

        try:
            yield joined
        finally:
            stop.set()
