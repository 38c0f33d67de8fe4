"""Every Kconfig value of a product: those that it asks for, and those that Zephyr then gives it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbench import cache, system
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.libraries import source_text
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware.configure import facts
from cipherbench.firmware.configure.arguments import kconfig_lines
from cipherbench.firmware.fetch import workspace

_UNKNOWN = re.compile(r"to\s+the\s+undefined\s+symbol\s+(\w+)")


@dataclass(frozen=True)
class Product:
    file: Path
    values: dict[str, str]
    """By name, without CONFIG_. An option that is absent is off."""
    folder: Path
    """Of its sources."""


def _values(file: Path) -> dict[str, str]:
    lines = kconfig_lines(source_text(file))
    return {name.removeprefix("CONFIG_"): value for name, value in lines.items()}


def _as_written(file: Path) -> dict[str, str]:
    """Return the values with their quotes, since only those tell the text "1" from a number."""
    quoted = re.findall(r'^[ \t]*CONFIG_(\w+)="', source_text(file), re.MULTILINE)
    return {name: f'"{text}"' if name in quoted else text for name, text in _values(file).items()}


def _located(path: Path) -> Path:
    """Return the file of settings that a build folder, or an application's, stands for."""
    tops = [path] if path.is_dir() else []
    if path.name in ("zephyr", ".config"):
        tops += path.parents[:2]
    # Sysbuild's own .config has no application's settings, and each image has a folder.
    for top in tops:
        if (top / "domains.yaml").is_file() and path in (
            top,
            top / "zephyr",
            top / "zephyr/.config",
        ):
            named = re.search(
                r"^default: *['\"]?([^'\"\s]+)", source_text(top / "domains.yaml"), re.M
            )
            if not named:
                raise Unusable(
                    f"{top / 'domains.yaml'} has no default image. Give an image's folder."
                )
            path = top / named[1]
    if path.is_file():
        return path
    for name in ("zephyr/.config", ".config", "prj.conf"):
        if (path / name).is_file():
            return path / name
    raise Unusable(
        f"--config: {path} has no zephyr/.config and no prj.conf. Build the product first."
    )


def _sources_of(config: Path) -> Path:
    file = config.parent.parent / "CMakeCache.txt"
    text = file.read_text("utf-8", "replace") if file.is_file() else ""
    found = re.search(r"^APPLICATION_SOURCE_DIR:\w+=(.+)", text, re.MULTILINE)
    return Path(found[1]) if found and Path(found[1]).is_dir() else config.parent


def _board_fragments(conf: Path, board: Board) -> list[Path]:
    """Return the files that Zephyr merges into a prj.conf for this board."""
    name, *qualifiers = re.sub(r"@[^/]*", "", board.zephyr).split("/")
    names = [
        f"socs/{'_'.join(qualifiers)}",
        f"boards/{'_'.join([name, *qualifiers[1:]])}",
        f"boards/{'_'.join([name, *qualifiers])}",
    ]
    files = (conf.parent / f"{each}.conf" for each in names if conf.name == "prj.conf")
    return [file for file in files if file.is_file()]


def _completed(conf: Path, asked: dict[str, str], board: Board) -> dict[str, str]:
    """Have Zephyr configure an empty application that asks for the same."""
    space = workspace.obtain(board.hal)
    arguments = ["-GNinja", *space.arguments_for(board.architecture), *facts.board_arguments(board)]
    root = conf.with_name("Kconfig")
    own = source_text(root) if root.is_file() else ""
    if "Kconfig.zephyr" in own:
        arguments.append(f"-DKCONFIG_ROOT={root.as_posix()}")
    key = cache.key(facts.APP, space.zephyr_base, board.zephyr, arguments, own, [*asked.items()])
    with cache.workplace(f"builds/product-{key}") as folder:
        build, fragment = folder / "build", folder / "product.conf"
        regenerate: system.Command = ["ninja", "-C", build, "build.ninja"]
        west: system.Command = [*space.west, "build", "--cmake-only", "-p", "-d", build]
        command = [*west, "-b", board.zephyr, facts.APP, "--", *arguments]
        command.append(f"-DCONF_FILE={fragment.as_posix()}")
        if not build.is_dir() or system.capture(regenerate, env=space.env).returncode:
            say(f"Asking Zephyr what {conf.name} comes to on {board.zephyr}")
            folder.mkdir(exist_ok=True)
            kept = asked
            while True:
                lines = (f"CONFIG_{name}={value}\n" for name, value in kept.items())
                fragment.write_text("".join(lines), "utf-8")
                done = system.capture(command, space.topdir, space.env)
                # Its sources may be missing, but the settings are known once Kconfig has run.
                if (build / "zephyr/.config").exists():
                    break
                if not (unknown := kept.keys() & _UNKNOWN.findall(done.stdout)):
                    raise _refusal(conf, board, done.stdout, folder / "configure.log")
                kept = {name: value for name, value in kept.items() if name not in unknown}
        if left_out := [name for name in asked if name not in _values(fragment)]:
            say(f"Left out of {conf.name}, as unknown to this Zephyr: {', '.join(left_out)}")
        return _values(build / "zephyr/.config")


def _refusal(conf: Path, board: Board, said: str, log: Path) -> Unusable:
    log.write_text(said, "utf-8")
    found = re.search(r"^.*\b(error|warning)\b.*(\n.+){0,3}", said, re.MULTILINE | re.IGNORECASE)
    return Unusable(
        f"Zephyr cannot configure {conf} for {board.zephyr}. Give --config the product's build "
        f"folder instead.\n{found[0][:600] if found else ''}\nThe whole log is {log}"
    )


def read(paths: Sequence[Path], board: Board) -> Product:
    """Read a build folder or its .config, or else a prj.conf and the fragments that follow it."""
    files = [_located(path) for path in paths]
    asked: dict[str, str] = {}
    for file in files:
        if not (values := _values(file)):
            raise Unusable(
                f"{file} has no CONFIG_ line. For a header, give --config LIBRARY=HEADER."
            )
        # Only Kconfig itself writes this one.
        if "ARCH" in values:
            if files[1:]:
                raise Unusable(
                    f"{file} has every setting of a build. Give --config no other such file."
                )
            if not board.zephyr.startswith(built_for := values.get("BOARD", "")):
                say(f"{file} is for {built_for}, and this run is for {board.name}")
            return Product(file, values, _sources_of(file))
        for fragment in (file, *_board_fragments(file, board)):
            asked |= _as_written(fragment)
    return Product(files[0], _completed(files[0], asked, board), files[0].parent)
