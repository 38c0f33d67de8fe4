"""Run the five studies on the desktop and the modelled Cortex-M4, and rewrite docs/studies.md.

    scripts/python scripts/studies.py [DIR]

The runs are kept in DIR, if one is given, and a whole run that is already there is used again.
"""

import itertools
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cipherbench import cache
from cipherbench.analysis import significance, store, wording
from cipherbench.catalogue import boards, packages, suites
from cipherbench.decode import noise
from cipherbench.results import Results, Row

PAGE = cache.PROJECT / "docs" / "studies.md"
TARGETS = {"desktop": ("-b", boards.DESKTOP), "m4": ("-b", boards.DEFAULT, "--runtime", "bare")}
STUDIES = [name for name, suite in suites.SUITES.items() if suite.desktop]
CLOSE = 1.25
"""A ratio holds if ours is within this factor of it."""
LEVEL = 1.05
"""Two times within this factor of each other are level."""

Table = Iterator[Sequence[str]]

SPALLOTTA_MB_S = {
    "aes-128": (225.42, 253.07), "camellia-128": (109.74, 121.43), "sm4-128": (79.96, 96.31),
}  # fmt: skip
MIOC_S = {
    "aes-128": 0.124, "camellia-128": 0.445, "seed-128": 0.950, "aes-256": 0.266,
    "camellia-256": 0.726,
}  # fmt: skip
KOMPARA_CIPHERS = ("aes-128", "camellia-128", "des-56", "3des-168", "serpent-128", "twofish-128")
KOMPARA_CYCLES_A_BYTE = {
    "cryptopp": (0.73, 11.36, 22.18, 41.87, 115.28, 36.30, 18.27),
    "libgcrypt": (1.53, 9.69, 19.89, 40.19, 91.32, 36.21, 16.73),
    "nettle": (1.29, 11.55, 19.61, 40.34, 121.46, 14.21, 19.82),
    "openssl": (0.68, 9.27, 18.69, 45.21, 124.72, None, None),
}
"""AES-NI first, and then KOMPARA_CIPHERS in software."""
KOMPARA_MEAN_GAINS = (2.5, 14.9)


@dataclass(frozen=True)
class View:
    """One run, as a column of the tables sees it."""

    results: Results
    soft: bool = False
    """AES is taken from the -soft providers."""

    @property
    def sizes(self) -> list[int]:
        return sorted({row.size for row in self.results.rows} - {0})

    def rows(self, job: str, size: int) -> list[Row]:
        """Return the software rows of a job such as `aes-128/cbc/encrypt`."""
        soft = self.soft and job.startswith("aes")
        return [
            row
            for row in self.results.rows
            if (row.case.partition("/")[2], row.size, row.engine) == (job, size, False)
            and row.id.provider.endswith(packages.SOFT) == soft
        ]

    def cost(self, job: str, size_index: int = -1) -> float:
        """Return the least cost of one message, as a mean over the suite's libraries."""
        job += "/encrypt" * (job.count("/") == 1)
        return statistics.fmean(min(row.samples) for row in self.rows(job, self.sizes[size_index]))

    def of(self, case: str, size: int) -> Row | None:
        return next((r for r in self.results.rows if (r.case, r.size) == (case, size)), None)


@dataclass(frozen=True)
class Finding:
    what: str
    published: float | str
    """A ratio of times, or only its side: "over 1" or "under 1"."""
    ratio: Callable[[View], float]

    def verdict(self, ours: float) -> str:
        level = 1 / LEVEL <= ours <= LEVEL
        if isinstance(self.published, str):
            if level:
                return "**level**"
            return "holds" if (ours > 1) == self.published.startswith("over") else "**reversed**"
        if 1 / CLOSE <= ours / self.published <= CLOSE:
            return "holds"
        if (ours > 1) != (self.published > 1) and not 1 / CLOSE <= self.published <= CLOSE:
            return "**level**" if level else "**reversed**"
        return "higher" if ours > self.published else "lower"


def against(what: str, published: float | str, job: str, other: str, size: int = -1) -> Finding:
    return Finding(what, published, lambda view: view.cost(job, size) / view.cost(other, size))


def name(cipher: str, with_bits: bool = False) -> str:
    word, _, bits = cipher.partition("-")
    word = (
        word.capitalize()
        if word in ("camellia", "serpent", "twofish", "blowfish")
        else word.upper()
    )
    return f"{word}-{bits}" if with_bits or bits == "256" else word


