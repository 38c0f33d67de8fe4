"""Run the five studies on the desktop and the modelled Cortex-M4, for docs/reference/studies.md.

    scripts/python scripts/studies.py [DIR]

The runs are kept in DIR, if one is given, and a whole run that is already there is used again.
"""

import functools
import itertools
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from cipherbench import cache
from cipherbench.algorithms import CIPHERS
from cipherbench.analysis import significance, store, studies, wording
from cipherbench.analysis.studies import Replication
from cipherbench.cases import Case
from cipherbench.catalogue import boards, packages, runtimes, suites
from cipherbench.catalogue.studies import Finding
from cipherbench.decode import noise
from cipherbench.results import Results
from cipherbench.sizes import written

PAGE = cache.PROJECT / "docs/reference/studies.md"
TARGETS = {
    "desktop": ("-b", runtimes.DESKTOP.name),
    "m4": ("-b", boards.DEFAULT, "--runtime", "bare"),
}
STUDIES = [name for name, suite in suites.SUITES.items() if suite.desktop]
KOMPARA_LIBRARIES = ("cryptopp", "libgcrypt", "nettle", "openssl")
KOMPARA_MEAN_GAINS = (2.5, 14.9)
AES = "aes-128/ecb/encrypt"

Table = Iterator[Sequence[str]]


def name(operation: str) -> str:
    return CIPHERS[Case.parse(f"any/{operation}").cipher].title


def per_byte(run: Replication, provider: str, operation: str, size_index: int = -1) -> float:
    """Return the cost of a byte, or 0 if the provider has no such row."""
    row = run.rows(operation, run.sizes[size_index]).get(provider)
    return (row.per_byte or 0) if row else 0


def findings(here: Replication, m4: Replication) -> Table:
    def cell(run: Replication, finding: Finding, soft: bool) -> str:
        if not (ours := run.judge(finding, soft)):
            return "not measured"
        verdict = f"**{ours.verdict}**" if ours.verdict in ("level", "reversed") else ours.verdict
        return f"{ours.ratio:.2f} {verdict}"

    columns = ["Desktop, software AES" if soft else "Desktop" for soft in here.views]
    yield "Ratio of times", "Published", *columns, "Cortex-M4"
    for finding in here.study.findings:
        published = studies.published(here.study, finding)
        yield (
            finding.what,
            published if isinstance(published, str) else f"{published:.2f}",
            *(cell(here, finding, soft) for soft in here.views),
            cell(m4, finding, False),
        )


def spallotta_rates(here: Replication, m4: Replication) -> Table:
    yield "MB/s with key setup", "Published", "Desktop", "Desktop, software AES", "Cortex-M4"
    for operation, figures in here.study.figures.items():
        rows = here.rows(operation, here.sizes[-1])
        (small,) = m4.rows(operation, m4.sizes[-1]).values()
        soft = rows.get("openssl" + packages.SOFT, rows["openssl"])
        rates = figures["openssl"], here.rate(rows["openssl"]), here.rate(soft), m4.rate(small)
        yield f"{name(operation)}, {small.id.op}", *(wording.figure(rate or 0) for rate in rates)


def kompara_costs(here: Replication, m4: Replication) -> Table:
    def cells(cost: Callable[[str, str], float], hardware: str, software: str) -> list[str]:
        library = software.removesuffix(packages.SOFT)
        costs = [cost(hardware, AES), cost(software, AES), *(cost(library, j) for j in others)]
        write = "{:.2f}".format if cost is published else wording.figure
        return [write(one) if one else "" for one in costs]

    def published(provider: str, operation: str) -> float:
        return figures[operation].get(provider, 0)

    figures = here.study.figures
    _, *others = figures
    yield "Encrypt, for each byte", "Library", "Hardware AES", *map(name, figures)
    costs: dict[str, Callable[[str, str], float]] = {
        "Published, cycles": published,
        f"Desktop, {here.results.target.unit}": functools.partial(per_byte, here),
    }
    for source, cost in costs.items():
        for library in KOMPARA_LIBRARIES:
            yield source, library, *cells(cost, library, library + packages.SOFT)
    for provider, engine in sorted({(row.id.provider, row.engine) for row in m4.results.rows}):
        providers = (provider, "") if engine else ("", provider)
        yield "Cortex-M4, cycles", provider, *cells(functools.partial(per_byte, m4), *providers)


