"""The catalogues of boards and chips, and a user's own board."""

import ast
import json
import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.catalogue import boards, chips
from cipherbench.errors import Unusable
from conftest import ROOT

EXAMPLE = ROOT / "examples/my-board"
ENTRY = 'name = "mine"\nchip = "nrf52840"\n'


def board_in(folder, text, encoding="utf-8"):
    (folder / "board.toml").write_bytes(text.encode(encoding))
    return boards.users([folder])[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('chip = "nrf52840"', "lacks the key `name`"),
        (ENTRY + 'colour = "red"', "there is no key `colour`"),
        ('name = "mine"\nchip = "nrf99"', "chip: 'nrf99' is none of"),
        ('name = "mine"\nchip = "soc.toml"', "chip: there is no file 'soc.toml'"),
        ('name = "mi ne; rm"', "name: Expected"),
        (ENTRY + "zephyr = false", "zephyr: a board without Zephyr"),
        (ENTRY + '[bare]\nsources = ["gone.c"]', "bare.sources: there is no file 'gone.c'"),
        (ENTRY + '[bare]\nsources = ["mps2.c"]\nram_bytes = "8K"', "bare.ram_bytes: Expected"),
        (f'name = "{boards.DEFAULT}"', "name: there is a board named"),
        ("name = mine", "not valid TOML"),
    ],
)
def test_an_error_names_the_file_and_the_key(tmp_path, text, words):
    with pytest.raises(Unusable) as raised:
        board_in(tmp_path, text)
    assert words in str(raised.value)
    assert "board.toml" in str(raised.value)


def test_an_entry_as_windows_saves_it(tmp_path):
    assert board_in(tmp_path, ENTRY.replace("\n", "\r\n"), "utf-8-sig").name == "mine"
    with pytest.raises(Unusable, match="Save it as UTF-8"):
        board_in(tmp_path, ENTRY, "utf-16")


@given(st.integers(0, 700), st.text(max_size=6))
def test_a_damaged_entry_is_a_board_or_an_error(tmp_path_factory, place, junk):
    text = (EXAMPLE / "board.toml").read_text()
    try:
        found = board_in(tmp_path_factory.mktemp("b"), text[:place] + junk + text[place + 3 :])
    except Unusable as error:
        assert "board.toml" in str(error)
    else:
        assert found.runtimes


def test_a_board_may_bring_its_own_chip_and_platform(tmp_path):
    (tmp_path / "soc.toml").write_text(
        'title = "SoC"\ncore = "cortex-m0plus"\narchitecture = "arm"\nfeatures = ["thumb"]\n'
        'renode = "soc.repl"\n'
    )
    (tmp_path / "soc.repl").touch()
    found = board_in(tmp_path, 'name = "mine"\nchip = "soc.toml"')
    assert (found.emulator, found.platform) == ("Renode", (tmp_path / "soc.repl",))
    assert found.has("thumb")
    assert not found.has("thumb2")
    assert found.chip.caches is None


def test_the_hosts_code_names_no_board_or_chip_but_the_default():
    names = {name for board in boards.built_in() for name in (board.name, *board.aliases)}
    pattern = "|".join(map(re.escape, {*names, *chips.names()} - {"desktop"}))
    naming = set()
    for file in (ROOT / "host").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text())))
        prose = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and id(node) not in prose:
                naming.update((file.name, name) for name in re.findall(pattern, str(node.value)))
    assert {file for file, _ in naming} == {"boards.py"}, naming
    assert all(name in boards.DEFAULT for _, name in naming)


def test_the_example_runs_on_its_own_uart_and_replays(cli, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "my boards" / "one")
    case = ("--only", "mbedtls/aes-128/cbc/encrypt", "--sizes", "64", "--no-footprint")
    run = cli("run", "--board-dir", folder.parent, *case, "-o", "out", status=0)
    target = run.results["target"]
    assert (target["board"], target["clock"]) == ("my-board", "modelled")
    replay = ("run", "--replay", run.folder / "out/results.json", "-o", "out")
    assert "add --yes" in cli(*replay, status=2).err
    assert "1 of 1 rows have the file's figures" in cli(*replay, "--yes", status=0).out


def test_model_error_between_two_memory_profiles(cli, tmp_path):
    """The same image under another profile stands in for a real board."""
    folder = shutil.copytree(EXAMPLE, tmp_path / "board")
    run = ("run", "--board-dir", folder, "--only", "nettle/aes-128/ctr/encrypt", "--no-footprint")
    model = cli(*run, "-o", "out", status=0)
    with (folder / "board.repl").open("a") as platform:
        platform.write('\ntiming:\n    memory: "ideal"\n')
    other = cli(*run, "-o", "out", status=0)
    real = other.results
    real["target"] |= {"clock": "hardware", "model_version": None}
    (tmp_path / "real.json").write_text(json.dumps(real))
    done = cli("compare", "--model-error", tmp_path / "real.json", model.folder / "out", status=0)
    sent = json.loads((done.folder / "model-error.json").read_text())
    medians = ([float(row["median"]) for row in each.rows] for each in (model, other))
    errors = [(ours / theirs - 1) * 100 for ours, theirs in zip(*medians, strict=True)]
    assert min(errors) > 10
    assert [row["error_percent"] for row in sent["rows"]] == pytest.approx(errors, abs=0.01)
    assert sent["same_image"]