def judged(findings: Sequence[Finding], here: Results, m4: Results) -> Table:
    views = {"Desktop": View(here)}
    if any(row.id.provider.endswith(packages.SOFT) for row in here.rows):
        views["Desktop, software AES"] = View(here, soft=True)
    views["Cortex-M4"] = View(m4)
    yield "Ratio of times", "Published", *views
    for finding in findings:
        published = finding.published
        ratios = (finding.ratio(view) for view in views.values())
        yield (
            finding.what,
            published if isinstance(published, str) else f"{published:.2f}",
            *(f"{ratio:.2f} {finding.verdict(ratio)}" for ratio in ratios),
        )


def spallotta_rates(here: Results, m4: Results) -> Table:
    def rate(view: View, cipher: str, op: str) -> str:
        """From the means of the longest message and of its key setup, as the study has it."""
        (message,) = view.rows(f"{cipher}/cbc/{op}", view.sizes[-1])
        (key,) = view.rows(f"{cipher}/cbc/setkey-{op}", 0)
        ticks = sum(statistics.fmean(row.samples) for row in (message, key))
        return wording.figure(message.size * view.results.target.counter_hz / ticks / 1e6)

    views = View(here), View(here, soft=True), View(m4)
    yield "MB/s with key setup", "Published", "Desktop", "Desktop, software AES", "Cortex-M4"
    for cipher, rates in SPALLOTTA_MB_S.items():
        for op, published in zip(("encrypt", "decrypt"), rates, strict=True):
            ours = (rate(view, cipher, op) for view in views)
            yield f"{name(cipher)}, {op}", wording.figure(published), *ours


def spallotta(here: Results, m4: Results) -> Table:
    rates = SPALLOTTA_MB_S
    findings = [
        against(f"{name(a)} / {name(b)}", rates[b][0] / rates[a][0], f"{a}/cbc", f"{b}/cbc")
        for b, a in itertools.combinations(rates, 2)
    ] + [
        against(f"{name(c)}: encrypt / decrypt", dec / enc, f"{c}/cbc", f"{c}/cbc/decrypt")
        for c, (enc, dec) in rates.items()
    ]
    return judged(findings, here, m4)


def mioc(here: Results, m4: Results) -> Table:
    pairs = (
        ("camellia-128", "aes-128"), ("seed-128", "aes-128"), ("seed-128", "camellia-128"),
        ("aes-256", "aes-128"), ("camellia-256", "camellia-128"),
    )  # fmt: skip
    findings = [
        against(f"{name(a, True)} / {name(b, True)}", MIOC_S[a] / MIOC_S[b], f"{a}/cbc", f"{b}/cbc")
        for a, b in pairs
    ]
    small = "Camellia / AES at the smallest size"
    findings.append(against(small, "under 1", "camellia-128/cbc", "aes-128/cbc", 0))
    return judged(findings, here, m4)


def canny(here: Results, m4: Results) -> Table:
    def short_keys(view: View) -> float:
        jobs = {row.case.partition("/")[2] for row in view.results.rows if row.id.key_bits == 128}
        return statistics.fmean(view.cost(j) / view.cost(j.replace("-128", "-256")) for j in jobs)

    findings = [
        against("3DES / ARIA, in CBC", 4993 / 121, "3des-168/cbc", "aria-128/cbc"),
        against("3DES: CBC / ECB", 4993 / 5058, "3des-168/cbc", "3des-168/ecb"),
        Finding("128-bit / 256-bit keys, on average", 1 - 0.209, short_keys),
        against("AES-CBC: encrypt / decrypt", "over 1", "aes-128/cbc", "aes-128/cbc/decrypt"),
    ]
    return judged(findings, here, m4)


def classic(here: Results, m4: Results) -> Table:
    findings = [
        against("AES-256 / Blowfish", "over 1", "aes-256/ecb", "blowfish-448/ecb"),
        against("DES / Blowfish", "over 1", "des-56/ecb", "blowfish-448/ecb"),
        against("3DES / DES", 3, "3des-168/ecb", "des-56/ecb"),
        *(
            against(f"{name(cipher)}: CBC / ECB", 1, f"{cipher}/cbc", f"{cipher}/ecb")
            for cipher in ("des-56", "3des-168", "blowfish-448", "aes-256")
        ),
    ]
    return judged(findings, here, m4)


