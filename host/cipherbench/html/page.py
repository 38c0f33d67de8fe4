"""The report: one HTML file that needs nothing else. docs/report.md describes it."""

from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import jinja2
import msgspec

from cipherbench import __version__, cache
from cipherbench.analysis import rankings, wording
from cipherbench.analysis.merge import merge
from cipherbench.html import records, summary
from cipherbench.results import Results

_SIGNATURE = b'<meta name="generator" content="cipherbench'


def _asset(name: str, package: str = "cipherbench.html") -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def render(results: Sequence[Results]) -> str:
    series = merge(results)
    ranked = [(each, rankings.rank(each.results)) for each in series]
    data = msgspec.json.encode([records.records(*each) for each in ranked]).decode()
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset), autoescape=True, undefined=jinja2.StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    templates.globals |= {"wording": wording, "asset": _asset}
    return templates.get_template("page.html").render(
        version=__version__,
        runs=[summary.summarise(*each) for each in ranked],
        data=data.replace("<", "\\u003c"),  # No text can end the script element that holds it.
    )


def write(results: Sequence[Results], path: Path) -> None:
    cache.write_whole(path, render(results).encode())


def is_report(path: Path) -> bool:
    """Whether cipherbench wrote this file, so that replacing it loses nothing."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return _SIGNATURE in stream.read(512)
