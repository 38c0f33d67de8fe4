"""What the user asked of a build, checked."""

import re
from collections.abc import Sequence
from pathlib import Path

from cipherbench.catalogue import boards
from cipherbench.catalogue.libraries import Library
from cipherbench.errors import Unusable
from cipherbench.firmware import build, sources

_FILE_LISTS = (
    r"-D(?:\w*CONF_FILE|\w*DTC_OVERLAY_FILE|OVERLAY_CONFIG|\w+_ROOT|\w+_MODULES)(?::\w+)?="
)


def _absolute(argument: str) -> str:
    """Make the paths in a build argument relative to here, since the build runs elsewhere."""
    if not argument.startswith("-"):
        raise Unusable(f"unexpected argument {argument!r}. Build arguments look like -DNAME=VALUE.")
    if not (match := re.match(_FILE_LISTS, argument)):
        return argument
    value = argument[match.end() :]
    paths = [Path(name).expanduser() for name in value.split(";") if name]
    for path in paths:
        if not path.exists():
            raise Unusable(f"{match[0][2:-1]} names {path}, which does not exist")
    return match[0] + ";".join(path.resolve().as_posix() for path in paths)


def named_files(arguments: Sequence[str]) -> dict[str, str]:
    """Return the text of the Kconfig fragments and overlays that build arguments name."""
    lists = (word[match.end() :] for word in arguments if (match := re.match(_FILE_LISTS, word)))
    files = (Path(name) for value in lists for name in value.split(";"))
    return {
        file.as_posix(): file.read_text("utf-8-sig", "replace") for file in files if file.is_file()
    }


def make(
    board: boards.Board,
    runtime: str,
    libraries: Sequence[Library],
    opt: str | None = None,
    trees: Sequence[str] = (),
    arguments: Sequence[str] = (),
) -> build.Recipe:
    replaceable = {each.source_name: each for each in libraries if each.manifest.source}
    found = {}
    for name, _, folder in (tree.partition("=") for tree in trees):
        if name not in replaceable or not folder:
            known = ", ".join(replaceable)
            raise Unusable(
                f"--source takes LIBRARY=DIR, where LIBRARY is one of {known}; not {name!r}"
            )
        path = Path(folder).expanduser()
        sources.version(replaceable[name], path)
        found[name] = sources.users_tree(path)
    for argument in arguments if runtime != "zephyr" else ():
        if re.match(rf"{_FILE_LISTS}|-DCONFIG_(?!CIPHERBENCH_|MAIN_STACK_SIZE)", argument):
            raise Unusable(
                f"{argument.partition('=')[0]} is a Zephyr setting, which the {runtime} runtime "
                "would ignore. Add --runtime zephyr, or give compiler flags in -DEXTRA_CFLAGS=..."
            )
    opt = opt or ("speed" if runtime == boards.DESKTOP else "size")
    return build.Recipe(board, runtime, opt, tuple(map(_absolute, arguments)), found)
