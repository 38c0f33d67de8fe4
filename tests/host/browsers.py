"""The system's Chromium and Firefox, driven by WebDriver. Neither is left to reach a network."""

import asyncio
import contextlib
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from cipherbench import cache, system
from cipherbench.html import page as report

NAMES = ("chromium", "firefox")
GECKODRIVER = "0.37.1"
_PATIENCE_S = 600  # For a busy machine.
_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-dark-mode",
)
_FIREFOX_SETTINGS = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "layout.css.prefers-color-scheme.content-override": 0,  # Dark.
}
_WATCH = """() => {
    window.trouble = [];
    addEventListener("error", (event) => trouble.push(String(event.message)), true);
    addEventListener("unhandledrejection", (event) => trouble.push(String(event.reason)));
    addEventListener("securitypolicyviolation", (event) => trouble.push(event.blockedURI));
}"""


def _firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


NEEDS = (
    system.program("chromium", "chromium", "--cask chromium", "Hibbiki.Chromium"),
    system.program(
        "chromedriver", "chromium-driver", "--cask chromedriver", "Chromium.ChromeDriver"
    ),
    system.Need(
        "firefox",
        _firefox,
        "firefox-esr",
        "brew install --cask firefox",
        "winget install Mozilla.Firefox",
    ),
)


def _install_geckodriver(folder):
    """Debian does not package it."""
    import rattler

    async def install():
        gateway = rattler.Gateway(cache_dir=folder / "downloads")
        packages = await rattler.solve(
            ["conda-forge"],
            [f"geckodriver =={GECKODRIVER}"],
            gateway=gateway,
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(
            packages, folder / "prefix", cache_dir=folder / "downloads", show_progress=False
        )

    system.may_install("geckodriver")
    asyncio.run(install())
    shutil.rmtree(folder / "downloads")


def geckodriver():
    folder = cache.once(f"geckodriver/{GECKODRIVER}", _install_geckodriver)
    return str(folder / "prefix" / "bin" / "geckodriver")


def _setup(name, downloads):
    """Return the driver and the options. Selenium is given each path, so it fetches nothing."""
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location, options.enable_bidi = _firefox(), True
        options.add_argument("-headless")
        for setting in (*_FIREFOX_SETTINGS.items(), ("browser.download.dir", str(downloads))):
            options.set_preference(*setting)
        return webdriver.FirefoxService(geckodriver()), options
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = shutil.which("chromium"), True
    # Its sandbox cannot start as root, in a chroot or in most containers. The pages are our own.
    for flag in (*_CHROMIUM_FLAGS, "--no-sandbox"):
        options.add_argument(flag)
    options.add_experimental_option(
        "prefs",
        {
            "download.default_directory": str(downloads),
            "profile.default_content_setting_values.automatic_downloads": 1,
        },
    )
    return webdriver.ChromeService(shutil.which("chromedriver")), options


@contextlib.contextmanager
def start(name, downloads):
    """Start a browser with a dark theme."""
    system.ensure(*NEEDS)
    service, options = _setup(name, downloads)
    service.start()
    with contextlib.ExitStack() as stack:
        stack.callback(service.stop)
        client = ClientConfig(
            service.service_url, timeout=_PATIENCE_S, websocket_timeout=_PATIENCE_S
        )
        yield stack.enter_context(
            webdriver.Remote(service.service_url, options=options, client_config=client)
        )


class Page:
    """What the tests do to a report. Each element is named by a CSS selector."""

    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads
        driver.set_script_timeout(_PATIENCE_S)
        driver.script.pin(_WATCH)

    def open(self, address):
        self.driver.get("about:blank")
        self.resize(1280)
        self.driver.get(address)

    def call(self, function, *arguments):
        """It runs as a script of the page, since Firefox hides a page's constants from others."""
        script = """const [source, values] = arguments;
            const script = document.createElement("script");
            script.textContent = `window.called = ${source}`;
            document.head.appendChild(script).remove();
            return window.called(...values);"""
        return self.driver.execute_script(script, function, arguments)

    def trouble(self):
        """Return every script error, refused load and request so far."""
        return self.call(
            "() => [...trouble, ...performance.getEntriesByType('resource').map((r) => r.name)]"
        )

    def settle(self):
        self.call("() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def resize(self, width, height=800):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )
        self.settle()

    def visit(self, fragment):
        self.call("(to) => { history.replaceState(null, '', to); view.follow(); }", fragment)

    def texts(self, selector):
        return self.call(
            "(css) => [...document.querySelectorAll(css)].map((node) => node.textContent)", selector
        )

    def text(self, selector):
        return " ".join(" ".join(self.texts(selector)).split())

    def find(self, selector, text=""):
        """Return the first that has this text, in the middle of the window."""
        return self.call(
            """(css, text) => {
                const node = [...document.querySelectorAll(css)]
                    .find((one) => one.textContent.includes(text));
                node.scrollIntoView({ block: "center" });
                return node;
            }""",
            selector,
            text,
        )

    def click(self, selector, text=""):
        """By the pointer, since Firefox's element click refuses a part of an SVG."""
        webdriver.ActionChains(self.driver, duration=0).click(self.find(selector, text)).perform()

    def fill(self, selector, text):
        self.call(
            """(css, value) => Object.assign(document.querySelector(css), { value })
                .dispatchEvent(new Event("input", { bubbles: true }))""",
            selector,
            text,
        )

    def choose(self, selector, value):
        Select(self.driver.find_element(By.CSS_SELECTOR, selector)).select_by_value(value)

    def saved(self, selector, text=""):
        """Press a button, and return the name and the text of the file that it saves."""

        def finished(_):
            files = list(self._downloads.iterdir())
            whole = len(files) == 1 and files[0].suffix in (".md", ".svg")
            return whole and files[0].stat().st_size and files[0]

        self.click(selector, text)
        path = WebDriverWait(self.driver, _PATIENCE_S, 0.05).until(finished)
        content = path.read_text(encoding="utf-8")
        path.unlink()
        return path.name, content


@pytest.fixture(scope="module", params=NAMES)
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with start(request.param, downloads) as driver:
        yield Page(driver, downloads)


@pytest.fixture
def tab(browser):
    """Any script error, refused load or request fails the test."""
    yield browser
    assert browser.trouble() == []


@pytest.fixture
def opened(tab, tmp_path):
    def open_report(*runs):
        report.write(runs, tmp_path / "report.html")
        tab.open((tmp_path / "report.html").as_uri())
        return tab

    return open_report
