"""The report in Chromium."""

import contextlib
import itertools
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from cipherbench import system
from cipherbench.analysis import versus, wording
from cipherbench.analysis.merge import merge
from cipherbench.html import charts, figures, records
from cipherbench.html import page as report
from synthetic import CBC, DESKTOP, HARDWARE, IMAGE, MODELLED, footprint, large, results, row

CHROMIUM = system.program("chromium", "chromium", "--cask chromium", "Hibbiki.Chromium")
DRIVER = row("driver/aes-128/cbc/encrypt", 4096, 5, engine=True, overhead_only=True)
SHORT_TAG = row("short-tag/aes-128/gcm/encrypt", 4096, 7, aad=13, tag=8, nonce=12)


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Opens a report. Any script error, refused load or request fails the test."""
    system.ensure(CHROMIUM)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        @contextlib.contextmanager
        def open_report(*runs):
            path = tmp_path_factory.mktemp("page") / "report.html"
            report.write(runs, path)
            page, trouble = browser.new_page(offline=True), []
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("console", lambda message: trouble.append(message.text))
            page.on("request", lambda request: trouble.append(request.url))
            page.set_default_timeout(60_000)  # For a busy machine.
            page.goto(path.as_uri())
            yield page
            page.close()
            assert trouble == [path.as_uri()]

        yield open_report


def crowded():
    """Long names, equal figures and an outlier: the worst for labels."""
    names = [f"{'w' * 30}{n:02}" for n in range(4)] + [f"twin-{n}" for n in range(12)] + ["far"]
    needs = {"stack_bytes": 0, "context_bytes": 0, "heap_bytes": 0}
    rows = [
        row(f"{name}/sm4-128/cbc/encrypt", size, size * (9e5 if name == "far" else 50), **needs)
        for name in names
        for size in (16, 17, 18, 4096, 100 << 20)
    ]
    linked = [footprint(n, 9_000_000 if n == "far" else 0, 0, "sm4-128/cbc/encrypt") for n in names]
    return results(*rows, footprints=tuple(linked), target=replace(MODELLED, board="w" * 70))


def runs():
    board = large(2000)
    more = [row(f"mbedtls/{cipher}/cbc/encrypt") for cipher in ("des-56", "3des-168")]
    rows = (*(replace(one, heap_bytes=0) for one in board.rows), *more, DRIVER, SHORT_TAG)
    faster = replace(large(200), images=(replace(IMAGE, flags="-O2"),))
    return replace(board, rows=rows), faster, large(200, DESKTOP, noise=0.1), crowded()


@pytest.fixture(scope="module")
def shared(opened):
    with opened(*runs()) as page:
        yield page


@pytest.fixture
def page(shared):
    shared.set_viewport_size({"width": 1280, "height": 900})
    shared.emulate_media(media="screen", color_scheme="light")
    visit(shared, "#top?")
    return shared


def visit(page, address):
    page.evaluate("(to) => { history.replaceState(null, '', to); view.follow(); }", address)


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8")


def column(page, heading):
    headings = page.locator("#rows th button").all_text_contents()
    return page.locator(f"#rows td:nth-child({headings.index(heading) + 1})").all_text_contents()


BAD_LABELS = """(selector) => [...document.querySelectorAll(selector)].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll("text")].map((t) => [t.textContent, t.getBoundingClientRect()]);
    const apart = (a, b) => Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > -1;
    return boxes.filter(([, a], index) =>
        a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom
        || boxes.slice(index + 1).some(([, b]) => !apart(a, b))).map(([text]) => text);
})"""  # noqa: E501
TOO_WIDE = """() => [...document.querySelectorAll("html, table, td, th, figure")]
    .filter((node) => node.scrollWidth > node.clientWidth + 1 || node.getBoundingClientRect().right > innerWidth)
    .map((node) => node.tagName + node.textContent.slice(0, 40))"""  # noqa: E501
CROWDED = f"#charts?run={'w' * 70}"


def test_the_page_and_the_command_line_have_the_same_charts(page):
    every = [versus.Run(series) for series in merge(runs())]
    ranked = [row for each in records.of(every) for row in each.rows() if "ranked" in row]
    script = """([index, measure]) => DATA.kinds.map((k) => chartOf(k, RANKED[index], measure))
        .map((c) => c && [c.caption, c.axis, c.marks.map((m) => [m.label, m.group, m.value])])"""
    seen = set()
    for index, measure in zip(range(0, len(ranked), 197), itertools.cycle(charts.MEASURES)):
        ours = [charts.chart(kind, ranked, ranked[index], measure) for kind in charts.KINDS]
        assert page.evaluate(script, [index, measure]) == [
            c and [c.caption, c.axis, [[m.label, m.group, m.value] for m in c.marks]] for c in ours
        ]
        seen |= {chart.kind.name for chart in ours if chart}
    assert seen == {kind.name for kind in charts.KINDS}


def test_charts_keep_unlike_clocks_and_lengths_apart(page):
    page.select_option("[name=job]", "AES-128-GCM (header 13, tag 16, nonce 12)")
    assert page.locator("figure").count() == len(charts.KINDS)
    boards = page.text_content("#chart-runs")
    assert "(-O2), 64 MHz" in boards and "desktop" not in boards
    assert "short-tag" not in page.text_content("#figures")
    assert "CBC" not in page.text_content("#figures")
    assert "AES-256-GCM" in page.text_content("#chart-ciphers")


def test_bars_show_the_rows_figures_and_leave_out_driver_overhead(page):
    page.select_option("[name=job]", "AES-128-CBC")
    rows = [r for r in large(200).rows if r.case.endswith("/cbc/encrypt") and r.size == 4096]
    rows.sort(key=lambda r: r.median)
    bars = page.locator("#chart-implementations")
    assert bars.locator(".name").all_text_contents() == [r.id.provider for r in rows]
    assert bars.locator(".value").all_text_contents() == [wording.figure(r.per_byte) for r in rows]
    assert "as driver overhead only: driver" in page.text_content("#chart-note")
    page.select_option("[name=measure]", "time")
    assert bars.locator(".value").first.text_content() == wording.figure(rows[0].median / 64)


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("address", ["#rows?rows.columns=all", CROWDED])
def test_nothing_is_clipped_overprinted_or_too_wide(page, width, address):
    page.set_viewport_size({"width": width, "height": 800})
    settle(page)
    visit(page, address)
    assert page.locator(".plot text").count() > 100
    assert page.evaluate(BAD_LABELS, ".plot svg") == []
    assert page.evaluate(TOO_WIDE) == []


def test_saved_charts_have_no_label_clipped_or_overprinted(page, tmp_path):
    visit(page, CROWDED)
    texts = [saved(page, button)[1] for button in page.locator("figure .export").all()]
    texts += [path.read_text() for path in figures.write([crowded()], tmp_path, (), (), "cost")]
    assert len(texts) == 8
    other = page.context.browser.new_page()
    other.set_content("".join(text[text.index("<svg") :] for text in texts))
    assert other.evaluate(BAD_LABELS, "body > svg") == []
    other.close()


def test_a_saved_chart_stands_alone_and_leaves_out_hidden_lines(page):
    page.emulate_media(color_scheme="dark")
    page.select_option("[name=job]", "AES-128-CBC")
    page.locator("#chart-sizes .key", has_text="nettle").click()
    assert page.locator("#chart-sizes .mark").count() == 6
    name, svg = saved(page, page.locator("#chart-sizes .export"))
    assert name == "nrf52840dk-nrf52840-os-sizes-aes-128-cbc-encrypt.svg"
    text = " ".join(ElementTree.fromstring(svg).itertext())
    assert "against message size" in text and "modelled cycles" in text and "mbedtls" in text
    assert "nettle" not in svg and "var(--" not in svg


def is_gcm(row):
    return row.id.algorithm == "aes-128/gcm"


FILTERS = {
    "AES-128-GCM": is_gcm, "aes128gcm": is_gcm, "aes 128-bit gcm": is_gcm,
    "*/aes-128/gcm/*": is_gcm, '"aes 128 gcm"': is_gcm, "(aes-128/gcm or": is_gcm,
    **dict.fromkeys(
        ("1K", "1024", "1 KiB", "1,024 bytes", "1kb", "size=1k"), lambda r: r.size == 1024
    ),
    **dict.fromkeys(
        ("-1 KiB", "-1024", "not 1k", "\N{EN DASH}1K", "!1024B"), lambda r: r.size != 1024
    ),
    "-256": lambda r: 256 not in (r.size, r.id.key_bits),
    "17,100": lambda r: r.size == 17,
    "4,096": lambda r: r.size == 4096,
    "256 B": lambda r: r.size == 256,
    "-3des": lambda r: r.id.cipher != "3des",
    "des": lambda r: r.id.cipher == "des",
    "wolf": lambda r: r.id.provider == "wolfcrypt",
    "psa gcm or ccm": lambda r: r.id.provider == "psa" and r.id.mode in ("gcm", "ccm"),
    "gcm,ccm -(psa | nettle)": lambda r: r.tag and r.id.provider not in ("psa", "nettle"),
    "(psa gcm) OR 3DES": lambda r: "psa/" in r.case and "gcm" in r.case or "3des" in r.case,  # noqa: RUF021
    "tag 8": lambda r: r.tag == 8,
    "size>1K": lambda r: r.size > 1024,
    ") - [\\": lambda r: True,
    "zzz": lambda r: False,
}  # fmt: skip


def test_the_filter_finds_what_is_meant(page):
    rows = [one for run in runs() for one in run.rows]
    for text, meant in FILTERS.items():
        page.fill("#rows [type=search]", text)
        count = sum(bool(meant(one)) for one in rows)
        expected = f" of {count:,}" if count else "Nothing matches"
        assert page.text_content("#rows output").endswith(expected), text


def test_sorting_shows_its_groups_and_the_table_pages_and_exports(page):
    page.click("#rows button:text('Next')")
    assert page.text_content("#rows output").startswith("26 to 50 of")
    page.fill("#rows [type=search]", "aes-128 cbc or gcm encrypt 4K mbedtls or driver or short")
    page.click("#rows th button:text('Cost/B')")
    assert page.locator("#rows .league").all_text_contents() == [
        f"In modelled cycles (model version {MODELLED.model_version})",
        "In hardware ns",
        "Driver overhead only, which is not ranked",
    ]
    assert column(page, "Unit") == ["cycles"] * 5 + ["ns"] * 2 + ["cycles"]
    costs = [float(text) for text in column(page, "Cost/B")[:5]]
    assert costs == sorted(costs)

    name, markdown = saved(page, page.locator("#rows .export", has_text="Markdown"))
    assert MarkdownIt().enable("table").render(markdown).count("<tr>") == 1 + 8
    assert "modelled cycles" in markdown and "rows-aes-128-cbc-or-gcm" in name
    assert "| Flash (B) |" in saved(page, page.locator(".choices .export").first)[1]


def test_the_address_holds_the_view(page):
    page.select_option("select[name=size]", "64")
    page.locator("#chart-sizes .key", has_text="psa").click()
    page.fill("#rows [type=search]", "gcm & 1K")
    page.click("#rows th button:text('Flash')")
    page.click("nav a:text('Fits')")
    settle(page)
    other = page.context.browser.new_page()
    other.goto(page.url)
    for part in ("#rows tbody", "#rows output", "#figures"):
        assert other.text_content(part) == page.text_content(part)
    assert other.locator("#chart-sizes .mark").count() == 6
    other.close()


def test_a_print_fits_the_paper_and_keeps_its_headings(page):
    page.fill("#rows [type=search]", "psa")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less the margins.
    page.emulate_media(media="print", color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(TOO_WIDE) == []
    assert page.locator(".answer tbody tr:not(:visible), thead:not(:visible)").count() == 0
    assert "Flash (B)" in page.inner_text("#rows thead")
    assert page.locator("thead button:visible").count() == 0
    assert page.locator("#rows tbody tr").count() > 200
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(26, 34, 48)"
    page.evaluate("dispatchEvent(new Event('afterprint'))")


def test_device_text_cannot_become_markup(opened):
    text = "</script><!--<i id=x>\"'><a href='x.html'>y</a>{{7*7}}|"
    image = replace(IMAGE, compiler=text, flags=text, runtime=text)
    rows = (row(), row(size=16, status="error", detail=text))
    runs = [
        results(*rows, target=replace(HARDWARE, board=text + name, core=text), images=(image,),
                notes=(text,), build_files={text: text})
        for name in "ab"
    ]  # fmt: skip
    with opened(*runs) as page:
        assert page.locator("#x, i, figure a, [href='x.html']").count() == 0
        assert f"error: {text}" in column(page, "Notes") and text in page.text_content("#answers")
        boards = page.locator("#chart-runs")
        assert "<i id=x>" in boards.text_content()
        assert "<a " not in saved(page, boards.locator(".export"))[1]
        assert "<i" not in MarkdownIt().render(saved(page, page.locator("#rows .export").last)[1])


@pytest.mark.parametrize(
    ("only", "charts"), [(row(status="wrong"), 0), (row(CBC.replace("enc", "setkey-enc"), 0), 1)]
)
def test_a_run_with_nothing_to_rank_still_opens(opened, only, charts):
    with opened(results(only, target=MODELLED)) as page:
        assert page.locator("figure").count() == charts
        assert column(page, "Case") == [only.case]
