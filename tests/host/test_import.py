"""`import`, and the record parser behind it. samples/uart.log is a real run's, in protocol 1."""

import itertools
import json
import random
import textwrap
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cipherbench.decode import capture, protocol
from cipherbench.decode.transcript import Transcript
from cipherbench.errors import Unusable
from conftest import ROOT

LOG = ROOT / "tests/host/samples/uart.log"
TEXT = LOG.read_bytes().decode()
LINES = TEXT.splitlines()
CLEAN = capture.read(LOG, None)
FIGURES = {row.key: row for row in CLEAN.rows}
ROW = next(line for line in LINES if "row case=mbedtls/aes-128/cbc/encrypt size=1024" in line)


def signed(line, old, new):
    """Return the line changed, with a checksum that fits."""
    body = line.rpartition(" #")[0].replace(old, new)
    return f"{body} #{zlib.crc32(body.encode()):08x}"


def decode(text):
    transcript = Transcript()
    transcript.add(protocol.Reader().feed(text + "\n"))
    return list(transcript.runs.values())[-1].results() if transcript.runs else None


def test_stored_log_opens_whole():
    assert CLEAN.complete
    assert len(CLEAN.rows) == TEXT.count(" row ") == 21
    assert {row.status for row in CLEAN.rows} == {"ok"}
    ticks, empty = (ROW.split(f" {name}=")[1].split()[0] for name in ("ticks", "empty"))
    expected = tuple(int(one) - int(empty) for one in ticks.split(","))
    assert FIGURES["mbedtls/aes-128/cbc/encrypt", 1024, 0, 0, 0].samples == expected


def each(template, ending="\n"):
    return "".join(template.format(line) + ending for line in LINES)


def folded(width, mend=str):
    parts = (line[at : at + width] for line in LINES for at in range(0, len(line), width))
    return "\r\n".join(map(mend, parts)).encode()


