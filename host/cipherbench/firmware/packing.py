"""Shares out libraries that are too big for one image. Only the linker knows what fits."""

import bisect
from collections.abc import Callable, Iterator, Sequence

from cipherbench.cases import Case
from cipherbench.catalogue.offers import offer_name
from cipherbench.console import say
from cipherbench.firmware.records import Contents, Image, TooBig

Attempt = Callable[[Contents], Image | TooBig]


def pack(whole: Contents, cases: Sequence[Case], attempt: Attempt) -> list[Image | TooBig]:
    """Return images that hold the cases, and an error for each offer that fits in none.

    No two of the images would fit together.
    """
    if isinstance(together := attempt(whole), Image):
        return [together]
    say(f"{together}, so it is split into several images")
    libraries = whole.libraries
    if middle := len(libraries) // 2:
        halves = [attempt(Contents(part)) for part in (libraries[:middle], libraries[middle:])]
        if all(isinstance(half, Image) for half in halves):
            return halves
    pieces = [piece for one in libraries for piece in _pieces(Contents((one,)), cases, attempt)]
    images: list[Image] = []
    # The largest first, each into the first image that has room for it.
    for piece in sorted((p for p in pieces if isinstance(p, Image)), key=_flash_bytes)[::-1]:
        for place, image in enumerate(images):
            if isinstance(both := attempt(_joined(whole, cases, image, piece)), Image):
                images[place] = both
                break
        else:
            images.append(piece)
    images.sort(key=lambda image: libraries.index(image.contents.libraries[0]))
    return [*images, *(piece for piece in pieces if isinstance(piece, TooBig))]


def _offers(cases: Sequence[Case], *parts: Contents) -> tuple[str, ...]:
    held = (case for case in cases if any(part.holds(case) for part in parts))
    return tuple(dict.fromkeys(map(offer_name, held)))


def _pieces(alone: Contents, cases: Sequence[Case], attempt: Attempt) -> Iterator[Image | TooBig]:
    """Yield one library's image, or else images with the longest runs of its offers that fit."""
    left = _offers(cases, alone)
    if isinstance(piece := attempt(alone), Image) or not left:
        yield piece
        return

    def first(count: int) -> Image | TooBig:
        return attempt(Contents(alone.libraries, left[:count]))

    while left:
        if isinstance(piece := first(count := 1), TooBig):
            yield TooBig(f"{piece}, with {left[0]} alone")
        else:
            longer = range(2, len(left) + 1)
            count += bisect.bisect(longer, False, key=lambda n: isinstance(first(n), TooBig))
            yield first(count)
        left = left[count:]


def _joined(whole: Contents, cases: Sequence[Case], *images: Image) -> Contents:
    parts = [image.contents for image in images]
    libraries = (one for one in whole.libraries if any(one in part.libraries for part in parts))
    narrowed = any(part.offers for part in parts)
    return Contents(tuple(libraries), _offers(cases, *parts) if narrowed else ())


def _flash_bytes(image: Image) -> int:
    binary = image.elf.with_suffix(".bin")
    return binary.stat().st_size if binary.exists() else 0
