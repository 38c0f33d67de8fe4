"""The report in Chromium."""

import contextlib
import shutil
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from cipherbench import system
from cipherbench.analysis import wording
from cipherbench.html import page as report
from synthetic import CBC, DESKTOP, HARDWARE, IMAGE, MODELLED, large, results, row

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
            page.set_default_timeout(180_000)  # For a busy machine.
            page.goto(path.as_uri())
            yield page
            page.close()
            assert trouble == [path.as_uri()]

        yield open_report


@pytest.fixture(scope="module")
def page(opened):
    board = large(5000)
    board = replace(board, rows=(*board.rows, DRIVER, SHORT_TAG))
    faster = replace(large(200), images=(replace(IMAGE, flags="-O2"),))
    with opened(board, faster, large(200, DESKTOP, noise=0.1)) as page:
        yield page


def chart(page, title):
    return page.locator("figure", has=page.locator("figcaption b", has_text=title))


def saved(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_text(encoding="utf-8")


def column(page, heading):
    headings = page.locator("#rows th").all_text_contents()
    return page.locator(f"#rows td:nth-child({headings.index(heading) + 1})").all_text_contents()


def test_every_chart_is_drawn_and_unlike_clocks_get_their_own(page):
    page.select_option("[name=job]", "aes-128/gcm (header 13, tag 16, nonce 12)")
    for title in (
        "Cost per byte", "Cost against message size", "against flash", "against RAM",
        "Encrypt beside decrypt", "Key sizes", "Key setup", "best of each",
    ):  # fmt: skip
        assert chart(page, title).locator(".point").count() >= 7
    modelled, desktop = chart(page, "Boards side by side").all()
    assert "(-O2)" in modelled.text_content() and "desktop" not in modelled.text_content()
    assert "nrf52840" not in desktop.text_content()
    assert desktop.locator(".errorbar path").count() == 7
    assert "short-tag" not in page.text_content("#figures")
    assert "/cbc" not in page.text_content("#figures")


def test_bars_show_the_rows_figures_and_leave_out_driver_overhead(page):
    page.select_option("[name=job]", "aes-128/cbc")
    rows = [r for r in large(200).rows if r.case.endswith("/cbc/encrypt") and r.size == 4096]
    rows.sort(key=lambda r: r.median)
    bars = chart(page, "Cost per byte")
    assert bars.locator(".ytick").all_text_contents() == [r.id.provider for r in rows]
    labels = [label.strip() for label in bars.locator(".textpoint").all_text_contents()]
    assert labels == [wording.figure(r.per_byte) for r in rows]
    assert "driver is left out" in page.text_content("#chart-note")


def test_a_chart_exports_as_svg_that_names_its_clock(page):
    page.emulate_media(color_scheme="dark")
    svg = saved(page, chart(page, "Cost against message size").get_by_role("button"))
    text = " ".join(ElementTree.fromstring(svg).itertext())
    assert "Cost against message size" in text and "modelled cycles" in text and "nettle" in text
    assert "var(--" not in svg


def test_the_table_filters_sorts_pages_and_exports(page):
    assert page.text_content("#rows output") == "1 to 25 of 5,402"
    page.click("#rows button:text('Next')")
    assert page.text_content("#rows output") == "26 to 50 of 5,402"
    page.fill("#rows input", "aes-128/cbc/encrypt 4 KiB -o2 -psa")
    assert set(column(page, "Size")) == {"4 KiB"}
    page.fill("#rows input", "aes-128/cbc/encrypt 4 KiB -psa")
    page.click("#rows th button:text('Per byte')")
    assert column(page, "Unit") == ["ns"] * 6 + ["cycles"] * 13
    costs = [float(text) for text in column(page, "Per byte")[6:-1]]
    assert costs == sorted(costs) and column(page, "Case")[-1] == DRIVER.case

    markdown = saved(page, page.locator("#rows .export"))
    assert MarkdownIt().enable("table").render(markdown).count("<tr>") == 1 + 19
    assert "modelled cycles" in markdown
    assert "| Cipher and mode |" in saved(page, page.locator(".answer .export").first)
    page.fill("#rows input", "")


def test_it_fits_a_phone_and_a_sheet_of_paper(page):
    overflowing = """(selector) => [...document.querySelectorAll(selector)]
        .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.className)"""
    page.set_viewport_size({"width": 360, "height": 740})
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    assert page.evaluate(overflowing, "html, .plot") == []

    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less the margins.
    page.emulate_media(media="print", color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(overflowing, "html, .plot, .scroll") == []
    assert page.locator(".answer tbody tr:not(:visible)").count() == 0
    assert page.evaluate("getComputedStyle(document.body).color") == "rgb(26, 34, 48)"
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")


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
        assert text in column(page, "Notes") and text in page.text_content("#answers")
        boards = chart(page, "Boards side by side")
        assert text in boards.text_content()
        assert "<a " not in saved(page, boards.get_by_role("button"))
        assert "<i" not in MarkdownIt().render(saved(page, page.locator("#rows .export")))


@pytest.mark.parametrize(
    ("only", "charts"), [(row(status="wrong"), 0), (row(CBC.replace("enc", "setkey-enc"), 0), 1)]
)
def test_a_run_with_nothing_to_rank_still_opens(opened, only, charts):
    with opened(results(only, target=MODELLED)) as page:
        assert page.locator("figure").count() == charts
        assert column(page, "Case") == [only.case]