EARLIER = [signed(line, line[4:12], "0badc0de") for line in LINES if line]
CAPTURES = {
    "minicom": each("[2027-01-01 12:00:00.123] {}").encode(),
    "putty": ("=~=~= PuTTY log 2027.01.01 =~=~=\r\n" + each("{}", "\r\r\n")).encode(),
    "tera-term": b"\xef\xbb\xbf" + each("[Fri Jan 01 12:00:00.000 2027] {}", "\r\n").encode(),
    "screen": each("\x1b[?25l\x1b[0m{}\x1b[K", "\r").encode(),
    "renode": each("12:00:00.1 [\x1b[32mINFO\x1b[0m] uart: [host: 1s|virt: 2ms] {}").encode(),
    "powershell": each("{}", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + each("{}")).encode("utf-16-be"),
    "boot-noise": b"\0\xff\xfe\x80*** Booting Zephyr OS ***\n\xf0" + each("{}").encode(),
    "no-last-newline": TEXT.rstrip().encode(),
    "after-half-a-run": ("\n".join(EARLIER[:30])[:-20] + TEXT.lstrip()).encode(),
    "after-the-tail-of-a-run": ("\n".join(EARLIER[30:]) + TEXT).encode(),
    "after-half-of-itself": (TEXT[: len(TEXT) // 2] + TEXT).encode(),
    "web-page": TEXT.replace(" ", "\xa0").encode(),
    "folded": folded(80),
    "folded-narrow-and-trimmed": folded(37, str.rstrip),
    "folded-at-spaces": "\n".join(
        textwrap.fill(line, 100, break_on_hyphens=False, break_long_words=False) for line in LINES
    ).encode(),
    "doubled-lines": each("{0}\n{0}").encode(),
}


@pytest.mark.parametrize("name", CAPTURES)
def test_capture_reads_like_the_clean_log(name, tmp_path):
    (tmp_path / "log").write_bytes(CAPTURES[name])
    results = capture.read(tmp_path / "log", None)
    assert (results.rows, results.images, results.complete) == (CLEAN.rows, CLEAN.images, True)


def test_lines_cut_short_are_named(tmp_path):
    (tmp_path / "log").write_text("\n".join(line[:80] for line in LINES))
    with pytest.raises(Unusable, match="folds or cuts long lines"):
        capture.read(tmp_path / "log", None)


@pytest.mark.parametrize("run_id", ["0badc0de", None])
def test_last_run_is_taken_though_it_was_cut_off(tmp_path, capsys, run_id):
    """An emulator gives the second boot suite the id of the first."""
    boot = [line for line in LINES if " done " not in line and line]
    first_case = next(index for index, line in enumerate(boot) if " case " in line)
    later = [signed(line, line[4:12], run_id or line[4:12]) for line in boot[: first_case + 1]]
    (tmp_path / "log").write_text("\n".join([*(LINES if run_id else boot), *later]))
    results = capture.read(tmp_path / "log", None)
    assert not results.complete
    assert {row.status for row in results.rows} == {"lost"}
    assert "Taking the last of the runs" in capsys.readouterr().err


def test_twister_json_with_two_boards(cli, tmp_path):
    other = [signed(line, "board=nrf52840dk/nrf52840", "board=other") for line in EARLIER]
    suites = [{"recording": [{"record": line} for line in lines]} for lines in (LINES, other)]
    (tmp_path / "twister.json").write_text(json.dumps({"testsuites": [*suites, {}]}))
    assert "--run chooses" in cli("import", tmp_path / "twister.json", status=0).err
    chosen = ("--run", "nrf52840dk/nrf52840/renode")
    done = cli("import", tmp_path / "twister.json", *chosen, "-o", "out", status=0)
    assert capture.read(done.folder / "out/uart.log", chosen[1]).rows == CLEAN.rows
    assert done.results["target"]["board"] == "nrf52840dk/nrf52840"


@pytest.mark.parametrize("damage", [ROW.replace("ticks=", "ticks=1"), ROW[:70], ""])
def test_damaged_row_is_lost_and_named_and_the_others_are_kept(cli, tmp_path, damage):
    (tmp_path / "log").write_text(TEXT.replace(ROW, damage))
    done = cli("import", tmp_path / "log", "-o", "out", status=1)
    (lost,) = (row for row in done.rows if row["status"] != "ok")
    assert (lost["case"], lost["size"]) == ("mbedtls/aes-128/cbc/encrypt", "1024")
    assert (lost["status"], lost["median"]) == ("lost", "")
    assert len(done.rows) == len(CLEAN.rows)
    assert "LOST mbedtls/aes-128/cbc/encrypt 1 KiB" in done.out


def test_capture_that_began_late_keeps_its_rows_and_says_what_is_missing():
    results = decode(TEXT[TEXT.index(ROW) :])
    assert results.rows == CLEAN.rows[1:]
    assert not results.complete
    assert results.notes == (
        f"Records 1 to {int(ROW.split()[2]) - 1} are lost: damaged or missing.",
    )


def test_capture_that_was_cut_off_is_incomplete():
    results = decode(TEXT[: TEXT.index(ROW) + 50])
    assert [row.status for row in results.rows] == ["ok", "lost"]
    assert not results.complete


def test_row_whose_digest_is_not_the_references_is_wrong():
    results = decode(TEXT.replace(ROW, signed(ROW, "size=1024", "size=1008")))
    assert {row.status for row in results.rows if row.case in ROW} == {"wrong"}


def test_device_text_cannot_drive_the_terminal(cli, tmp_path):
    marked = "\n".join(signed(line, "core=cortex-m4", "core=[bold]x[/red]") for line in LINES)
    (tmp_path / "log").write_text(marked)
    assert "[bold]x[/red]" in cli("import", tmp_path / "log", status=0).out


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("log", b"", "no cipherbench run"),
        ("log", bytes(range(256)) * 99, "no cipherbench run"),
        ("log", ROW.encode(), "header is missing"),
        ("log", signed(ROW, f" {ROW.split()[2]} row", " 200001 row").encode(), "200,000 records"),
        ("results.json", b'{"format": 1}', "not Twister's"),
    ],
)
def test_file_with_no_run(cli, tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    assert words in cli("import", name, "-o", "out", cwd=tmp_path, status=2).err
    assert not (tmp_path / "out").exists()


def test_import_in_place_keeps_the_log(cli, tmp_path):
    (tmp_path / "uart.log").write_bytes(LOG.read_bytes())
    cli("import", "uart.log", "-o", ".", cwd=tmp_path, status=0)
    assert (tmp_path / "uart.log").read_bytes() == LOG.read_bytes()


def test_import_keeps_the_library_settings_that_the_run_recorded(cli):
    run = cli(
        "run",
        "-b",
        "mps2/an385",
        "--runtime=bare",
        "--only=mbedtls/aes-128/cbc/encrypt",
        "--sizes=16",
        "-o",
        "out",
        "--",
        "-DEXTRA_CFLAGS=-DMBEDTLS_AES_ROM_TABLES",
        status=0,
    )
    imported = cli("import", run.folder / "out/uart.log", "-o", "out", status=0)
    (library,) = imported.results["images"][0]["libraries"]
    assert "MBEDTLS_AES_ROM_TABLES" in library["macros"]
    assert imported.results["images"] == run.results["images"]


def check_no_wrong_figure(text):
    try:
        results = decode(text)
    except Unusable:
        return
    for row in results.rows if results else ():
        assert row.status == "lost" or row.samples == FIGURES[row.key].samples
        assert row.status in ("ok", "lost")
    if results and results.complete:
        assert {row.key for row in results.rows} == set(FIGURES)


EDITS = st.tuples(st.integers(0, len(TEXT)), st.integers(0, 400), st.text(max_size=3))


@settings(max_examples=300)
@given(st.lists(EDITS, max_size=6))
def test_no_damage_gives_a_wrong_figure(edits):
    text = TEXT
    for start, length, new in edits:
        text = text[:start] + new + text[start + length :]
    check_no_wrong_figure(text)


def test_no_flipped_bit_gives_a_record():
    for index in range(len(ROW)):
        for bit in range(8):
            flipped = ROW[:index] + chr(ord(ROW[index]) ^ 1 << bit) + ROW[index + 1 :]
            assert protocol.parse(flipped) == []


@given(st.lists(st.integers(0, len(TEXT)), max_size=20))
def test_it_does_not_matter_where_the_pieces_end(cuts):
    reader, edges = protocol.Reader(), [0, *sorted(cuts), len(TEXT)]
    pieces = [TEXT[start:end] for start, end in itertools.pairwise(edges)]
    assert [one for piece in pieces for one in reader.feed(piece)] == protocol.Reader().feed(TEXT)


ODD_VALUES = ["", "0", "-1", "1", "7", "9" * 30, "1e9", "nan", "x", '""', "1,2", "ok", "answer"]


def test_well_signed_nonsense_never_crashes():
    chance = random.Random(1)
    for _ in range(1500):
        lines = [line for line in LINES if line]
        index = chance.randrange(len(lines))
        field = chance.choice(lines[index].split()[2:-1])
        name, mark, _ = field.rpartition("=")
        lines[index] = signed(lines[index], field, name + mark + chance.choice(ODD_VALUES))
        try:
            results = decode("\n".join(lines))
        except Unusable:
            continue
        assert all(min(row.samples) >= 0 for row in results.rows if row.status == "ok")
