"""A short C file that calls the winner, from its example.toml. See docs/reference/tune.md."""

import re
import string
import textwrap

from cipherbench import entries
from cipherbench.cases import Case, Shape
from cipherbench.catalogue.boards import Board
from cipherbench.catalogue.libraries import FOLDER, Library
from cipherbench.errors import Unusable
from cipherbench.firmware import tuning

NAME = "example.c"
_DEEPEST_NAME = 8


class _Rule(tuning.Rule, frozen=True, kw_only=True):
    set: dict[str, str]


class _File(entries.Entry, frozen=True):
    example: tuple[_Rule, ...]


_THROUGH_THE_OFFER = {
    "includes": "#include <cipherbench/provider.h>",
    "state": """extern const struct cb_offer $offer;

static uint8_t context[$context_bytes] __attribute__((aligned(CB_ALIGNMENT_BYTES)));
static uint8_t secret[$key_bytes + 1];
static const struct cb_key settings = {
	secret, $key_bytes, CB_$CIPHER, CB_$MODE, CB_$OP, $tag_bytes, $nonce_bytes,
};

static int start(void)
{
	const struct cb_offer *offer = &$offer;

	if (offer->init && offer->init()) {
		return -1;
	}
	return offer->setkey ? offer->setkey(context, &settings) : 0;
}""",
    "set_key": "__builtin_memcpy(secret, key, KEY_BYTES);\nreturn start();",
    "message": """/* provider.h says how a provider may expect these buffers to lie. */
struct cb_message message = {
	.in = in, .size_bytes = size, .total_bytes = size, .direction = CB_$OP,
	.first = true, .last = true,
	$members
};

return $begin$offer.crypt(context, &message);""",
}


def _own_names(library: Library, case: Case) -> dict[str, str]:
    """A folder with no examples has those of the library whose source it builds."""
    shared = [FOLDER / library.manifest.source_of] if library.manifest.source_of else []
    for file in (folder / "example.toml" for folder in (library.folder, *shared)):
        if file.exists():
            rules = (rule for rule in entries.read(file, _File).example if rule.covers(case))
            return {name: text for rule in rules for name, text in rule.set.items()}
    return {}


def calls_the_library(library: Library, case: Case) -> bool:
    """If not, the example calls the provider, whose own file the application then needs."""
    return bool({case.op, "message"} & _own_names(library, case).keys())


def _interface(case: Case) -> tuple[str, str]:
    """Return the message function's parameters, and the members of a cb_message that they fill."""
    data = "const uint8_t *in, uint8_t *out, size_t size"
    if case.digests:
        parameters = "const uint8_t *in, size_t size, uint8_t *digest"
        return parameters, ".tag = digest, .tag_bytes = DIGEST_BYTES,"
    if case.authenticated:
        tag = "const uint8_t *tag" if case.decrypts else "uint8_t *tag"
        first = "const uint8_t *nonce, const uint8_t *header, size_t header_bytes"
        return (
            f"{first},\n\t\t  {data}, {tag}",
            ".out = out, .iv = (uint8_t *)nonce, .iv_bytes = NONCE_BYTES, .aad = header,\n"
            "\t.aad_bytes = header_bytes, .tag = (uint8_t *)tag, .tag_bytes = TAG_BYTES,",
        )
    if case.entry.chained:
        return f"uint8_t *iv, {data}", ".out = out, .iv = iv, .iv_bytes = BLOCK_BYTES,"
    return data, ".out = out,"


def _advice(case: Case) -> str:
    if case.authenticated and case.decrypts:
        return "Returns 0 if the tag is right. If not, discard `out`."
    if case.authenticated:
        return "Returns 0 for success. Never use a nonce twice with one key."
    if case.kind == "mode" and case.entry.chained:
        return "Returns 0 for success. Each message needs a fresh IV, and this may overwrite it."
    return "Returns 0 for success."


def text(library: Library, case: Case, shape: Shape, context_bytes: int, board: Board) -> str:
    met = next(filter(board.has, library.manifest.needs_any), "")
    parameters, members = _interface(case)
    own = _own_names(library, case) if calls_the_library(library, case) else _THROUGH_THE_OFFER
    names = {
        "bits": str(case.key_bits), "enc": case.op[:3], "encrypts": str(int(not case.decrypts)),
        "offer": f"cb_offer_{library.offer_of(case).name}",
        "context_bytes": str(max(context_bytes, 1)),
        "tag_bytes": str(shape.tag or case.entry.digest_bytes), "nonce_bytes": str(shape.nonce),
        "members": members, "begin": "" if case.entry.key_bytes else "start() || ",
        "key_bytes": str(case.entry.key_bytes), "compatible": re.sub(r"\W", "_", met),
        "includes": "", "state": "", "set_key": "return 0;",
    }  # fmt: skip
    for name, word in (("cipher", case.cipher), ("mode", case.mode), ("op", case.op)):
        names |= {name: word, name.upper(): word.upper(), name.title(): word.title()}
    names |= own

    def filled(name: str, depth: int = 0) -> str:
        if name not in names or depth > _DEEPEST_NAME:
            raise Unusable(f"{library.folder / 'example.toml'}: ${name} is unset, or sets itself")
        template = string.Template(names[name])
        inner = {each: filled(each, depth + 1) for each in template.get_identifiers()}
        return template.safe_substitute(inner)

    def body(name: str) -> str:
        return "{\n" + textwrap.indent(filled(name), "\t") + "\n}"

    sizes = {
        "KEY": case.entry.key_bytes, "NONCE": shape.nonce, "TAG": shape.tag,
        "DIGEST": case.entry.digest_bytes,
        "BLOCK": case.entry.block_bytes if case.kind == "mode" else 0,
    }  # fmt: skip
    defined = (name for name, size in sizes.items() if size)
    keyed = [
        "/* Returns 0 for success. */\nint tuned_set_key(const uint8_t *key)\n" + body("set_key")
    ]
    blocks = (
        f"/* {case.title} with {case.provider}, from cipherbench tune. */",
        "#include <stddef.h>\n#include <stdint.h>",
        filled("includes"),
        "\n".join(f"#define {name}_BYTES {sizes[name]}" for name in defined),
        filled("state"),
        *(keyed if case.entry.key_bytes else ()),
        f"/* {_advice(case)} */\nint tuned_{case.op}({parameters})\n"
        + body(case.op if case.op in own else "message"),
    )
    return "\n\n".join(filter(None, blocks)) + "\n"
