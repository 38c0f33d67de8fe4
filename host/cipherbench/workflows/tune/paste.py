"""The files that give a Zephyr application the winning build."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from cipherbench import system
from cipherbench.catalogue.libraries import Library
from cipherbench.firmware import build, tuning
from cipherbench.firmware.commands import Source
from cipherbench.firmware.relink import Kit
from cipherbench.workflows.tune.assembly import ALIGNMENT_BYTES, Part
from cipherbench.workflows.tune.variants import Figures, Variant

CONF, CMAKE, LAYOUT, OVERLAY = "prj.conf", "tuned.cmake", "tuned.ld", "app.overlay"
_HEADER = "tuned.h"
"""For a library with no configuration header of its own."""


def _header_name(library: Library) -> str:
    return Path(tuning.read(library).header).name or _HEADER


def names(libraries: Iterable[Library]) -> list[str]:
    """Return every file that may be written, whichever of these wins."""
    return [CONF, CMAKE, LAYOUT, OVERLAY, *map(_header_name, libraries)]


def _quoted(path: Path) -> str:
    return '"{}"'.format(re.sub(r'(["$\\])', r"\\\1", path.as_posix()))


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
    command: system.Command = [*like.words, *variant.flags, "-w", "-E", "-dD", "-xc", path]
    inside = False
    for line in system.run(command, f"reading {path.name}", kit.folder).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            inside = marker[1].endswith(path.name)
        elif inside and line.startswith("#define ") and "CIPHERBENCH_" not in line:
            yield line.strip()


def _own_options(kit: Kit, like: Source) -> list[str]:
    """Return the options that a file has, and that the engine's files lack."""
    engine = next(source for source in kit.sources if source.path.name == "row.c")
    return [word for word in like.words if word not in engine.words]


def _library(kit: Kit, variant: Variant, files: Sequence[Path], like: Source) -> Iterator[str]:
    """Yield the CMake that builds a library which Zephyr does not."""
    library, tree = variant.library, _tree(variant.library, files[0])
    options = _own_options(kit, like)
    folders = (Path(word[2:]) for word in options if word.startswith("-I"))
    includes = [folder.relative_to(tree) for folder in folders if folder.is_relative_to(tree)]
    defines = [word[2:] for word in options if re.match(r"-D(?!CB_)", word)]
    if library.manifest.west_module and not library.manifest.source:
        yield f"set(TUNED_SOURCE_DIR ${{ZEPHYR_{library.symbol}_MODULE_DIR}})"
    else:
        if release := library.manifest.source:
            yield f"# Give your own copy of {release.url} with -DTUNED_SOURCE_DIR=..."
        yield f'set(TUNED_SOURCE_DIR {_quoted(tree)} CACHE PATH "The cipher\'s source tree")'
    yield from _sources(files, tree, "${TUNED_SOURCE_DIR}")
    yield "add_library(tuned STATIC ${tuned_sources})"
    yield "target_include_directories(tuned SYSTEM PUBLIC ${CMAKE_CURRENT_LIST_DIR}"
    yield from (f"  ${{TUNED_SOURCE_DIR}}/{name.as_posix()}" for name in includes or [Path()])
    yield from [f"  {_quoted(build.APP / 'include')}"] * (tree == library.folder)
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


def _sources(files: Sequence[Path], tree: Path, top: str) -> Iterator[str]:
    yield "set(tuned_sources"
    yield from (f'  "{top}/{file.relative_to(tree).as_posix()}"' for file in files)
    yield ")"


def _module(variant: Variant, files: Sequence[Path]) -> Iterator[str]:
    """Yield the CMake that sets the level of a few files in one of Zephyr's modules."""
    library = variant.library
    yield "zephyr_include_directories(${CMAKE_CURRENT_LIST_DIR})"
    yield from _sources(files, _tree(library, files[0]), f"${{ZEPHYR_{library.symbol}_MODULE_DIR}}")
    yield (
        f"set_property(SOURCE ${{tuned_sources}} TARGET_DIRECTORY "
        f"{tuning.read(library).zephyr_targets[0]} PROPERTY COMPILE_OPTIONS {variant.level})"
    )


def _layout(part: Part) -> Iterator[str]:
    yield "/* Where code falls in the flash cache moves its cycles, so it is placed as measured. */"
    yield f". = ALIGN({ALIGNMENT_BYTES});"
    yield from part.layout


def files(
    recipe: build.Recipe, kit: Kit, variant: Variant, part: Part, figures: Figures
) -> dict[str, str]:
    """Return the text of each file, by its name."""
    library, settings = variant.library, tuning.read(variant.library)
    about = ", ".join([f"From cipherbench tune: {variant.case}", variant.level, *variant.settings])
    about = re.sub(r"[^ -~]|\*/", "?", about)
    in_zephyr = bool(settings.zephyr_targets) and not library.pinned
    conf = [
        f"# {about}",
        f"# A message takes {figures.stack_bytes} bytes of the calling thread's stack.",
        "# With the minimal C library every small memcpy is a call, which is several times slower.",
        "CONFIG_PICOLIBC=y",
        *(settings.prj_conf if in_zephyr else ()),
    ]
    texts = {CONF: conf}
    if library.manifest.probed:
        for overlay in recipe.board.folder.glob("board.overlay") if recipe.board.folder else ():
            texts[OVERLAY] = overlay.read_text("utf-8").splitlines()
    else:
        paths = [Path(name) for name in part.sources]
        like = next(s for s in kit.sources if s.path in paths and _is_of(kit, library, s))
        texts[_header_name(library)] = [
            f"/* {about} */",
            *dict.fromkeys(_header(kit, variant, like)),
        ]
        texts[LAYOUT] = list(_layout(part))
        texts[CMAKE] = [
            f"# {about}",
            "# include() this from the application's CMakeLists.txt, after project().",
            *(_module(variant, paths) if in_zephyr else _library(kit, variant, paths, like)),
            f"zephyr_linker_sources(ROM_START SORT_KEY tuned ${{CMAKE_CURRENT_LIST_DIR}}/{LAYOUT})",
        ]
    return {name: "\n".join([*lines, ""]) for name, lines in texts.items()}


def _is_of(kit: Kit, library: Library, source: Source) -> bool:
    """Two folders can build one file, each in its own way."""
    return source.path.suffix == ".c" and source in (
        kit.of_library(library) or kit.of_provider(library)
    )
