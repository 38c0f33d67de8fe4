"""The files that give a Zephyr application the winning build."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cipherbench import system
from cipherbench.analysis import wording
from cipherbench.catalogue.libraries import Library
from cipherbench.errors import Unusable
from cipherbench.firmware import build
from cipherbench.firmware.compile.commands import Source
from cipherbench.firmware.configure import tuning
from cipherbench.firmware.link import joining, units
from cipherbench.firmware.link.kit import Kit, Linked
from cipherbench.firmware.records import Unit
from cipherbench.workflows.tune import copies, example, removals
from cipherbench.workflows.tune.copies import Copies
from cipherbench.workflows.tune.request import Field
from cipherbench.workflows.tune.variants import Figures, Variant, is_driver

CONF, CMAKE, LAYOUT, OVERLAY = "prj.conf", "tuned.cmake", "tuned.ld", "app.overlay"
EXAMPLE = example.NAME
_HEADER = "tuned.h"
"""For a library with no configuration header of its own."""
_GENERATED = "${CMAKE_CURRENT_BINARY_DIR}/tuned"
# Kconfig takes the minimal library in silence when it does not know that the compiler has picolibc.
_LIBC_CHECK = """if(CONFIG_MINIMAL_LIBC AND NOT CONFIG_PICOLIBC_SUPPORTED)
  message(FATAL_ERROR "This was tuned with picolibc, which Zephyr did not find. With Debian's GCC, "
    "export CROSS_COMPILE_TOOLCHAIN_PATH=/usr/lib/picolibc/arm-none-eabi (or riscv64-unknown-elf) "
    "and build again with `west build -p`."
  )
endif()"""


def _header_name(library: Library) -> str:
    return Path(tuning.read(library).header).name or _HEADER


def names(libraries: Iterable[Library]) -> list[str]:
    """Return every file that may be written, whichever of these wins."""
    return [CONF, CMAKE, LAYOUT, OVERLAY, EXAMPLE, copies.FOLDER, *map(_header_name, libraries)]


def _interface(copied: Copies) -> str:
    return f'"{copied.of(build.APP / "include", "cipherbench")}"'


def _tree(library: Library, file: Path) -> Path:
    """Return the top of the source tree that a file is in."""
    release = library.manifest.source
    marks = release.version_files if release else ("zephyr/module.yml",)
    tops = (top for top in file.parents if any((top / mark).exists() for mark in marks))
    return library.folder if file.parent == library.folder else next(tops, file.parent)


def _header(kit: Kit, variant: Variant, like: Source) -> Iterator[str]:
    """Yield our configuration header as the winner saw it, with no condition left in it."""
    for name, _, value in (macro.partition("=") for macro in variant.macros):
        yield f"#define {name} {value or 1}"
    if not (header := tuning.read(variant.library).header):
        return
    path = (variant.library.folder / header).resolve()
    command: system.Command = [
        *like.words,
        *units.flags(variant.order),
        "-w",
        "-E",
        "-dD",
        "-xc",
        path,
    ]
    inside = False
    for line in system.run(command, f"reading {path.name}", kit.folder).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            inside = marker[1].endswith(path.name)
        elif inside and line.startswith("#define ") and "CIPHERBENCH_" not in line:
            yield line.strip()


def _own_options(kit: Kit, like: Source) -> list[str]:
    """Return the options that a file has, and that the harness's files lack."""
    harness = kit.like_the_harness(like.path).words
    return [word for word in like.words if word not in harness]


