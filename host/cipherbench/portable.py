"""Stand-ins such as `<here>/drivers` for this machine's paths, in what users commit and share."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from cipherbench import cache

HERE, HOME = "<here>", "<home>"

_T = TypeVar("_T")
_STAND_IN = re.compile(
    r"(<(?:here|home|cache|cipherbench|elsewhere-\d+)>)((?:[^\s\"';,]|[ ',](?![ ',]*[-<]))*)"
)
# In JSON text, a path begins a word, a value, a line or a flag's argument.
_BEFORE = r"""((?:[\s"'`=;,:(\[@<]|\\[nrt]|file://)(?:-[A-Za-z]+)?)"""
_ANY = r"""(?:[A-Z]:)?(?:/[^\s"'`\\/;,:=<>()\]]+)+"""
_HOMES = re.compile(r"(?:(?:[A-Z]:)?/(?:home|Users)/[^/]+|/root)(?=/|$)")
_SYSTEM = re.compile(r"/(usr|dev|etc|lib\w*|s?bin|proc|sys|nix|Applications|Library)(/|$)")


def relative(path: Path, base: Path) -> str | None:
    """Return the way from `base` to a path, unless it would spell out where either of them is."""
    shared = next((top for top in (base, *base.parents) if path.is_relative_to(top)), None)
    if shared is None or (len(shared.parts) < 3 and shared not in (base, Path.home())):
        return None
    rest = path.relative_to(shared).parts
    if not shared.name or Path.home().name in rest or Path.home().is_relative_to(shared / "home"):
        return None
    return Path(os.path.relpath(path, base)).as_posix()


def _fixed() -> dict[str, Path]:
    return {"<cache>": cache.root(), "<cipherbench>": cache.PROJECT, HOME: Path.home().resolve()}


class Hider:
    """Replaces paths. `named` are the user's own, which may have any character in them."""

    def __init__(self, named: Iterable[Path | str] = ()) -> None:
        self._fixed, self._here = _fixed(), Path.cwd()
        self.folders: dict[str, str] = {}
        """What each stand-in that was given out stands for."""
        paths = (*map(Path, named), *self._fixed.values(), Path.home(), self._here)
        self._known = {
            msgspec.json.encode(text.encode(errors="replace").decode()).decode()[1:-1]: path
            for path in paths
            if path.is_absolute() and path.name
            for text in (str(path), path.as_posix())
        }
        known = "|".join(map(re.escape, sorted(self._known, key=len, reverse=True)))
        self._pattern = re.compile(rf"{_BEFORE}(?:({known})(?![\w-]|\.\w)|({_ANY}))")

    def _under(self, stand_in: str, folder: Path, rest: str) -> str:
        self.folders[stand_in] = folder.as_posix()
        return stand_in if rest == "." else f"{stand_in}/{rest}"

    def _stand_in(self, path: Path) -> str:
        near = relative(path, self._here)
        for name, folder in self._fixed.items():
            if not (folder.name and path.is_relative_to(folder)):
                continue
            rest = path.relative_to(folder)
            # What lies in one project with the working folder moves with that.
            beside = rest.parts and self._here.is_relative_to(folder / rest.parts[0])
            if name == "<cache>" or not (near and beside):
                return self._under(name, folder, rest.as_posix())
        if near:
            return self._under(HERE, self._here, near)
        if home := _HOMES.match(path.as_posix()):
            return self._under(HOME, Path(home[0]), path.relative_to(home[0]).as_posix())
        given = {Path(folder): name for name, folder in self.folders.items() if "-" in name}
        top = next((folder for folder in path.parents if folder in given), path.parent)
        name = given.get(top, f"<elsewhere-{len(given) + 1}>")
        return self._under(name, top, path.relative_to(top).as_posix())

    def _replaced(self, found: re.Match[str]) -> str:
        before, known, other = found.groups()
        path = self._known[known] if known else Path(other)
        # Text such as `/ns` or `/aes-128/gcm` only looks like a path.
        real = known or _HOMES.match(other) or os.path.exists(Path(*path.parts[:3]))  # noqa: PTH110
        if not real or (other and _SYSTEM.match(other)):
            return found[0]
        return before + msgspec.json.encode(self._stand_in(path)).decode()[1:-1]

    def text(self, document: bytes) -> bytes:
        """Return a JSON document with a stand-in for each path in its strings."""
        return self._pattern.sub(self._replaced, document.decode()).encode()

    def __call__(self, value: _T) -> _T:
        hidden = self.text(plain := msgspec.json.encode(value))
        return value if hidden == plain else msgspec.json.decode(hidden, type=type(value))


def printed(value: object) -> str:
    """Return the JSON document that a command prints."""
    return msgspec.json.format(Hider().text(msgspec.json.encode(value))).decode()


def as_typed(text: str) -> str:
    """Return text with the stand-ins that a shell has its own spelling for."""
    return text.replace(f"{HERE}/..", "..").replace(HERE, ".").replace(HOME, "~")


def restored(text: str, noted: Mapping[str, str], bases: Sequence[Path]) -> str:
    """Return text with paths of this machine. One that cannot be placed keeps its stand-in.

    `noted` has a Hider's folders. `bases` are where else `<here>` may be, the likeliest first.
    """

    def path(found: re.Match[str]) -> str:
        name, rest = found.groups()
        tops = [Path(noted[name])] if name in noted else []
        tops += bases if name == HERE else filter(None, [_fixed().get(name)])
        if not tops:
            return found[0]
        # A path may have a space in it, or be followed by one.
        places = ((top, part) for part in (rest, rest.partition(" ")[0]) for top in tops)
        there = (place for place in places if os.path.exists("{}{}".format(*place)))  # noqa: PTH110
        top, part = next(there, (tops[0], rest.partition(" ")[0]))
        return Path(os.path.normpath(f"{top}{part}")).as_posix() + rest.removeprefix(part)

    return _STAND_IN.sub(path, text)
