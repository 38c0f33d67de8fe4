"""What the user asked of a build, checked."""

from collections.abc import Sequence

from cipherbench.catalogue import boards, runtimes
from cipherbench.catalogue import releases as catalogue
from cipherbench.catalogue.libraries import Library
from cipherbench.errors import Unusable
from cipherbench.firmware.configure import product
from cipherbench.firmware.configure.arguments import checked, definitions
from cipherbench.firmware.records import Recipe


def make(
    board: boards.Board,
    runtime: str,
    libraries: Sequence[Library],
    opt: str | None = None,
    trees: Sequence[str] = (),
    arguments: Sequence[str] = (),
    releases: Sequence[str] = (),
    configs: Sequence[str] = (),
    compiler: str | None = None,
) -> Recipe:
    """Return the recipe. A plan must choose from its `libraries`, and not from those given."""
    if compiler == "clang" and not runtimes.named(runtime).own_toolchain:
        raise Unusable(
            "--compiler clang needs --runtime bare. Zephyr takes its compiler from "
            "ZEPHYR_TOOLCHAIN_VARIANT, and the desktop from CC."
        )
    compiler = compiler or "gcc"
    given = [*definitions(arguments), *([f"{opt.upper()}_OPTIMIZATIONS"] if opt else [])]
    chosen, more = product.configured(
        catalogue.choose(libraries, releases, trees), configs, runtime, board, given
    )
    opt = opt or runtimes.named(runtime).usual_opt
    words = checked([*more, *arguments], runtime, compiler)
    return Recipe(board, runtime, opt, words, compiler, chosen)