def _library(
    kit: Kit, variant: Variant, files: Sequence[Path], like: Source, copied: Copies
) -> Iterator[str]:
    """Yield the CMake that builds a library which Zephyr does not."""
    library, tree = variant.library, _tree(variant.library, files[0])
    options = _own_options(kit, like)
    folders = [Path(word[2:]) for word in options if word.startswith("-I")]
    generated = [folder for folder in folders if folder.is_relative_to(kit.folder)]
    includes = [folder.relative_to(tree) for folder in folders if folder.is_relative_to(tree)]
    defines = [word[2:] for word in options if re.match(r"-D(?!CB_)", word)]
    if library.manifest.west_module and not library.manifest.source:
        yield f"set(TUNED_SOURCE_DIR ${{ZEPHYR_{library.source_name.upper()}_MODULE_DIR}})"
    else:
        whole = release.url if (release := library.manifest.source) else "the provider's folder"
        yield f"# {copies.FOLDER} has the files that were measured, out of {whole}."
        yield "# To build from a tree of your own, give -DTUNED_SOURCE_DIR=..."
        yield "if(NOT TUNED_SOURCE_DIR)"
        yield f'  set(TUNED_SOURCE_DIR "{copied.of(tree, "library")}")'
        yield "endif()"
    yield from _sources(files, tree, "${TUNED_SOURCE_DIR}")
    for folder in generated:
        yield from _generated_headers(folder, tree)
    yield "add_library(tuned STATIC ${tuned_sources})"
    yield "target_include_directories(tuned SYSTEM PUBLIC ${CMAKE_CURRENT_LIST_DIR}"
    yield from (f"  ${{TUNED_SOURCE_DIR}}/{name.as_posix()}" for name in includes or [Path()])
    if generated:
        yield f"  {_GENERATED}"
    if tree == library.folder:
        yield f"  {_interface(copied)}"
    yield ")"
    # A library that looks for its header by name is told to with a macro, which callers need too.
    # Other macros, such as NDEBUG, must not reach the application.
    header = _header_name(library)
    forced = header == _HEADER or any(re.match(f"-include.*{header}$", word) for word in options)
    if defines:
        scope = "PRIVATE" if forced else "PUBLIC"
        yield f"target_compile_definitions(tuned {scope} {' '.join(defines)})"
    if forced:
        yield f"target_compile_options(tuned PUBLIC -include${{CMAKE_CURRENT_LIST_DIR}}/{header})"
    yield "target_link_libraries(tuned PRIVATE zephyr_interface)"
    yield "add_dependencies(tuned zephyr_generated_headers)"
    yield "target_link_libraries(app PRIVATE tuned)"
    yield f"set_property(SOURCE ${{tuned_sources}} PROPERTY COMPILE_OPTIONS {variant.level} -w)"


def _generated_headers(folder: Path, tree: Path) -> Iterator[str]:
    """Yield the CMake that writes the headers which a library's recipe made, as Nettle's does."""
    for file in sorted(folder.rglob("*.h")):
        text = file.read_text("utf-8").replace(tree.as_posix(), "@TUNED_SOURCE_DIR@").strip()
        name = file.relative_to(folder).as_posix()
        yield f"file(CONFIGURE OUTPUT {_GENERATED}/{name} @ONLY CONTENT [==[{text}]==])"


def _sources(files: Sequence[Path], tree: Path, top: str) -> Iterator[str]:
    yield "set(tuned_sources"
    yield from (f'  "{top}/{file.relative_to(tree).as_posix()}"' for file in files)
    yield ")"


def _module(variant: Variant, files: Sequence[Path]) -> Iterator[str]:
    """Yield the CMake that sets the level of a few files in one of Zephyr's modules."""
    library = variant.library
    yield "zephyr_include_directories(${CMAKE_CURRENT_LIST_DIR})"
    module = f"${{ZEPHYR_{library.source_name.upper()}_MODULE_DIR}}"
    yield from _sources(files, _tree(library, files[0]), module)
    yield (
        f"set_property(SOURCE ${{tuned_sources}} TARGET_DIRECTORY "
        f"{tuning.read(library).zephyr_targets[0]} PROPERTY COMPILE_OPTIONS {variant.level})"
    )


