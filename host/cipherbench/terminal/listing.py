"""What `cipherbench list` prints."""

import itertools
from collections.abc import Iterator, Sequence

from rich.table import Table

from cipherbench.analysis import wording
from cipherbench.cases import MODES, UNFIT_FOR_NEW_DESIGNS, Case
from cipherbench.catalogue import boards, packages, suites
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.libraries import Library
from cipherbench.console import printable
from cipherbench.terminal import table


def runnable(libraries: Sequence[Library], board: Board, runtime: str) -> list[Library]:
    """Return the libraries that run here, each with the cases that this system's build has."""
    usable = [library for library in libraries if library.runs_on(board, runtime)]
    return [packages.as_installed(one) for one in usable] if runtime == boards.DESKTOP else usable


def _availability(library: Library, board: Board, runtime: str) -> str:
    if runtime == boards.DESKTOP and library.manifest.system and not packages.version(library):
        return f"missing: {packages.need(library).route()}"
    if library.runs_on(board, runtime):
        return "yes, as far as its driver goes" if library.manifest.probed else "yes"
    others = [other for other in board.runtimes if library.runs_on(board, other)]
    return f"with --runtime {others[0]}" if others else "no"


def _libraries(board: Board, runtime: str, libraries: Sequence[Library]) -> Table:
    shown = table.plain_table(["library", "version", "licence", "providers", "on this board"])
    for library in libraries:
        manifest = library.manifest
        version = manifest.source.version if manifest.source else manifest.version
        if manifest.source and manifest.west_module and runtime == "zephyr":
            version = f"{manifest.source.supported} (west)"
        if manifest.system and runtime == boards.DESKTOP:
            version = packages.version(library)
        shown.add_row(
            *map(printable, (manifest.title or library.name, version, manifest.licence)),
            ", ".join(dict.fromkeys(case.provider for case in library.cases)),
            _availability(library, board, runtime),
        )
    return shown


def _marked(name: str) -> str:
    return name + f" {table.UNFIT_MARK}" * (name in UNFIT_FOR_NEW_DESIGNS)


def _support(cases: Sequence[Case], probed: bool) -> str:
    ways = {case.decrypts for case in cases}
    if not ways:
        return "-"
    return "?" if probed else "yes" if len(ways) == 2 else "dec" if True in ways else "enc"


def _matrix(libraries: Sequence[Library]) -> Table:
    shown = table.plain_table(["case ids start with", *map(_marked, MODES)])
    for library in libraries:
        ordered = sorted(library.cases, key=lambda case: (case.provider, case.cipher))
        for (provider, cipher), group in itertools.groupby(
            ordered, lambda c: (c.provider, c.cipher)
        ):
            cases = list(group)
            bits = ",".join(map(str, sorted({case.key_bits for case in cases})))
            keys = f"{{{bits}}}" if "," in bits else bits
            unfit = f" {table.UNFIT_MARK}" * (cipher in UNFIT_FOR_NEW_DESIGNS)
            by_mode = ([case for case in cases if case.mode == mode] for mode in MODES)
            shown.add_row(
                f"{provider}/{cipher}-{keys}{unfit}",
                *(_support(some, library.manifest.probed) for some in by_mode),
            )
    return shown


def _legend(board: Board, probed: bool) -> Iterator[str]:
    yield "An id goes on with /MODE/OP, as in mbedtls/aes-128/cbc/encrypt; --cases prints them all."
    yield "OP is encrypt, decrypt, setkey-encrypt or setkey-decrypt."
    yield "-  Unsupported: the library does not offer it. enc, dec: in one direction only."
    if probed:
        yield "?  Found when it runs, by asking the driver."
    reasons = "; ".join(f"{name.upper()}, as {why}" for name, why in UNFIT_FOR_NEW_DESIGNS.items())
    yield f"{table.UNFIT_MARK}  Unfit for new designs: {reasons}."
    for engine in board.unreachable_engines:
        yield f"On the chip but out of reach: {engine}."


def _suites(cases: list[Case], board: Board) -> Table:
    shown = table.plain_table(["suite", "cases", "sizes", "what"])
    for name in suites.SUITES:
        suite = suites.SUITES[name].on(board)
        sizes = [wording.size(size) for size in suite.sizes]
        span = ", ".join(sizes) if len(sizes) <= 5 else f"{len(sizes)}, {sizes[0]} to {sizes[-1]}"
        what = suite.summary + f". Scaled down: {suite.scaling}" * bool(suite.scaling)
        shown.add_row(name, str(len(suite.choose(cases))), span, what)
    return shown


def show(board: Board, runtime: str, libraries: Sequence[Library]) -> None:
    out = table.console()
    usable = runnable(libraries, board, runtime)
    where = f", in {board.emulator} or through --port" if board.emulator else ""
    out.print(f"{board.name}, {runtime} runtime{where}\n", style="bold")
    out.print(_libraries(board, runtime, libraries), "", _matrix(usable), "", soft_wrap=False)
    for line in _legend(board, any(library.manifest.probed for library in usable)):
        out.print(line)
    cases = [case for library in usable for case in library.cases]
    out.print("", _suites(cases, board), "", soft_wrap=False)
    names = ", ".join(known.name for known in boards.KNOWN)
    out.print(f"Boards that need no hardware: {names}. Any other Zephyr board runs through --port.")
