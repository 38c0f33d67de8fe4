"""How the report looks, prints and saves, in Chromium and in Firefox."""

import base64
import io
import itertools
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar
from selenium.webdriver.common.print_page_options import PrintOptions

from cipherbench import cache
from cipherbench.analysis import store, versus, wording
from cipherbench.analysis.merge import merge
from cipherbench.html import charts, figures, records
from cipherbench.html import page as report
from synthetic import CBC, DESKTOP, HARDWARE, IMAGE, MODELLED, footprint, large, results, row

pytest_plugins = ["browsers"]

DRIVER = row("driver/aes-128/cbc/encrypt", 4096, 5, engine=True, overhead_only=True)
SHORT_TAG = row("short-tag/aes-128/gcm/encrypt", 4096, 7, aad=13, tag=8, nonce=12)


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
def pages(tmp_path_factory):
    """The addresses of a report on made-up runs, and of one on a stored run."""
    folder = tmp_path_factory.mktemp("pages")
    stored = store.load(cache.PROJECT / "examples" / "results" / "nrf52840dk")
    report.write(runs(), folder / "made-up.html")
    report.write([stored], folder / "stored.html")
    return {path.stem: path.as_uri() for path in folder.iterdir()}


@pytest.fixture
def page(tab, pages):
    tab.open(pages["made-up"])
    return tab


@pytest.fixture
def stored(tab, pages):
    tab.open(pages["stored"])
    return tab


def column(page, heading):
    return page.texts(f"#rows td[data-label='{heading}']")


BAD_LABELS = """(selector) => [...document.querySelectorAll(selector)].flatMap((svg) => {
    const frame = svg.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll("text")].map((text) => {
        // Firefox pads the client rectangle of SVG text, so this takes the glyphs' own box.
        const { x, y, width, height } = text.getBBox();
        const [from, to] = [[x, y], [x + width, y + height]]
            .map((point) => new DOMPoint(...point).matrixTransform(text.getScreenCTM()));
        return [text.textContent, new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y)];
    });
    const apart = (a, b) => Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > -1;
    return boxes.filter(([, a], index) =>
        a.left < frame.left || a.right > frame.right || a.top < frame.top || a.bottom > frame.bottom
        || boxes.slice(index + 1).some(([, b]) => !apart(a, b))).map(([text]) => text);
})"""  # noqa: E501
TOO_WIDE = """() => [...document.querySelectorAll("html, table, td, th, figure")]
    .filter((node) => node.scrollWidth > node.clientWidth + 1 || node.getBoundingClientRect().right > innerWidth)
    .map((node) => node.tagName + node.textContent.slice(0, 40))"""  # noqa: E501
CROWDED = f"#charts?run={'w' * 70}"


BROKEN_NUMBERS = r"""() => {
    const [walker, broken] = [document.createTreeWalker(document.querySelector("main"), 4), []];
    const range = document.createRange();
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (node.parentElement.closest("svg, code, pre, select, #build")) continue;
        for (const match of node.data.matchAll(/(?<![\w.])\d[\d,.]*\d(?![a-z])/g)) {
            range.setStart(node, match.index);
            range.setEnd(node, match.index + match[0].length);
            if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(match[0]);
        }
    }
    return broken;
}"""  # noqa: E501
GCM = "AES-128-GCM (header 13, tag 16, nonce 12)"


def test_the_page_and_the_command_line_have_the_same_charts(page):
    every = [versus.Run(series) for series in merge(runs())]
    ranked = [row for each in records.of(every) for row in each.rows() if "ranked" in row]
    script = """(index, measure) => DATA.kinds.map((k) => chartOf(k, RANKED[index], measure))
        .map((c) => c && [c.caption, c.axis, c.marks.map((m) => [m.label, m.group, m.value])])"""
    seen = set()
    for index, measure in zip(range(0, len(ranked), 197), itertools.cycle(charts.MEASURES)):
        ours = [charts.chart(kind, ranked, ranked[index], measure) for kind in charts.KINDS]
        assert page.call(script, index, measure) == [
            c and [c.caption, c.axis, [[m.label, m.group, pytest.approx(m.value)] for m in c.marks]]
            for c in ours
        ]
        seen |= {chart.kind.name for chart in ours if chart}
    assert seen == {kind.name for kind in charts.KINDS}


def test_charts_keep_unlike_clocks_and_lengths_apart(page):
    page.choose("[name=algorithm]", GCM)
    assert len(page.texts("figure")) == len(charts.KINDS)
    boards = page.text("#chart-runs")
    assert "(-O2), 64 MHz" in boards and "desktop" not in boards
    assert "short-tag" not in page.text("#figures") and "CBC" not in page.text("#figures")
    assert "AES-256-GCM" in page.text("#chart-ciphers")