def _offset_bytes(kit: Kit, unit: Unit) -> int:
    """Return how far into a cache line the library's first function lay."""
    first = "".join(unit.layout[:1]).rpartition("(.text.")[2].rstrip(")")
    lister = system.run([kit.sources[0].words[0], "-print-prog-name=nm"], "finding nm").strip()
    symbols = system.run([lister, unit.sealed], "listing symbols")
    found = re.search(rf"^([0-9a-f]+) [tT] {re.escape(first)}$", symbols, re.MULTILINE)
    return int(found[1], 16) % joining.LINE_BYTES & ~1 if found else 0


def _layout(kit: Kit, unit: Unit, linked: Linked) -> Iterator[str]:
    """Yield the unit's order: the provider's code, the library's, and the C library's."""
    yield "/* Where code falls in the flash cache moves its cycles, so it is placed as measured. */"
    yield f". = ALIGN({joining.LINE_BYTES});"
    yield f"*{EXAMPLE}.o*(.text .text.*)"
    yield f". = ALIGN({joining.LINE_BYTES}) + {_offset_bytes(kit, unit)};"
    yield from unit.layout
    helpers = {archive.name for archive in kit.helpers()}
    for file, section in linked.kept:
        member = re.search(r"([^/\\]+)\(([\w.-]+)\)$", file)
        if member and member[1] in helpers and section.startswith(".text"):
            yield f"*.a:{member[2]}({section})"


def _beside(
    kit: Kit, variant: Variant, sources: Sequence[Source], target: str, copied: Copies
) -> Iterator[str]:
    """Yield the CMake that adds files of the provider's own folder to a library's."""
    options = _own_options(kit, sources[0])
    flags = [variant.level, *(word for word in options if word.startswith("-DCB_"))]
    flags = [flag for flag in flags if re.fullmatch(r"[\w=.-]+", flag)]
    folder = variant.library.folder
    own = copied.of(folder, "provider")
    yield "set(tuned_own_sources"
    yield from (f'  "{own}/{Path(os.path.relpath(s.path, folder)).as_posix()}"' for s in sources)
    yield ")"
    yield f"target_sources({target} PRIVATE ${{tuned_own_sources}})"
    yield f"target_include_directories(app PRIVATE {_interface(copied)})"
    folders = f'{_interface(copied)} "{own}"'
    yield f"set_property(SOURCE ${{tuned_own_sources}} PROPERTY INCLUDE_DIRECTORIES {folders})"
    yield f"set_property(SOURCE ${{tuned_own_sources}} PROPERTY COMPILE_OPTIONS {' '.join(flags)})"


def _linked(kit: Kit, variant: Variant, caller: Source) -> tuple[Linked, list[Source]]:
    """Link the example, and return the files that it needs."""
    library, order = variant.library, variant.order
    try:
        code = kit.compile(caller, _flags(variant), caller.path.read_text("utf-8"))
        needed = units.needed(kit, order, code)
        inputs = [code, *needed.values(), *kit.archives(library), *kit.helpers()]
        linked = kit.link(inputs, ["tuned_set_key", f"tuned_{variant.case.op}"], library)
    except Unusable as error:
        raise Unusable(f"the example for {variant.case} does not build: {error}") from None
    kept = {Path(file).as_posix() for file, _ in linked.kept}
    return linked, [source for source, built in needed.items() if built.as_posix() in kept]


def _flags(variant: Variant) -> list[str]:
    return [*units.flags(variant.order), f"-iquote{variant.library.folder}"]


def _example(
    kit: Kit, variant: Variant, caller: Source, alone: bool, copied: Copies
) -> Iterator[str]:
    """Yield the CMake that compiles the example as its code was when it was measured."""
    folder = variant.library.folder
    setting = f"set_property(SOURCE ${{CMAKE_CURRENT_LIST_DIR}}/{EXAMPLE} PROPERTY"
    # With no library to bring the configuration header, the settings go here.
    flags = variant.order.flags if alone else [variant.level]
    yield f"{setting} COMPILE_OPTIONS {' '.join(flags)})"
    if units.offering(kit, variant.order).path.suffix != ".c":
        yield f"{setting} LANGUAGE CXX)"
    if '#include "' in caller.path.read_text("utf-8"):
        yield f'{setting} INCLUDE_DIRECTORIES "{copied.of(folder, "provider")}")'