def kompara_gains(here: Replication, m4: Replication) -> Table:
    def gains(run: Replication, slow: str, fast: str) -> list[float]:
        return [per_byte(run, slow, AES, end) / per_byte(run, fast, AES, end) for end in (0, -1)]

    ours = {one: gains(here, one + packages.SOFT, one) for one in KOMPARA_LIBRARIES}
    theirs = here.study.figures[AES]
    yield (
        "Gain from hardware AES",
        "Published, 16 B",
        "Ours, 16 B",
        "Published, 10 MB",
        "Ours, 10 MiB",
    )
    for library, (short, long) in ours.items():
        published = theirs[library + packages.SOFT] / theirs[library]
        yield library, "", f"{short:.1f}", f"{published:.1f}", f"{long:.1f}"
    means = map(statistics.fmean, zip(*ours.values(), strict=True))
    pairs = zip(KOMPARA_MEAN_GAINS, means, strict=True)
    yield "Mean", *(f"{figure:.1f}" for pair in pairs for figure in pair)
    best = next(row for row in m4.rows(AES, m4.sizes[-1]).values() if not row.engine)
    short, long = gains(m4, best.id.provider, "nrf-ecb")
    what = f"Cortex-M4: nrf-ecb over {best.id.provider}, at 16 B and {written(best.size)}"
    yield what, "", f"{short:.1f}", "", f"{long:.1f}"


def kompara_tests(here: Replication, _: Replication) -> Table:
    yield "Desktop, encrypt", "Rows", "Kruskal-Wallis p", "Pairs that differ, after Bonferroni"
    for size in here.sizes:
        rows = here.results.rows
        groups = [row.samples for row in rows if (row.size, row.id.op) == (size, "encrypt")]
        p_values = significance.mann_whitney(list(itertools.combinations(groups, 2)))
        differing = sum(p_value * len(p_values) < 0.05 for p_value in p_values)
        overall = significance.kruskal_wallis([groups])[0]
        yield (
            written(size),
            str(len(groups)),
            f"{overall:.0e}",
            f"{differing} of {len(p_values)}",
        )


def conditions(runs: Mapping[str, Sequence[Results]]) -> Table:
    yield "Column", "Machine", "Clock", "Build", "Libraries"
    for column, results in zip(
        ("Desktop", "Cortex-M4"), zip(*runs.values(), strict=True), strict=True
    ):
        target = results[0].target
        images = [image for one in results for image in one.images]
        libraries = {
            f"{one.name} {one.version}".strip() for image in images for one in image.libraries
        }
        yield (
            column,
            ", ".join(filter(None, (target.core, target.memory, results[0].emulator))),
            f"{wording.clock(target)}: {target.counter}",
            f"{' '.join(images[0].compiler.split()[:2])} {images[0].flags.split()[0]}",
            ", ".join(sorted(libraries)),
        )


def spreads(runs: Mapping[str, Sequence[Results]]) -> Table:
    yield "Desktop run", "Rows", "Samples", "Median spread", "Flagged as noisy"
    for study, (here, _) in runs.items():
        spread = statistics.median(map(noise.spread, here.rows))
        noisy = "yes" if any(note.startswith("Noisy") for note in here.notes) else "no"
        yield (
            f"`{study}`",
            str(len(here.rows)),
            str(len(here.rows[0].samples)),
            f"{spread:.1%}",
            noisy,
        )


def run(study: str, target: str, root: Path) -> Results:
    folder = root / f"{study}-{target}"
    if not ((folder / store.JSON_NAME).exists() and store.load(folder).complete):
        command = ["run", *TARGETS[target], "--suite", study, "-o", str(folder), "--overwrite"]
        command.append("--no-footprint")
        subprocess.run([sys.executable, "-m", "cipherbench", *command], stdout=sys.stderr)
    results = store.load(folder)
    if not results.complete or any(row.status != "ok" for row in results.rows):
        sys.exit(f"{folder} has rows that failed, so the page is left as it was")
    return results


def markdown(table: Table) -> str:
    heading, *rows = table
    return "".join(f"| {' | '.join(row)} |\n" for row in (heading, ["---"] * len(heading), *rows))


def main(root: Path) -> None:
    runs = {study: [run(study, target, root) for target in TARGETS] for study in STUDIES}
    tables = {"conditions": conditions(runs), "spreads": spreads(runs)}
    seen = {study: list(filter(None, map(studies.of, pair))) for study, pair in runs.items()}
    tables |= {study: findings(*pair) for study, pair in seen.items()}
    for make in (spallotta_rates, kompara_costs, kompara_gains, kompara_tests):
        tables[make.__name__] = make(*seen[make.__name__.partition("_")[0]])
    page = re.sub(
        r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*",
        lambda marked: marked[1] + markdown(tables[marked[2]]),
        PAGE.read_text("utf-8"),
    )
    cache.write_whole(PAGE, page.encode())


if __name__ == "__main__":
    if len(sys.argv) > 2 or any(word.startswith("-") for word in sys.argv[1:]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(*sys.argv[1:] or [scratch]))
