"""What users commit holds no path of their machine, and can be replayed on another."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import synthetic
from cipherbench import portable
from cipherbench.analysis import store
from conftest import ROOT


@pytest.fixture
def home(tmp_path, monkeypatch):
    (project := tmp_path / "my home/code/lock").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "my home"))
    monkeypatch.setenv("CIPHERBENCH_CACHE", str(tmp_path / "my home/.cache"))
    monkeypatch.chdir(project)
    return tmp_path / "my home"


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("{}/code/lock/aes", "<here>/aes"),
        ("mbedtls={}/tls", "mbedtls=<home>/tls"),
        ("-DA=-O2 -I{0}/a -include{0}/b.h", "-DA=-O2 -I<home>/a -include<home>/b.h"),
        ("-DF={0}/a;{0}/.cache/b", "-DF=<home>/a;<cache>/b"),
        ('failed:\n{0}/a.c:3: "{0}/b.h"', 'failed:\n<home>/a.c:3: "<home>/b.h"'),
        ("file://{}/a.tar", "file://<home>/a.tar"),
        ("assert at /home/somebody/a.c:7", "assert at <home>/a.c:7"),
    ],
)
def test_a_path_gets_a_stand_in_wherever_it_is(home, text, hidden):
    hide = portable.Hider()
    assert hide(text.format(home)) == hidden
    assert portable.restored(hidden, hide.folders, []) == text.format(home)


@pytest.mark.parametrize(
    "text",
    ["*/aes-128/*", "a /ns board", "https://a.org/home/x", "/dev/ttyACM0", "/* a */", "1 / 2"],
)
def test_other_text_is_left_alone(home, text):
    assert portable.Hider()(text) == text


@given(st.text(st.sampled_from('/\\"\n =:-Ia<>.é')))
def test_a_home_folder_is_hidden_among_any_characters(text):
    hidden = portable.Hider()(f"{text} /home/somebody/{text}")
    assert "somebody" not in hidden


def test_folders_far_away_keep_only_their_last_names(home):
    hide = portable.Hider(far := ["/srv/ann/old/aes", "/srv/ann/new/aes"])
    assert hide(far) == ["<elsewhere-1>/aes", "<elsewhere-2>/aes"]
    assert portable.relative(Path("/srv/ann/a.c"), home) is None


def test_a_report_of_an_earlier_releases_results_drops_their_home_folder(cli, tmp_path):
    words = ("-DEXTRA_CONF_FILE=/home/somebody/a.conf",)
    results = replace(synthetic.results(synthetic.row()), build_arguments=words, command=words)
    store.save(results, tmp_path / "old")
    cli("report", "old", "-o", "page.html", cwd=tmp_path, status=0)
    assert "/home/somebody" not in (tmp_path / "page.html").read_text("utf-8")


def namesakes(top):
    """Return two folders called aes, whose library's settings are the name of its file."""
    code = (ROOT / "examples/my-aes/my_aes.c").read_text("utf-8")
    for name in ("before", "after"):
        folder = shutil.copytree(ROOT / "examples/my-aes", top / name / "aes")
        own = code.replace("CB_OFFER(my_aes", f"CB_OFFER({name}")
        head, _, rest = own.partition("CB_LIBRARY(")
        own = f'{head}CB_LIBRARY("aes", "1", __FILE__);{rest.partition(";")[2]}'
        (folder / "my_aes.c").write_text(own, "utf-8")
    return [top / "before/aes", top / "after/aes"]


def test_two_folders_of_one_name_run_leave_no_path_and_replay_in_a_clone(cli, tmp_path):
    first, second = namesakes(project := tmp_path / "my project")
    (tmp_path / "inc").mkdir()
    words = ["-b", "mps2/an385", "--sizes", "16", "--provider", first, f"--provider={second}"]
    words += ["--only", "before/aes-128/ecb/encrypt", "--only", "after/aes-128/ecb/encrypt"]
    flags = f"-DEXTRA_CFLAGS=-I{tmp_path}/inc -DLOG={tmp_path}/inc"
    done = cli("run", *words, "-o", project / "out", "--", flags, cwd=project, status=0)
    assert [row["status"] for row in done.rows] == ["ok", "ok"]
    assert len(done.results["footprints"]) == 2
    assert done.results["request"]["providers"] == ["<here>/before/aes", "<here>/after/aes"]
    for file in (project / "out").iterdir():
        text = file.read_text("utf-8", "replace")
        assert str(tmp_path) not in text and str(ROOT) not in text, file.name
    clone = project.rename(tmp_path / "clone")
    again = cli("run", "--replay", clone / "out/results.json", "--yes", "--no-footprint", status=0)
    assert "2 of 2 rows" in again.out
    assert f"-I{tmp_path}/inc" in again.err and f"--provider {clone}/after/aes" in again.err


def test_plain_cmake_takes_two_folders_of_one_name(tmp_path):
    folders = ";".join(f"{folder}/" for folder in namesakes(tmp_path))
    build = tmp_path / "build"
    configure = ["cmake", "-GNinja", "-S", ROOT / "app/src/ports/desktop", "-B", build]
    subprocess.run([*configure, f"-DCIPHERBENCH_PROVIDER_DIRS={folders}"], check=True)
    subprocess.run(["ninja", "-C", build, "cipherbench_sealed"], check=True)
    reports = [json.loads(file.read_bytes()) for file in build.glob("units/own*/*.sealed.json")]
    assert {name.split("_")[0] for each in reports for name in each["offers"]} == {
        "before",
        "after",
    }
