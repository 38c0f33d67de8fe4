"""Builds variants as sealed objects, so that many builds of one library share an image."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from cipherbench import cache, system
from cipherbench.catalogue.libraries import Library
from cipherbench.catalogue.offers import offer_name
from cipherbench.firmware import build, callers, footprint
from cipherbench.firmware.commands import Source
from cipherbench.firmware.relink import Kit, Linked
from cipherbench.results import Footprint
from cipherbench.workflows.tune.variants import Variant

ALIGNMENT_BYTES = 32
"""The longest flash line of any board."""
_HEAP_MARGIN_BYTES = 1024


class Part(msgspec.Struct, frozen=True):
    """A built variant."""

    sealed: str
    """The object, whose only global symbol is its offer."""
    footprint: Footprint
    sources: tuple[str, ...]
    """The files that it needs in either direction."""
    layout: tuple[str, ...]
    """The code that its case runs, in order, as a linker script names it."""


def _suffix(variant: Variant) -> str:
    return "_" + cache.key(variant.alias.provider)


def _symbol(variant: Variant) -> str:
    return f"cb_offer_{offer_name(variant.case)}{_suffix(variant)}"


class Assembler:
    def __init__(self, kit: Kit) -> None:
        self._kit, self._empty = kit, kit.link([], [], None)
        code = sorted(Path(__file__).parent.glob("*.py"))
        self._code = cache.key([file.read_bytes() for file in code])

    def part(self, variant: Variant) -> Part:
        """Return a variant, built or from the cache. Raises Unusable if it does not build."""
        stamp = cache.key(footprint.stamp(self._kit.image, variant.library), self._code)
        file = self._kit.folder / f"variants-{stamp}" / f"variant{_suffix(variant)}.json"
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            part = self._build(variant, file.with_suffix(".sealed.o"))
            cache.write_whole(file, msgspec.json.encode(part))
        return msgspec.json.decode(file.read_bytes(), type=Part)

    def _taken(self, library: Library, linked: Linked) -> list[Source]:
        """Return the library's files that a link took from the image's own archives."""
        files = {re.split(r"[/\\]", file)[-1] for file, _ in linked.kept}
        sources = self._kit.of_library(library)
        return [s for s in sources if f"lib{s.target}.a({s.built.name})" in files]

    def _build(self, variant: Variant, sealed: Path) -> Part:
        kit, library, case = self._kit, variant.library, variant.case
        provider, archives = callers.offering(kit, library, case), kit.archives(library)
        naming = f'-DCB_PROVIDER_NAME(name)="{variant.alias.provider}"'
        calls = callers.compiled(kit, library, provider, [case], [*variant.flags, naming])
        offer, caller = f"cb_offer_{offer_name(case)}", callers.name(case)
        objects = {provider: calls}
        beside = [source for source in kit.of_provider(library) if source != provider]
        needed = beside if library.users_own else []
        while True:
            objects |= {source: kit.recompile(source, variant.flags) for source in needed}
            whole = kit.link([*objects.values(), *archives], [offer], library)
            if not (needed := [s for s in self._taken(library, whole) if s not in objects]):
                break
        alone = kit.link(callers.linkable(kit, library, [*objects.values()]), [caller], library)
        # A provider with no library behind it is itself what an application would build.
        ours = objects.keys() - {provider} if kit.of_library(library) else objects.keys()
        names = {objects[source].as_posix(): source.path.name for source in ours}
        layout = tuple(
            f"*{name}.o*({section})"
            for file, section in alone.kept
            if (name := names.get(Path(file).as_posix()))
            and re.fullmatch(r"[\w.-]+", name)
            and section.startswith(".text")
            and caller not in section
        )
        if variant.shuffle:
            layout = tuple(random.Random(variant.shuffle).sample(layout, len(layout)))
        self._seal(variant, list(objects.values()), layout, sealed)
        sources = tuple(sorted(source.path.as_posix() for source in ours))
        return Part(str(sealed), callers.growth(case, alone, self._empty), sources, layout)

    def _seal(
        self, variant: Variant, objects: Sequence[Path], layout: Sequence[str], sealed: Path
    ) -> None:
        """Seal the objects, with their code laid out as the application's will be."""
        script = self._kit.scratch() / "layout.ld"
        name, inputs = _symbol(variant), " ".join([*layout, "*(.text .text.*)"])
        script.write_text(
            f"SECTIONS {{ .text.{name} : ALIGN({ALIGNMENT_BYTES}) {{ {inputs} }} }}", "utf-8"
        )
        self._kit.seal(
            variant.library, objects, sealed, f"--script={script}", f"--suffix={_suffix(variant)}",
            f"--root=cb_offer_{offer_name(variant.case)}",
        )  # fmt: skip

    def images(
        self, parts: Sequence[tuple[Variant, Part]], size_bytes: int
    ) -> Iterator[build.Image]:
        """Yield few images that hold these variants. One too big for the board is in none."""
        try:
            yield self._image(parts, size_bytes)
        except build.TooBig:
            for half in (parts[::2], parts[1::2]) if len(parts) > 1 else ():
                yield from self.images(half, size_bytes)

    def _image(self, parts: Sequence[tuple[Variant, Part]], size_bytes: int) -> build.Image:
        kit = self._kit
        names = [_symbol(variant) for variant, _ in parts]
        table = kit.compile(
            kit.like_the_engine(Path("variants.c")),
            [],
            '#include "engine/port.h"\n'
            f"extern const struct cb_offer {', '.join(names)};\n"
            f"const struct cb_offer *const cb_offers[] = {{&{', &'.join(names)}}};\n"
            f"const size_t cb_offer_count = {len(names)};\n"
            f"char cb_room_for_a_heap[{size_bytes + _HEAP_MARGIN_BYTES}];\n",
        )
        objects = [table, *(Path(part.sealed) for _, part in parts)]
        elf = kit.scratch() / "cipherbench.elf"
        # The first link only shows that the variants leave some RAM.
        for roots in (["cb_room_for_a_heap"], []):
            kit.link_image(objects, roots, elf)
        system.run([kit.tool("objcopy"), "-Obinary", elf, elf.with_suffix(".bin")], "objcopy")
        held = tuple(replace(variant.library, cases=(variant.alias,)) for variant, _ in parts)
        return build.Image(build.Contents(held), elf, build.build_id(elf), kit.image.build_folder)
