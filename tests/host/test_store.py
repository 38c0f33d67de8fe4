"""results.json, results.csv and the schema."""

import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from cipherbench.analysis import csvfile, store
from cipherbench.errors import Unusable
from cipherbench.html import page as report
from cipherbench.results import FORMAT
from cipherbench.terminal import table
from cipherbench.workflows import stored
from synthetic import CBC, MODELLED, footprint, large, results, row

ROOT = Path(__file__).parents[2]
RUN = results(
    row(size=16, samples=(100.0, 104.0, 102.0), instructions=80, stack_bytes=96, context_bytes=280),
    row(size=32, status="wrong", detail="known answer", stack_bytes=96),
    row("mbedtls/aes-128/cbc/setkey-encrypt", 0, 900),
    footprints=(footprint(flash=4000, ram=12),),
)
GOOD = store.encode(RUN).decode()


def lines(run):
    return list(csv.DictReader(io.StringIO(csvfile.encode(run).decode())))


def load_bytes(folder, content):
    (folder / "results.json").write_bytes(content)
    return store.load(folder)


def test_a_saved_run_loads_from_its_folder_or_file_with_one_row_a_line(tmp_path):
    run = large(100)
    store.save(run, tmp_path / "new")
    assert store.load(tmp_path / "new") == store.load(tmp_path / "new/results.json") == run
    text = (tmp_path / "new/results.json").read_text()
    assert sum(line.count('"status"') == 1 for line in text.splitlines()) == 100


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_honoured(tmp_path, encoding):
    assert load_bytes(tmp_path, GOOD.replace("\n", "\r\n").encode(encoding)) == RUN


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (f'"format": {FORMAT}', '"format": 99', "format 99.*Upgrade"),
        (f'"format": {FORMAT},', "", "missing required field `format`"),
        (',"samples":[900.0,900.0,900.0,900.0,900.0]', "", "is ok, but has no samples"),
        ('"status":"wrong"', '"status":"wrong","samples":[1]', "is wrong, but has samples"),
        ("aes-128/cbc/setkey", "aes 128/cbc/setkey", "not a case id"),
        ("104.0", "-104.0", "negative"),
        ("104.0", "NaN", "malformed"),
        ("104.0", "1e300", "impossible"),
        ('"size":32', '"size":16', "appears 2 times"),
        ('"size":32', '"size":0', "size that its operation cannot have"),
        ('"flash_bytes":4000', '"flash_bytes":-1', "footprint of mbedtls/aes-128/cbc/encrypt"),
        ('"clock":"modelled"', '"clock":"emulated"', "cannot count cycles"),
        (GOOD[200:], "", "damaged"),
        (GOOD, "case,size\n", "not a results.json"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, old, new, cause):
    assert old in GOOD
    with pytest.raises(Unusable, match=cause):
        load_bytes(tmp_path, GOOD.replace(old, new).encode())


@pytest.mark.parametrize(
    "case", ["aes-128/gcm-siv/encrypt", "kuznyechik-256/cbc/encrypt", "aes-100/cbc/derive"]
)
def test_an_algorithm_of_a_newer_release_opens_and_is_named(tmp_path, case, capsys):
    store.save(replace(RUN, rows=(*RUN.rows, row(f"future/{case}"))), tmp_path)
    run = stored.load(tmp_path)
    said = f"does not know {case.rpartition('/')[0]}"
    assert said in capsys.readouterr().err and said in report.render([run])
    table.show(run)
    assert "future" in capsys.readouterr().out and len(lines(run)) == 4
    assert stored.compare(run, run).passes


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(Unusable, match=r"results\.json does not exist"):
        store.load(tmp_path)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(0, len(GOOD)), st.integers(0, 3), st.binary(max_size=3) | st.just(b"99999" * 5))
def test_a_damaged_file_is_refused_or_usable(tmp_path_factory, at, cut, inserted):
    content = GOOD.encode()
    try:
        run = load_bytes(
            tmp_path_factory.getbasetemp(), content[:at] + inserted + content[at + cut :]
        )
    except Unusable:
        return
    assert len(lines(run)) == len(run.rows)


def test_csv_has_the_public_columns_first_and_figures_only_on_ok_rows():
    public = "case,provider,cipher,key_bits,mode,op,size,status,median,per_byte,unit,clock,"
    assert csvfile.encode(RUN).decode().startswith(public)
    good, wrong, setkey = lines(RUN)
    expected = {
        "case": CBC,
        "median": "102",
        "per_byte": "6.375",
        "stdev": "2",
        "min": "100",
        "instructions": "80",
        "flash_bytes": "4000",
        "stack_bytes": "96",
        "runtime": "bare",
    }
    assert expected.items() <= good.items()
    assert not any(wrong[name] for name in csvfile.FIGURES + csvfile.STATISTICS + csvfile.MEMORY)
    assert (setkey["median"], setkey["per_byte"]) == ("900", "")


@settings(derandomize=True, deadline=None)
@given(st.text(' \t\r\n=+-@;,"\x1bA1(', max_size=8))
def test_device_text_cannot_become_a_formula(text):
    run = results(row("-2-3/aes-128/cbc/encrypt", status="error", detail=text))
    content = csvfile.encode(replace(run, target=replace(MODELLED, board=text))).decode()
    assert len(content.splitlines()) == 2
    for separator in ",;\t":
        for cells in csv.reader(io.StringIO(content), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_the_published_schema_is_current():
    published = (ROOT / "docs/results.schema.json").read_text().strip()
    assert published == store.schema(), "docs/reference/results.md says how to write it again"


def test_a_stored_run_of_format_1_still_loads():
    run = store.load(ROOT / "tests/host/format-1")
    assert (run.target.board, run.target.clock, run.complete) == (MODELLED.board, "modelled", True)
    measured = next(row for row in run.rows if (row.case, row.size) == (CBC, 1024))
    assert measured.samples == tuple(ticks - measured.empty_ticks for ticks in measured.ticks)
    assert len(lines(run)) == len(run.rows)
    assert "Authenticated encryption" in report.render([run])


@pytest.mark.parametrize(("core", "heap"), [("cortex-m4", 0), ("riscv32", None), ("x86-64", None)])
def test_a_heap_of_zero_in_format_1_was_measured_only_on_a_cortex_m(tmp_path, core, heap):
    text = (ROOT / "tests/host/format-1/results.json").read_text().replace("cortex-m4", core)
    text = text.replace('"notes": []', '"notes": ["Suite mioc, after a study."]')
    run = load_bytes(tmp_path, text.replace('"instructions":907', '"heap_bytes":64').encode())
    assert [row.heap_bytes for row in run.rows[:2]] == [64, heap]
    assert (run.format, run.suite) == (FORMAT, "mioc")
    assert load_bytes(tmp_path, store.encode(run)) == run


def test_every_csv_column_is_documented():
    page = (ROOT / "docs/reference/results.md").read_text()
    assert [name for name in csvfile.COLUMNS if f"`{name}`" not in page] == []
