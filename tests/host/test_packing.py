"""Sharing out units over images."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.firmware.link import packing
from cipherbench.firmware.records import Unit

ROOM = 100


def pack(*sizes):
    return packing.pack(sizes, [{"FLASH": size} for size in sizes], {"FLASH": ROOM})


def test_a_little_too_much_takes_two_images():
    assert len(pack(*[17] * 6)) == 2


@pytest.mark.parametrize("sizes", sorted(set(itertools.permutations((60, 60, 35, 35)))))
def test_the_order_of_the_units_costs_no_image(sizes):
    assert list(map(sum, pack(*sizes))) == [95, 95]


def test_small_units_fill_images_and_the_rest_share_one():
    assert sorted(map(sum, pack(*[10] * 22, 30, 40))) == [90, 100, 100]


def test_images_are_filled_evenly_where_that_takes_no_more():
    assert list(map(sum, pack(*[10] * 12))) == [60, 60]


def test_a_unit_that_fits_nowhere_is_alone_and_its_neighbours_share_an_image():
    assert pack(10, 101, 10, 20) == [[10, 10, 20], [101]]


def test_a_unit_that_is_too_big_for_one_memory_takes_no_neighbour_that_needs_only_the_other():
    sizes = [{"FLASH": 10, "RAM": 101}, {"FLASH": 10, "RAM": 0}]
    assert packing.pack("ab", sizes, {"FLASH": ROOM, "RAM": ROOM}) == [["a"], ["b"]]


@given(st.lists(st.fixed_dictionaries(dict.fromkeys(("FLASH", "RAM"), st.integers(1, ROOM)))))
def test_each_unit_is_in_one_image_and_no_region_overflows(sizes):
    free = {"FLASH": ROOM, "RAM": ROOM}
    groups = packing.pack(range(len(sizes)), sizes, free)
    assert sorted(itertools.chain(*groups)) == list(range(len(sizes)))
    assert all(sum(sizes[n][name] for n in group) <= ROOM for group in groups for name in free)


def test_data_takes_both_memories_and_a_shared_unit_counts_once():
    def needs(section, copies=1):
        unit = Unit(sealed="unit.o", offers={}, sections=((section, 10_000),))
        found = packing.needs([unit] * copies, ("FLASH", "RAM"), 64)
        return [size // 10_000 for size in found.values()]

    assert needs(".text") == needs(".rodata") == needs(".text", copies=2) == [1, 0]
    assert (needs(".data"), needs(".bss")) == ([1, 1], [0, 1])
