"""Sharing out libraries over images, against a linker that only adds up sizes."""

import dataclasses
import itertools

import pytest

from cipherbench.catalogue import libraries
from cipherbench.catalogue.offers import offer_name
from cipherbench.firmware import packing
from cipherbench.firmware.records import Contents, Image, TooBig

ROOM = 100
CASES = [case for library in libraries.built_in() for case in library.cases]


def pack(folder, *sizes):
    """Each list of sizes is a library's offers. Returns the images' sizes, errors and links."""
    size_of, cases, made = {}, iter({offer_name(case): case for case in CASES}.values()), []
    for offers in sizes:
        own = tuple(itertools.islice(cases, len(offers)))
        size_of |= zip(own, offers, strict=True)
        made.append(dataclasses.replace(libraries.built_in()[0], cases=own))
    linked = {}

    def attempt(contents):
        size = sum(size for case, size in size_of.items() if contents.holds(case))
        linked[repr(contents)] = size
        if size > ROOM:
            return TooBig("too big")
        (folder / f"{size}.bin").write_bytes(bytes(size))
        return Image(contents, folder / f"{size}.elf", "", folder)

    tried = packing.pack(Contents(tuple(made)), list(size_of), attempt)
    images = [each for each in tried if isinstance(each, Image)]
    for case, size in size_of.items():
        assert sum(image.contents.holds(case) for image in images) == (size <= ROOM)
    errors = [str(each) for each in tried if isinstance(each, TooBig)]
    return sorted(int(image.elf.stem) for image in images), errors, len(linked)


def test_a_little_too_much_takes_two_images_and_two_more_links(tmp_path):
    assert pack(tmp_path, *[[17]] * 6) == ([51, 51], [], 3)


@pytest.mark.parametrize("sizes", sorted(set(itertools.permutations((60, 60, 35, 35)))))
def test_the_order_of_the_libraries_costs_no_image(tmp_path, sizes):
    assert pack(tmp_path, *([size] for size in sizes))[0] == [95, 95]


def test_a_large_library_fills_images_and_its_rest_shares_one(tmp_path):
    assert pack(tmp_path, [10] * 22, [30, 40])[0] == [90, 100, 100]


def test_an_offer_that_fits_nowhere_is_named_and_its_neighbours_share_an_image(tmp_path):
    images, (error,), _ = pack(tmp_path, [10, 101, 10], [20])
    assert images == [40]
    assert error.endswith(" alone")
