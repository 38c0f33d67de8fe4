"""Gives firmware images from the cache, and splits a plan that is too big for one."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from cipherbench import cache, system
from cipherbench.cases import Case
from cipherbench.catalogue.libraries import Library
from cipherbench.console import say
from cipherbench.firmware import inputs, outcome, packing, runtimes, selection, sources
from cipherbench.firmware.records import (
    ELF_NAMES,
    Contents,
    Image,
    Recipe,
    TooBig,
    Unit,
    build_id,
)
from cipherbench.firmware.runtimes import APP, HOST_GCC, Tools, needs
from cipherbench.firmware.selection import Choice

__all__ = [
    "APP", "ELF_NAMES", "HOST_GCC", "Contents", "Image", "Recipe", "TooBig", "build_id", "image",
    "images", "needs",
]  # fmt: skip

_NAMED_LIBRARIES = 4
_KEPT = (
    "cipherbench.elf", "cipherbench.bin", "cipherbench.hex", "CMakeCache.txt", "build_info.yml",
    "zephyr_modules.txt", "zephyr/zephyr.*", "zephyr/runners.yaml", "zephyr/.config",
    "zephyr/edt.pickle",
)  # fmt: skip
"""What is kept of a build folder: the image, and what flashing it takes."""


class _Record(msgspec.Struct, frozen=True, kw_only=True):
    """How a build ended. It holds for as long as its inputs are the same."""

    stamps: dict[str, inputs.Stamp]
    listings: dict[str, str]
    stated: str
    hash: str = ""
    units: dict[str, Unit] = {}
    too_big: str = ""


def _stated(choices: Sequence[Choice]) -> str:
    return cache.key([(one.origin, one.hash, one.library.manifest) for one in choices])


def _current(file: Path, choices: Sequence[Choice]) -> _Record | None:
    if not (record := cache.read(file, _Record)):
        return None
    listed = (
        inputs.listing(Path(name), record.stamps) == was for name, was in record.listings.items()
    )
    same = record.stated == _stated(choices) and not inputs.changed(record.stamps) and all(listed)
    return record if same else None


def describe(recipe: Recipe, contents: Contents) -> str:
    names = [library.name for library in contents.libraries]
    what = f"{len(names)} libraries" if len(names) > _NAMED_LIBRARIES else ", ".join(names)
    return f"{what} for {recipe.board.name}"


def _built(tools: Tools, contents: Contents, choices: Sequence[Choice], folder: Path) -> _Record:
    from cipherbench.firmware import workshop

    system.ensure(*needs(tools.recipe))
    what = describe(tools.recipe, contents)
    part = f", with {len(contents.offers)} of its offers" if contents.offers else ""
    say(f"Building {what} ({tools.recipe.runtime}){part}")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with workshop.opened(tools) as shop:
        too_big = ""
        try:
            shop.build(choices, contents.offers, what)
        except TooBig as error:
            too_big = str(error)
        for file in (file for name in _KEPT if not too_big for file in shop.folder.glob(name)):
            (copy := folder / file.relative_to(shop.folder)).parent.mkdir(exist_ok=True)
            shutil.copy(file, copy)
    return _Record(
        stamps=shop.stamps,
        listings=shop.listings,
        stated=_stated(choices),
        hash="" if too_big else build_id(folder / tools.elf),
        units=shop.units,
        too_big=too_big,
    )


def _entry(tools: Tools, contents: Contents, checked: bool = False) -> tuple[str, list[Choice]]:
    """Return an image's place in the cache, and what it is built from."""
    runtime = tools.recipe.runtime
    choices = [selection.choice(library, runtime, checked) for library in contents.libraries]
    key = cache.key(tools.key, selection.as_cmake(choices), contents.offers)
    return f"images/{runtime}-{key}", choices


def is_built(recipe: Recipe, contents: Contents) -> bool:
    name, choices = _entry(runtimes.tools(recipe), contents)
    record = _current(cache.entry(name) / "record.json", choices)
    return record is not None and not record.too_big


def image(recipe: Recipe, contents: Contents, keep_in: Path) -> Image:
    """Build one image, or find it built, and copy it into a new folder under `keep_in`."""
    tools = runtimes.tools(recipe)
    name, choices = _entry(tools, contents)
    with cache.workplace(name) as folder:
        file = folder / "record.json"
        if not (record := _current(file, choices)):
            choices = _entry(tools, contents, checked=True)[1]
            record = _built(tools, contents, choices, folder)
            cache.write(file, record)
        if record.too_big:
            raise TooBig(record.too_big)
        copy = Path(tempfile.mkdtemp(dir=keep_in)) / "cipherbench.elf"
        for suffix in (".elf", ".bin", ".hex"):
            if (built := (folder / tools.elf).with_suffix(suffix)).exists():
                shutil.copy(built, copy.with_suffix(suffix))
    return Image(contents, copy, record.hash, folder, recipe, record.units)


def _attempt(recipe: Recipe, keep_in: Path, contents: Contents) -> Image | TooBig:
    try:
        return image(recipe, contents, keep_in)
    except TooBig as error:
        return error


def at_hand(recipe: Recipe, library: Library) -> Library:
    """Return a library as the user gave it, with its source downloaded if it needs that."""
    given = (each for each in recipe.libraries if each.folder == library.folder)
    library = next((each for each in given if each.suffix == library.suffix), library)
    downloaded = selection.is_downloaded(library, recipe.runtime)
    return sources.obtainable(library) if downloaded else library


@contextmanager
def images(
    recipe: Recipe, libraries: Sequence[Library], cases: Sequence[Case], only: Sequence[str] = ()
) -> Iterator[list[Image]]:
    """Yield as few images as hold these cases. Their files last until the block ends.

    `only` has the user's patterns. What those or the user's own folders ask for must be there.
    """
    used = tuple(at_hand(recipe, library) for library in libraries)
    for note in outcome.notes(recipe, used):
        say(note)
    with tempfile.TemporaryDirectory(prefix="cipherbench-") as name:
        tried = packing.pack(Contents(used), cases, partial(_attempt, recipe, Path(name)))
        if not (built := [each for each in tried if isinstance(each, Image)]):
            raise TooBig(f"{tried[0]}. Leave it out.")
        for error in (each for each in tried if isinstance(each, TooBig)):
            say(f"Left out: {error}")
        own = [case for each in used if each.users_own for case in cases if each.has_offered(case)]
        outcome.require(built, cases, only, own)
        yield built
