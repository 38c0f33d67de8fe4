"""The reader of CB_OFFER, and the checks on a folder's library.toml."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.catalogue import boards, offers
from cipherbench.catalogue import libraries as catalogue
from cipherbench.errors import Unusable

OFFER = "CB_OFFER(mine, AES, CBC, CB_128, CB_ENCRYPT, .crypt = f);"
DECOY = OFFER.replace("mine", "decoy")
NOT_CODE = [
    f"/* {DECOY} */",
    f"/*\n{DECOY}\n*/",
    f"// {DECOY}\n",
    f"// \\\n{DECOY}\n",
    f'"{DECOY}"',
    "'\"'",
    f"\n#if 0\n{DECOY}\n#endif\n",
    f"\n#if 1\n#else\n{DECOY}\n#endif\n",
    f"\n#define X {DECOY}\n",
    "\r\n",
    "\t",
    '"/*"',
]
_noise = st.lists(st.sampled_from(NOT_CODE), max_size=4).map(" ".join)


@given(_noise, _noise, st.sampled_from([" ", "\n\t", " /* a, b */ ", " \\\n"]))
def test_only_what_the_compiler_would_see_is_read(before, after, space):
    found = offers.parse(f"{before} {OFFER.replace(' ', space)} {after}")
    assert [str(case) for offer in found for case in offer.cases] == ["mine/aes-128/cbc/encrypt"]


def test_one_algorithm_is_offered_by_its_name_and_a_misspelt_one_gets_a_hint():
    one = "CB_OFFER_ONE(mine, SHA_256_HKDF, CB_DERIVE, .derive = f);"
    (offer,) = offers.parse(one)
    assert list(map(str, offer.cases)) == ["mine/sha-256/hkdf/derive"]
    with pytest.raises(ValueError, match=r"line 1: .*nearest is SHA_256_HKDF"):
        list(offers.parse(one.replace("SHA_256", "SHA256")))
    with pytest.raises(ValueError, match="'CB_DIGEST' is none of CB_DERIVE"):
        list(offers.parse(one.replace("CB_DERIVE", "CB_DIGEST")))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("mine", "Mine", "small letters"),
        ("CBC", "XTS", "'XTS' is none of"),
        ("CB_128", "CB_56", "'CB_56' is none of"),
        ("CB_ENCRYPT", "CB_DIGEST", "'CB_DIGEST' is none of"),
    ],
)
def test_a_bad_offer_is_named_with_its_line(old, new, said):
    with pytest.raises(ValueError, match=f"line 3: .*{said}"):
        list(offers.parse(f"/*\n*/\n{OFFER.replace(old, new)}"))


def folder_with(folder, manifest):
    (folder / "mine.c").write_text(OFFER)
    (folder / "library.toml").write_text(manifest)
    return catalogue.read(folder)


def test_a_misspelt_key_is_named_with_its_file(tmp_path):
    with pytest.raises(Unusable, match=r"library\.toml: .*neds"):
        folder_with(tmp_path, 'neds = ["thumb2"]')


def test_a_library_runs_where_its_needs_are_met(tmp_path):
    library = folder_with(tmp_path, 'needs = ["thumb2"]\nneeds_any = ["nordic,nrf-ecb", "a,b"]')
    unmet = {
        name: library.unmet_need(boards.named(name))
        for name in ("nrf52840dk/nrf52840", "mps2/an385", "nucleo_g071rb")
    }
    assert list(unmet.values()) == ["", "nordic,nrf-ecb or a,b", "thumb2"]


def test_none_of_our_libraries_names_a_board():
    assert {(each.manifest.boards, each.manifest.not_boards) for each in catalogue.built_in()} == {
        (("*",), ())
    }