def kompara(here: Results, m4: Results) -> Table:
    columns = list(zip(*KOMPARA_CYCLES_A_BYTE.values(), strict=True))[1:]
    aes, *others = (statistics.fmean(filter(None, column)) for column in columns)
    findings = [
        against(f"{name(cipher)} / software AES", cycles / aes, f"{cipher}/ecb", "aes-128/ecb")
        for cipher, cycles in zip(KOMPARA_CIPHERS[1:], others, strict=True)
    ]
    return ((what, published, *rest) for what, published, _, *rest in judged(findings, here, m4))


def kompara_costs(here: Results, m4: Results) -> Table:
    def cell(view: View, provider: str, cipher: str) -> str:
        row = view.of(f"{provider}/{cipher}/ecb/encrypt", view.sizes[-1])
        return wording.figure(min(row.samples) / row.size) if row else ""

    yield "Encrypt, for each byte", "Library", "Hardware AES", *map(name, KOMPARA_CIPHERS)
    for library, figures in KOMPARA_CYCLES_A_BYTE.items():
        yield "Published, cycles", library, *(f"{one:.2f}" if one else "" for one in figures)
    for library in KOMPARA_CYCLES_A_BYTE:
        providers = (library, library + packages.SOFT, *[library] * (len(KOMPARA_CIPHERS) - 1))
        pairs = zip(providers, ("aes-128", *KOMPARA_CIPHERS), strict=True)
        yield f"Desktop, {here.target.unit}", library, *(cell(View(here), *pair) for pair in pairs)
    for provider, engine in sorted({(row.id.provider, row.engine) for row in m4.rows}):
        cells = [cell(View(m4), provider, cipher) for cipher in KOMPARA_CIPHERS]
        cells.insert(engine, "")
        yield "Cortex-M4, cycles", provider, *cells


def kompara_gains(here: Results, m4: Results) -> Table:
    def gain(view: View, slow: str, fast: str, size: int) -> float:
        rows = (view.of(f"{provider}/aes-128/ecb/encrypt", size) for provider in (slow, fast))
        soft, hard = (min(row.samples) for row in rows if row)
        return soft / hard

    view = View(here)
    gains = {
        library: [gain(view, library + packages.SOFT, library, view.sizes[i]) for i in (0, -1)]
        for library in KOMPARA_CYCLES_A_BYTE
    }
    yield (
        "Gain from hardware AES",
        "Published, 16 B",
        "Ours, 16 B",
        "Published, 10 MB",
        "Ours, 10 MiB",
    )
    for library, (short, long) in gains.items():
        hard, soft = (figure or 0 for figure in KOMPARA_CYCLES_A_BYTE[library][:2])
        yield library, "", f"{short:.1f}", f"{soft / hard:.1f}", f"{long:.1f}"
    means = map(statistics.fmean, zip(*gains.values(), strict=True))
    pairs = zip(KOMPARA_MEAN_GAINS, means, strict=True)
    yield "Mean", *(f"{figure:.1f}" for pair in pairs for figure in pair)
    view = View(m4)
    best = min(view.rows("aes-128/ecb/encrypt", view.sizes[-1]), key=lambda row: row.median or 0)
    short, long = (gain(view, best.id.provider, "nrf-ecb", view.sizes[i]) for i in (0, -1))
    what = f"Cortex-M4: nrf-ecb over {best.id.provider}, at 16 B and {wording.size(best.size)}"
    yield what, "", f"{short:.1f}", "", f"{long:.1f}"


def kompara_tests(here: Results, _: Results) -> Table:
    yield "Desktop, encrypt", "Rows", "Kruskal-Wallis p", "Pairs that differ, after Bonferroni"
    for size in View(here).sizes:
        groups = [row.samples for row in here.rows if (row.size, row.id.op) == (size, "encrypt")]
        p_values = significance.mann_whitney(list(itertools.combinations(groups, 2)))
        differing = sum(p_value * len(p_values) < 0.05 for p_value in p_values)
        overall = significance.kruskal_wallis([groups])[0]
        yield (
            wording.size(size),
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
            f"{target.core}, {target.memory}"
            + f", in {results[0].emulator}" * bool(results[0].emulator),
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
    for make in (
        spallotta_rates, spallotta, mioc, canny, kompara_costs, kompara, kompara_gains,
        kompara_tests, classic,
    ):  # fmt: skip
        tables[make.__name__] = make(*runs[make.__name__.partition("_")[0]])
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
