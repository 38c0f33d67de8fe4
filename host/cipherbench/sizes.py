"""Sizes in bytes, as people write them."""

import re

from cipherbench.cases import MAX_SIZE_BYTES

MAX_SIZES = 64


def parse_size(text: str) -> int:
    """Return the bytes in `16`, `1K` or `2.5M`. Raises ValueError."""
    match = re.fullmatch(r"([0-9]{1,20})(?:\.([0-9]{1,20}))?\s*(?:([KM])i?)?B?", text.strip(), re.I)
    if not match:
        raise ValueError(f"{text[:40]!r} is not a size such as 16, 1K or 2.5M")
    scale = {"": 1, "K": 1024, "M": 1024 * 1024}[(match[3] or "").upper()]
    size, rest = divmod(int(match[1] + (match[2] or "")) * scale, 10 ** len(match[2] or ""))
    if rest:
        raise ValueError(f"{text} is not a whole number of bytes")
    if not 0 < size <= MAX_SIZE_BYTES:
        raise ValueError(
            f"{text} is outside the limits: a size is 1 byte to {MAX_SIZE_BYTES >> 20}M"
        )
    return int(size)


def parse_sizes(text: str) -> tuple[int, ...]:
    sizes = sorted(set(map(parse_size, text.split(","))))
    if len(sizes) > MAX_SIZES:
        raise ValueError(f"a run takes at most {MAX_SIZES} sizes")
    return tuple(sizes)


def written(size_bytes: int) -> str:
    for unit, step in (("MiB", 1 << 20), ("KiB", 1 << 10)):
        if size_bytes and size_bytes % step == 0:
            return f"{size_bytes // step} {unit}"
    return f"{size_bytes:,} B"