def test_bars_show_the_rows_figures_and_say_which_way_is_better(page):
    page.choose("[name=algorithm]", "AES-128-CBC")
    rows = [r for r in large(200).rows if r.case.endswith("/cbc/encrypt") and r.size == 4096]
    rows.sort(key=lambda r: r.median)
    assert page.texts("#chart-implementations .name") == [r.id.provider for r in rows]
    assert page.texts("#chart-implementations .value") == [wording.figure(r.per_byte) for r in rows]
    assert "as driver overhead only: driver" in page.text("#chart-note")
    page.choose("[name=measure]", "time")
    assert page.texts("#chart-implementations .value")[0] == wording.figure(rows[0].median / 64)
    assert "Higher" not in page.text("#charts")
    page.choose("[name=measure]", "throughput")
    assert "Lower is better" in page.text("#chart-setup") and "better" not in page.text(
        "#chart-note"
    )
    for text in page.texts("figure"):
        assert ("Higher" in text) == ("MB/s" in text) != ("Lower" in text)


@pytest.mark.parametrize("address", ["#rows?rows.columns=all", CROWDED])
def test_nothing_is_clipped_overprinted_or_too_wide(page, address):
    page.visit(address)
    for width in (390, 1280):
        page.resize(width)
        assert len(page.texts(".plot text")) > 100
        assert page.call(BAD_LABELS, ".plot svg") == []
        assert page.call(TOO_WIDE) == []


@pytest.mark.parametrize("name", ["stored", "made-up"])
def test_no_number_breaks_in_two_at_any_width(tab, pages, name):
    tab.open(pages[name] + "#rows?rows.sort=-median")
    for width in (320, 560, 821, 830, 900, 1100):
        tab.resize(width)
        assert (width, tab.call(BROKEN_NUMBERS), tab.call(TOO_WIDE)) == (width, [], [])


@pytest.mark.parametrize("width", [390, 1280])
def test_a_choice_with_fewer_charts_leaves_the_reader_among_the_charts(stored, width):
    place = "(css) => Math.round(document.querySelector(css).getBoundingClientRect().top)"
    choose = """(value) => Object.assign(form.elements.algorithm, { value })
        .dispatchEvent(new Event("change", { bubbles: true }))"""
    stored.resize(width)
    for chart in ("#chart-implementations", "#chart-flash", "#chart-setup"):
        stored.call(choose, "AES-128-GCM")
        stored.find(chart)
        stored.call(choose, "Ascon-AEAD128")
        stored.settle()
        assert stored.call(place, "figure") < 600 and stored.call(place, "#rows") > 200, chart
    stored.call(choose, "AES-128-GCM")
    stored.call("() => document.querySelector('#chart-flash').scrollIntoView()")
    stored.call(choose, "AES-128-CCM")
    assert abs(stored.call(place, "#chart-flash")) <= 1


def test_saved_charts_have_no_label_clipped_or_overprinted(page, tmp_path):
    page.visit(CROWDED)
    names = page.call("() => [...document.querySelectorAll('figure')].map((one) => one.id)")
    texts = [page.saved(f"#{name} .export")[1] for name in names]
    texts += [path.read_text() for path in figures.write([crowded()], tmp_path, (), (), "cost")]
    assert len(texts) == 8
    both = tmp_path / "charts.html"
    drawings = "".join(text[text.index("<svg") :] for text in texts)
    both.write_text(f"<!doctype html><meta charset=utf-8>{drawings}")
    page.open(both.as_uri())
    assert page.call(BAD_LABELS, "body > svg") == []


def test_a_saved_chart_stands_alone_and_leaves_out_hidden_lines(page):
    page.choose("[name=algorithm]", "AES-128-CBC")
    page.click("#chart-sizes .key", "nettle")
    assert len(page.texts("#chart-sizes .mark")) == 6
    name, svg = page.saved("#chart-sizes .export")
    assert name == "nrf52840dk-nrf52840-os-sizes-aes-128-cbc-encrypt.svg"
    text = " ".join(ElementTree.fromstring(svg).itertext())
    assert "against message size" in text and "modelled cycles" in text and "mbedtls" in text
    assert "nettle" not in svg and "var(--" not in svg