def _cmake(
    kit: Kit, variant: Variant, sources: Sequence[Source], caller: Source, copied: Copies
) -> Iterator[str]:
    in_zephyr = removals.built_by_zephyr(variant.library)
    of_library = [source for source in sources if source in kit.of_library(variant.library)]
    main = of_library or sources
    paths = sorted(source.path for source in main)
    yield "# include() this from the application's CMakeLists.txt, after project()."
    yield _LIBC_CHECK
    if main and in_zephyr:
        yield from _module(variant, paths)
    elif main:
        yield from _library(kit, variant, paths, _like(main), copied)
    if own := [source for source in sources if source not in main]:
        yield from _beside(kit, variant, own, "app" if in_zephyr else "tuned", copied)
    yield from _example(kit, variant, caller, not sources, copied)
    yield f"zephyr_linker_sources(ROM_START SORT_KEY tuned ${{CMAKE_CURRENT_LIST_DIR}}/{LAYOUT})"


def _like(sources: Sequence[Source]) -> Source:
    """Return a file whose command shows how the C files are built."""
    return next((source for source in sources if source.path.suffix == ".c"), sources[0])


def files(who: Field, kit: Kit, unit: Unit, variant: Variant, figures: Figures) -> dict[str, str]:
    """Return the text of each file, by its name."""
    library, settings = variant.library, tuning.read(variant.library)
    about = ", ".join([f"From cipherbench tune: {variant.case}", variant.level, *variant.settings])
    about = re.sub(r"[^ -~]|\*/", "?", about)
    in_zephyr = removals.built_by_zephyr(library)
    stack = wording.amount(figures.memory.stack_bytes)
    conf = [
        f"# {about}",
        f"# It takes {stack} bytes of the calling thread's stack.",
        *(f"# {' '.join(sentence.split())}" for sentence in removals.sentences(variant)),
        "# With the minimal C library every small memcpy is a call, which is several times slower.",
        "# With Debian's GCC this needs CROSS_COMPILE_TOOLCHAIN_PATH: see docs/guide/zephyr.md.",
        "CONFIG_PICOLIBC=y",
        *(settings.prj_conf if in_zephyr else ()),
    ]
    texts, copied = {CONF: conf}, Copies(())
    call = example.text(kit, variant.order, who.goal.shape.of(variant.case))
    caller = replace(units.offering(kit, variant.order), path=kit.scratch() / EXAMPLE)
    caller.path.write_text(call, "utf-8")
    linked, sources = _linked(kit, variant, caller)
    board = who.recipe.board.folder
    if library.manifest.probed and board and (board / "board.overlay").exists():
        texts[OVERLAY] = (board / "board.overlay").read_text("utf-8").splitlines()
    if not is_driver(library):
        known = [*kit.of_library(library), *kit.of_provider(library)]
        sources += [s for s in known if s.path.as_posix() in unit.sources and s not in sources]
        header = dict.fromkeys(_header(kit, variant, _like([*sources, caller])))
        texts[_header_name(library)] = [f"/* {about} */", *header]
        texts[LAYOUT] = list(_layout(kit, unit, linked))
        compiled, flags = [*sources, caller], _flags(variant)
        copied = Copies(file for s in compiled for file in copies.read_by(s, flags, kit.folder))
        texts[CMAKE] = [f"# {about}", *_cmake(kit, variant, sources, caller, copied)]
    written = {name: "\n".join([*lines, ""]) for name, lines in texts.items()}
    return written | {EXAMPLE: call} | copied.texts
