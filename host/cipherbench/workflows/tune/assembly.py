"""Builds variants as sealed objects, so that many builds of one library share an image."""

import random
import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from cipherbench import cache, system
from cipherbench.catalogue.libraries import matches
from cipherbench.catalogue.offers import offer_name
from cipherbench.firmware import build, callers, footprint, tuning
from cipherbench.firmware.commands import Source
from cipherbench.firmware.relink import Kit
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
    """The files that it needs in either direction, besides the one that has its offer."""
    layout: tuple[str, ...]
    """The code that its case runs, in order, as a linker script names it."""
    objects: tuple[str, ...]
    """Of the provider's file, and then of `sources`."""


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
            make = self._shuffled if variant.shuffle else self._build
            cache.write_whole(file, msgspec.json.encode(make(variant, file.with_suffix(".o"))))
        return msgspec.json.decode(file.read_bytes(), type=Part)

    def needed_by(
        self, variant: Variant, code: Sequence[Path], roots: Sequence[str]
    ) -> dict[Source, Path]:
        """Return the files that some code needs, each with its object as the variant builds it.

        A link takes what is still lacking from the image's own objects, and so names it. Those
        have every cipher and mode, so the files that bring in the others are narrowed first.
        """
        kit, library = self._kit, variant.library
        offering = callers.offering(kit, library, variant.case)
        beside = [source for source in kit.of_provider(library) if source != offering]
        rules = [rule for rule in tuning.read(library).narrow if rule.covers(variant.case)]
        hubs = [file for rule in rules for file in rule.files]
        narrowed = (source for source in kit.of_library(library) if matches(source.path.name, hubs))
        objects = {source: kit.recompile(source, variant.flags) for source in narrowed}
        while True:
            lacking = [source.built for source in beside if source not in objects]
            inputs = [*code, *objects.values(), *lacking, *kit.archives(library)]
            linked = kit.link(inputs, roots, library, whole=False)
            kept = {Path(file).as_posix() for file, _ in linked.kept}
            members = {file.rpartition("/")[2] for file in kept}
            needed = [source for source in beside if source.built.as_posix() in kept]
            needed += [
                source
                for source in kit.of_library(library)
                if f"lib{source.target}.a({source.built.name})" in members
            ]
            if not (needed := [source for source in needed if source not in objects]):
                return {s: built for s, built in objects.items() if built.as_posix() in kept}
            objects |= {source: kit.recompile(source, variant.flags) for source in needed}

    def _build(self, variant: Variant, own: Path) -> Part:
        kit, library, case = self._kit, variant.library, variant.case
        provider, caller = callers.offering(kit, library, case), callers.name(case)
        naming = f'-DCB_PROVIDER_NAME(name)="{variant.alias.provider}"'
        calls = callers.compiled(kit, library, provider, [case], [*variant.flags, naming])
        shutil.copyfile(calls, own)
        needed = self.needed_by(variant, [calls], [f"cb_offer_{offer_name(case)}"])
        objects = [calls, *needed.values()]
        alone = kit.link(callers.linkable(kit, library, objects), [caller], library)
        names = {built.as_posix(): source.path.name for source, built in needed.items()}
        # A provider with no library behind it is itself what an application would build.
        if not kit.of_library(library):
            names[calls.as_posix()] = provider.path.name
        layout = tuple(
            f"*{name}.o*({section})"
            for file, section in alone.kept
            if (name := names.get(Path(file).as_posix()))
            and re.fullmatch(r"[\w.-]+", name)
            and section.startswith(".text")
            and caller not in section
        )
        sealed = own.with_suffix(".sealed.o")
        self._seal(variant, objects, layout, sealed)
        return Part(
            str(sealed),
            callers.growth(case, alone, self._empty),
            tuple(source.path.as_posix() for source in needed),
            layout,
            tuple(map(str, (own, *needed.values()))),
        )

    def _shuffled(self, variant: Variant, own: Path) -> Part:
        """Return a built variant with its functions in another order. Nothing is compiled again."""
        kit, first = self._kit, replace(variant, shuffle=0)
        part = self.part(first)
        provider = callers.offering(kit, variant.library, variant.case)
        renamed = kit.scratch() / f"{provider.path.name}.obj"
        old, new = (each.alias.provider.encode() for each in (first, variant))
        renamed.write_bytes(Path(part.objects[0]).read_bytes().replace(old, new))
        layout = tuple(random.Random(variant.shuffle).sample(part.layout, len(part.layout)))
        sealed = own.with_suffix(".sealed.o")
        self._seal(variant, [renamed, *map(Path, part.objects[1:])], layout, sealed)
        return msgspec.structs.replace(part, sealed=str(sealed), layout=layout)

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
        held = tuple(replace(variant.library, cases=variant.aliases) for variant, _ in parts)
        return build.Image(build.Contents(held), elf, build.build_id(elf), kit.image.build_folder)
