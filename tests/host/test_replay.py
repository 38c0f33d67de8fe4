"""`run --replay` treats a results file as a stranger's. test_boards.py replays a real run."""

from pathlib import Path

import pytest
from msgspec.structs import replace

import synthetic
from cipherbench.analysis import store
from cipherbench.errors import Unusable
from cipherbench.workflows import replay
from conftest import ROOT


def stored(**request):
    return synthetic.results(synthetic.row(), request={"board": "mps2/an385", **request})


def test_build_arguments_and_files_are_shown_and_nothing_is_built_without_consent(cli, tmp_path):
    results = stored(arguments=["-DCMAKE_PROJECT_INCLUDE=/a/theirs.cmake\x1b[2K"])
    store.save(replace(results, build_files={"/a/b.conf": "CONFIG_X=y"}), tmp_path)
    cache = {"CIPHERBENCH_CACHE": str(tmp_path / "cache")}
    done = cli("run", "--replay", tmp_path / "results.json", env=cache, status=2)
    assert "-DCMAKE_PROJECT_INCLUDE=/a/theirs.cmake?[2K" in done.err
    assert "CONFIG_X=y" in done.err
    assert "add --yes" in done.err
    assert not (tmp_path / "cache/builds").exists()


def test_a_folder_that_the_file_names_needs_consent_and_ones_own_does_not(tmp_path):
    results = stored(providers=[str(tmp_path)], trees=[f"mbedtls={tmp_path}"])
    assert len(replay.prepare(results).to_approve) == 2
    assert not replay.prepare(results, [tmp_path], [f"mbedtls={tmp_path}"]).to_approve
    assert not replay.prepare(stored(opt="speed")).to_approve


def test_a_fragment_comes_from_the_file_itself():
    results = stored(arguments=["-DEXTRA_CONF_FILE=/gone/../a.conf"])
    ready = replay.prepare(replace(results, build_files={"/gone/../a.conf": "CONFIG_X=y\n"}))
    assert Path(ready.request.arguments[0].partition("=")[2]).read_text() == "CONFIG_X=y\n"


def test_every_line_of_a_long_fragment_is_shown():
    text = "#\n" * 5000 + 'CONFIG_COMPILER_OPT="-wrapper sh"'
    results = replace(stored(arguments=["-DEXTRA_CONF_FILE=/a"]), build_files={"/a": text})
    assert "-wrapper sh" in "".join(replay.prepare(results).to_approve)


def test_a_path_in_a_flag_that_cannot_be_placed_is_named():
    with pytest.raises(Unusable, match="<elsewhere-1>/inc, in -DEXTRA_CFLAGS"):
        replay.prepare(stored(arguments=["-DEXTRA_CFLAGS=-I<elsewhere-1>/inc"]))


def test_all_that_is_lacking_is_named():
    results = stored(providers=["/gone/mine"], trees=["mbedtls=/gone/tree"])
    with pytest.raises(Unusable, match=r"/gone/mine .*--provider.*/gone/tree .*--source"):
        replay.prepare(results)


@pytest.mark.parametrize("field", [{"sizes": [10**12]}, {"shell": "true"}, {"suite": "new"}])
def test_a_request_out_of_bounds_is_refused(field):
    with pytest.raises(Unusable):
        replay.prepare(stored(**field))


def test_the_first_releases_results_give_their_own_rows():
    results = store.load(ROOT / "tests/host/format-1")
    request = replay.prepare(results).request
    assert set(request.only) == {row.case for row in results.rows}
    assert request.board == results.target.board


def test_a_replay_that_differs_says_what_else_does():
    again = synthetic.results(
        synthetic.row(cost=1001), images=(replace(synthetic.IMAGE, compiler="GCC 14"),)
    )
    found = replay.agreement(stored(), again)
    assert (found.rows, found.same_rows) == (1, 0)
    assert found.unlike == ("the compiler was GCC 12.2.1, and here is GCC 14",)
