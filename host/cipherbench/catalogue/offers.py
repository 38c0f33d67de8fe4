"""The one reader of CB_OFFER lines, with which a request is checked before anything is built.

The build reads no source: it takes the offers from the compiled objects. `firmware.build` holds
what was read here to those, so the two cannot differ without an error.
"""

import re
from collections.abc import Iterable, Iterator

from cipherbench import algorithms
from cipherbench.cases import Case

RELEASE_MARK = "@"
"""Between a provider's name and its release, where a run has several: `psa@4.1`."""

# A backslash at the end of a line joins the next one to it, even in a comment or a string.
_NOT_CODE = re.compile(
    r"""/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n])*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
_DIRECTIVE_OR_OFFER = re.compile(
    r"^[ \t]*#[ \t]*(\w*)((?:\\\n|[^\n])*)|\bCB_OFFER[\s\\]*\(((?:[^,;()]*,){0,5})", re.MULTILINE
)
_DIRECTIONS = {
    "CB_ENCRYPT": ("encrypt",),
    "CB_DECRYPT": ("decrypt",),
    "CB_BOTH": ("encrypt", "decrypt"),
    "CB_DIGEST": ("digest",),
}


def offer_name(case: Case) -> str:
    """Return the name of the case's offer in its source, as in `mbedtls_AES_CBC`."""
    provider = case.provider.partition(RELEASE_MARK)[0].replace("-", "_")
    return f"{provider}_{case.cipher.upper()}_{case.mode.upper()}"


class _Conditions:
    """The open #if groups. Only a literal 0 or 1 is decided: any other branch may be compiled."""

    def __init__(self) -> None:
        self._groups: list[tuple[bool, bool]] = []
        """Whether the present branch is dead, and whether every later one is."""

    def follow(self, directive: str, condition: str) -> None:
        closed = False
        if directive.startswith(("el", "endif")) and self._groups:
            closed = self._groups.pop()[1]
        if directive.startswith(("if", "el")):
            self._groups.append((closed or condition == "0", closed or condition == "1"))

    @property
    def dead(self) -> bool:
        return any(dead for dead, _ in self._groups)


def parse(text: str) -> Iterator[Case]:
    """Yield the cases in a provider's source. A bad offer raises ValueError with its line."""
    if "CB_OFFER" not in text:
        return
    text = _NOT_CODE.sub(lambda found: " " + "\\\n" * found[0].count("\n"), text.replace("\r", ""))
    conditions = _Conditions()
    for found in _DIRECTIVE_OR_OFFER.finditer(text):
        directive, condition, arguments = found.groups()
        if arguments is None:
            conditions.follow(directive, condition.strip(" \t\\\n()"))
        elif not conditions.dead:
            try:
                yield from _cases(re.sub(r"[\s\\]+", "", arguments).split(",")[:-1])
            except ValueError as error:
                line = text.count("\n", 0, found.start()) + 1
                raise ValueError(f"line {line}: {error}") from None


def _cases(arguments: list[str]) -> Iterator[Case]:
    if len(arguments) != 5:
        raise ValueError("CB_OFFER takes a name, a cipher, a mode, key sizes, directions and calls")
    name, cipher, mode, keys, directions = arguments
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,15}", name):
        raise ValueError(f"{name[:40]!r} must be up to 16 small letters, digits and underscores")
    cipher = _choose(cipher, [known.upper() for known in algorithms.CIPHERS]).lower()
    modes = [known.upper() for known in algorithms.MODES if algorithms.goes_with(cipher, known)]
    mode = _choose(mode, modes).lower()
    every, ops = algorithms.CIPHERS[cipher].key_bits, algorithms.MODES[mode].ops
    sizes = {f"CB_{bits}": (bits,) for bits in every} | {"CB_ANY_KEY": every}
    key_bits = {bits for key in keys.split("|") for bits in sizes[_choose(key, sizes)]}
    fitting = [word for word, ways in _DIRECTIONS.items() if ways[0] in ops]
    ways = tuple(
        way for word in directions.split("|") for way in _DIRECTIONS[_choose(word, fitting)]
    )
    for bits in sorted(key_bits):
        for op in ops:
            if op.endswith(ways):
                yield Case(name.replace("_", "-"), cipher, bits, mode, op)


def _choose(word: str, choices: Iterable[str]) -> str:
    if word not in choices:
        raise ValueError(f"{word[:40]!r} is none of {', '.join(choices)}")
    return word