def test_sorting_shows_its_groups_and_the_table_pages_and_exports(page):
    page.click("#rows button", "Next")
    assert page.text("#rows output").startswith("26 to 50 of")
    page.fill("#rows [type=search]", "aes-128 cbc or gcm encrypt 4K mbedtls or driver or short")
    page.click("#rows th button", "Cost/B")
    assert page.texts("#rows .league") == [
        f"In modelled cycles (model version {MODELLED.model_version})",
        "In hardware ns",
        "Driver overhead only, which is not ranked",
    ]
    assert column(page, "Unit") == ["cycles"] * 5 + ["ns"] * 2 + ["cycles"]
    costs = [float(text) for text in column(page, "Cost/B")[:5]]
    assert costs == sorted(costs)

    name, markdown = page.saved("#rows .export", "Markdown")
    assert MarkdownIt().enable("table").render(markdown).count("<tr>") == 1 + 8
    assert "modelled cycles" in markdown and "rows-aes-128-cbc-or-gcm" in name


def test_saved_markdown_gives_the_size_the_needs_and_the_filter(stored):
    stored.visit("#rows?rows=gcm+-decrypt&need.size=256&need.flash=8K&need.licence=permissive")
    limits = "Flash at most 8,192 B, a permissive licence"
    markdown = stored.saved("#rows .export", "Markdown")[1]
    assert "Filter: gcm -decrypt" in markdown and f"messages of 256 B, {limits}" in markdown
    markdown = stored.saved(".choices .export")[1]
    assert "Authenticated encryption encrypt 256 B" in markdown and limits in markdown
    assert "| Flash (B) |" in markdown and "maker's manual" in markdown
    assert "16 B to 1 KiB" in stored.saved("#fits .export", "Markdown")[1]


def test_the_address_holds_the_view(page):
    page.choose("select[name=size]", "64")
    page.click("#chart-sizes .key", "psa")
    page.fill("#rows [type=search]", "gcm & 1K")
    page.fill("#rows [name='need.flash']", "12K")
    page.click("#rows th button", "Flash")
    page.click("nav a", "Fits")
    page.settle()
    parts = "#rows tbody, #rows output, #figures, .picks"
    before = page.texts(parts)
    page.open(page.driver.current_url)
    assert page.texts(parts) == before and len(page.texts("#chart-sizes .mark")) == 6


def letters(item):
    if isinstance(item, LTChar):
        yield item
    for part in item if hasattr(item, "__iter__") else ():
        yield from letters(part)


@pytest.mark.parametrize(("columns", "last"), [("all", "Instructions"), ("", "Notes")])
def test_a_print_is_legible_whole_and_in_dark_ink(tab, pages, columns, last):
    tab.open(
        f"{pages['stored']}#rows?rows=aes-128-gcm+encrypt&rows.columns={columns}&fits=ascon&need.job=aead"
    )
    a4 = PrintOptions()
    a4.page_width, a4.page_height = 21.0, 29.7
    sheets = extract_pages(io.BytesIO(base64.b64decode(tab.driver.print_page(a4))), laparams=None)
    printed = [one for sheet in sheets for one in letters(sheet) if one.get_text().strip()]
    text = "".join(one.get_text() for one in printed)
    assert min(one.size for one in printed) >= 7
    assert max(one.x1 for one in printed) < 595 - 20
    assert last in text and "Flash(B)" in text and "aes-128-gcmencrypt" in text
    assert text.count("/aes-128/gcm/") > 26 and "Markdown" not in text
    assert all(sum(one.graphicstate.ncolor) < 2 for one in printed[:11])


def test_device_text_cannot_become_markup(opened):
    text = "</script><!--<i id=x>\"'><a href='x.html'>y</a>{{7*7}}|"
    image = replace(IMAGE, compiler=text, flags=text, runtime=text)
    rows = (row(), row("a/aes-128/cbc/encrypt", 16, status="error", detail=text))
    runs = [
        results(
            *rows,
            target=replace(HARDWARE, board=text + name, core=text),
            images=(image,),
            notes=(text,),
            build_files={text: text},
        )
        for name in "ab"
    ]
    page = opened(*runs)
    assert page.texts("#x, i, figure a, [href='x.html']") == []
    assert f"error: {text}" in column(page, "Notes") and text in page.text("#answers")
    assert "<i id=x>" in page.text("#chart-runs")
    assert "<a " not in page.saved("#chart-runs .export")[1]
    for button in ("#rows .export", ".choices .export"):
        assert "<i" not in MarkdownIt().render(page.saved(button, "Markdown")[1])


@pytest.mark.parametrize(
    ("only", "charts"), [(row(status="wrong"), 0), (row(CBC.replace("enc", "setkey-enc"), 0), 1)]
)
def test_a_run_with_nothing_to_rank_still_opens(opened, only, charts):
    page = opened(results(only, target=MODELLED))
    assert len(page.texts("figure")) == charts
    assert column(page, "Case") == [only.case]
