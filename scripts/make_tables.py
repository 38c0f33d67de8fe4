"""Writes the C tables of catalogue/algorithms.toml. A test keeps them current."""

from collections.abc import Iterable, Iterator
from typing import get_args

from cipherbench import cache
from cipherbench.algorithms import CIPHERS, MODES, Kind, Mode

HEAD = "/* Written by scripts/generate from catalogue/algorithms.toml. Do not edit. */\n"
KEY_SIZES = sorted({bits for cipher in CIPHERS.values() for bits in cipher.key_bits})


def constant(name: object) -> str:
    return f"CB_{name}".upper()


def enum(name: str, members: Iterable[str]) -> str:
    lines = "".join(f"\t{member},\n" for member in members)
    return f"enum {name}{{\n{lines}}};\n"


def public_header() -> Iterator[str]:
    yield HEAD
    yield "#ifndef CIPHERBENCH_ALGORITHMS_H_\n#define CIPHERBENCH_ALGORITHMS_H_\n"
    yield enum("cb_cipher ", map(constant, CIPHERS))
    yield enum("cb_mode ", map(constant, MODES))
    yield "/* Key sizes in bits, to be combined with |. CB_ANY_KEY is all that the cipher has. */"
    bits = (f"{constant(size)} = 1 << {place}" for place, size in enumerate(KEY_SIZES))
    yield enum("", [*bits, f"CB_ANY_KEY = (1 << {len(KEY_SIZES)}) - 1"])
    inverse = (f"(mode) == {constant(name)}" for name, mode in MODES.items() if mode.inverse)
    yield "/* Whether a mode's decryption runs the block cipher backwards. */"
    yield f"#define CB_IS_INVERSE(mode) ({' || '.join(inverse)})\n"
    yield "#endif"


def mask(lengths: Iterable[int]) -> str:
    return f"{sum(1 << length for length in lengths):#x}"


def mode_fields(name: str, mode: Mode) -> Iterator[str]:
    yield f'.name = "{name}"'
    yield f".kind = {constant(f'kind_{mode.kind}')}"
    for field in ("whole_blocks", "chained", "counter_bytes", "nonce_and_length_bytes"):
        if value := getattr(mode, field):
            yield f".{field} = {str(value).lower()}"
    if mode.kind == "aead":
        yield f".usual_nonce_bytes = {mode.nonce_bytes[0]}"
        yield f".nonce_lengths = {mask(mode.nonce_bytes)}"
        yield f".tag_lengths = {mask(mode.tag_bytes)}"


def engine_header() -> Iterator[str]:
    largest = max(
        cipher.key_bits[-1] // (cipher.bits_in_a_key_byte or 8) for cipher in CIPHERS.values()
    )
    digests = (
        max(CIPHERS[name].key_bits) // 8
        for mode in MODES.values()
        for name in mode.ciphers
        if mode.kind == "hash"
    )
    yield HEAD
    yield "#ifndef CIPHERBENCH_ENGINE_ALGORITHMS_H_\n#define CIPHERBENCH_ENGINE_ALGORITHMS_H_\n"
    yield "#include <stdbool.h>\n#include <stdint.h>\n\n#include <cipherbench/algorithms.h>\n"
    yield f"#define CB_CIPHER_COUNT     {len(CIPHERS)}"
    yield f"#define CB_MODE_COUNT       {len(MODES)}"
    yield f"#define CB_KEY_SIZE_COUNT   {len(KEY_SIZES)}"
    yield f"#define CB_MAX_KEY_BYTES    {largest}"
    yield f"#define CB_MAX_DIGEST_BYTES {max(16, *digests)}\n"
    yield enum("cb_kind ", (constant(f"kind_{kind}") for kind in get_args(Kind)))
    yield """\
/* host/cipherbench/algorithms.py explains the fields. */
struct cb_cipher_entry {
	const char *name;
	uint8_t block_bytes;
	uint8_t key_sizes;
	uint8_t bits_in_a_key_byte;
};

struct cb_mode_entry {
	const char *name;
	uint8_t kind;
	bool whole_blocks;
	bool chained;
	uint8_t counter_bytes;
	uint8_t nonce_and_length_bytes;
	uint8_t usual_nonce_bytes;
	/* Bit n is set if n bytes will do. */
	uint32_t nonce_lengths;
	uint32_t tag_lengths;
};

struct cb_key_size {
	const char *name;
	uint16_t bits;
};

extern const struct cb_cipher_entry cb_ciphers[CB_CIPHER_COUNT];
extern const struct cb_mode_entry cb_modes[CB_MODE_COUNT];
/* In the order of their bits in a set of key sizes. */
extern const struct cb_key_size cb_key_sizes[CB_KEY_SIZE_COUNT];

#endif"""


def engine_tables() -> Iterator[str]:
    yield HEAD
    yield '#include "algorithms.h"\n\n/* clang-format off */'
    yield "const struct cb_cipher_entry cb_ciphers[] = {"
    for name, cipher in CIPHERS.items():
        sizes = " | ".join(map(constant, cipher.key_bits))
        fields = f'"{name}", {cipher.block_bytes}, {sizes}, {cipher.bits_in_a_key_byte}'
        yield f"\t[{constant(name)}] = {{{fields}}},"
    yield "};\n\nconst struct cb_mode_entry cb_modes[] = {"
    for name, mode in MODES.items():
        yield f"\t[{constant(name)}] = {{{', '.join(mode_fields(name, mode))}}},"
    yield "};\n\nconst struct cb_key_size cb_key_sizes[] = {"
    yield from (f'\t{{"{bits}", {bits}}},' for bits in KEY_SIZES)
    yield "};\n/* clang-format on */"


def files() -> dict[str, str]:
    if len(KEY_SIZES) > 8:
        raise SystemExit("key_sizes in struct cb_offer has room for 8 key sizes: widen it")
    makers = {
        "app/include/cipherbench/algorithms.h": public_header,
        "app/src/engine/algorithms.h": engine_header,
        "app/src/engine/algorithms.c": engine_tables,
    }
    return {name: "\n".join([*maker(), ""]) for name, maker in makers.items()}


if __name__ == "__main__":
    for name, text in files().items():
        (cache.PROJECT / name).write_text(text, "utf-8")
