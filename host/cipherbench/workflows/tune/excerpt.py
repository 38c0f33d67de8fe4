"""Cuts C text down to what some code reaches. What it cannot read, it keeps."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

_COMMENT = r"/\*.*?\*/|//[^\n]*"
_LITERAL = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'"""
_NOT_CODE = re.compile(f"{_COMMENT}|{_LITERAL}", re.DOTALL)
_PARAGRAPH = re.compile(rf"(?:{_COMMENT})(?:[ \t]*\n?[ \t]*(?:{_COMMENT}))*", re.DOTALL)
_MARK = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*|[(){};]", re.MULTILINE)
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")
_GOES_ON = re.compile(r"\s*[;{]")
_MACRO_CALL = re.compile(r"\s*[A-Z][A-Z0-9_]*\s*\([^()]*\)")
_ATTRIBUTE = re.compile(r"\b(?:__attribute__|__aligned|_Alignas|alignas)\s*\(\)|\b__packed\b")
_UNCALLED = re.compile(r"__attribute__\s*\(\([^;{]*\b(?:constructor|used)\b|\b__used\b")
_TERMS = re.compile("Copyright|SPDX-")


@dataclass(frozen=True)
class Item:
    """A declaration, a definition or a directive, with the comment directly above it."""

    text: str
    declares: frozenset[str]
    """Empty if it must stay whatever reaches it."""
    uses: frozenset[str]


def code_of(text: str) -> str:
    """Return the text with spaces in the place of its comments and literals."""
    return _NOT_CODE.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), text)


def names_in(text: str) -> frozenset[str]:
    """Return the identifiers in some code, without those that select a member."""
    return frozenset(re.findall(r"(?<![\w.])(?<!->)[A-Za-z_]\w*", code_of(text)))


def _outline(code: str) -> str:
    """Return the code without its attributes, and with nothing inside its brackets."""
    depth, kept = 0, []
    for letter in code:
        depth -= letter in ")}]"
        if not depth:
            kept.append(letter)
        depth += letter in "({["
    return _ATTRIBUTE.sub(" ", "".join(kept)).strip()


def _declared(code: str) -> Iterable[str]:
    if code.lstrip().startswith("#"):
        return re.findall(r"^\s*#\s*(?:define|undef)\s+(\w+)", code)
    outline = re.sub(r"=[^,;]*", "=", _outline(code))
    if _UNCALLED.search(code):
        return ()
    private = re.search(r"\b(?:static|typedef|extern(?!\s*\{))\b", outline)
    if function := re.search(r"(\w+)\W*\(\)", outline):
        readable = not function[1].isupper() and "()()" not in outline.replace(" ", "")
        return [function[1]] if readable and (private or outline.endswith(");")) else ()
    objects = re.findall(r"(\w+)\s*(?=[\[=,;])", outline)
    if objects and not private:
        return ()
    tags = re.findall(r"\b(?:struct|union|enum)\s+(\w+)\s*\{", outline)
    bodies = re.findall(r"\benum\b[^{;]*(\{[^}]*)", code)
    return [*objects, *tags, *re.findall(r"[{,]\s*(\w+)", "".join(bodies))]


def _ends(code: str) -> Iterator[int]:
    """Yield where each item ends."""
    depth = start = 0
    for mark in _MARK.finditer(code):
        depth += (mark[0] in "({") - (mark[0] in ")}")
        if depth:
            continue
        so_far, line_end = code[start : mark.end()], _LINE_END.match(code, mark.end())
        stands_alone = line_end and not _GOES_ON.match(code, mark.end())
        if mark[0] == "}":
            outline = _outline(so_far)
            ended = "=" not in outline and (stands_alone or re.search(r"\)\s*\{\}$", outline))
        elif mark[0] == ")":
            ended = stands_alone and _MACRO_CALL.fullmatch(_outline(so_far))
        else:
            ended = mark[0] == ";" or so_far.strip() == mark[0].strip()
        if ended:
            yield (start := line_end.end() if line_end else mark.end())


def items(text: str) -> Iterator[Item]:
    """Yield the top-level items of text that has no #if left in it."""
    code, start = code_of(text), 0
    for end in [*_ends(code), len(code)]:
        first = end - len(code[start:end].lstrip())
        comment = ""
        for found in _PARAGRAPH.finditer(text, start, first):
            if text.count("\n", found.end(), first) <= 1:
                comment = text[found.start() : first]
            elif _TERMS.search(found[0]):
                yield Item(found[0], frozenset(), frozenset())
        if first < end:
            whole = re.sub(r"\n(?:[ \t]*\n)+", "\n\n", comment + text[first:end]).strip()
            whole = re.sub(r"\n(?=\n\t*\})|(?<=\{)\n(?=\n)", "", whole)
            yield Item(whole, frozenset(_declared(code[first:end])), names_in(text[first:end]))
        start = end


def reached(every: Sequence[Item], roots: Collection[str], unused: Collection[str]) -> list[Item]:
    """Return the items that the roots need, in order. `unused` are names that only seem needed."""
    wanted: set[str] = set()
    found = set(roots).union(*(item.uses for item in every if not item.declares))
    while new := found - wanted - set(unused):
        wanted |= new
        found = {name for item in every if item.declares & new for name in item.uses}
    return [item for item in every if item.declares & wanted or not item.declares]


def joined(kept: Iterable[Item]) -> str:
    """Return the items as text, with neighbouring directives in one paragraph."""
    texts = [item.text for item in kept]
    text = "\n\n".join(
        one
        for at, one in enumerate(texts)
        if not (one.startswith("#include") and one in texts[:at])
    )
    return re.sub(r"(?m)^(#(\w+).*)\n(?=\n#\2)", r"\1", text)
