"""Joins the shards of a suite into one series, and keeps unlike runs apart."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from cipherbench.results import Results, Row, RowKey

MAX_LABEL_CHARACTERS = 40


@dataclass(frozen=True)
class Series:
    """Rows that were measured alike."""

    label: str
    results: Results
    shards: int


def build_facts(results: Results) -> dict[str, str]:
    """Return, by name, all that can move a figure on one board and clock."""
    target = results.target
    facts: dict[str, set[str]] = defaultdict(set)
    facts["Counter"].add(f"{target.counter} at {target.counter_hz:,} Hz")
    facts["Memory"].add(target.memory)
    facts["Emulator"].add(results.emulator)
    for image in results.images:
        facts["Runtime"].add(f"{image.runtime} {image.runtime_version}".strip())
        facts["Compiler"].add(image.compiler)
        facts["Flags"].add(image.flags)
        facts["C library"].add(image.libc)
        facts["Longest piece"].add(f"{image.piece_bytes:,} B")
        for library in image.libraries:
            facts[f"{library.name} version"].add(library.version)
            facts[f"{library.name} settings"].add(library.settings)
            facts[f"{library.name} source hash"].add(library.hash)
    facts["Build arguments"].add(" ".join(results.build_arguments))
    for name, text in results.build_files.items():
        facts[f"Hash of {name}"].add(hashlib.sha256(text.encode()).hexdigest()[:12])
    return {name: "; ".join(sorted(values - {""})) for name, values in facts.items()}


def _agree(first: Row, second: Row) -> bool:
    """Whether one row can stand for both, so that no measurement is dropped or pooled."""
    same = (first.status, first.samples) == (second.status, second.samples)
    return same or "lost" in (first.status, second.status)


def _are_shards(first: Results, second: Results) -> bool:
    facts, rows = build_facts(first), {row.key: row for row in first.rows}
    footprints = {footprint.case: footprint for footprint in first.footprints}
    return (
        replace(first.target, chip="") == replace(second.target, chip="")
        # A shard holds only the libraries that its cases need.
        and all(facts.get(name, value) == value for name, value in build_facts(second).items())
        and all(_agree(rows.get(row.key, row), row) for row in second.rows)
        and all(footprints.get(each.case, each) == each for each in second.footprints)
    )


def _joined(first: Results, second: Results) -> Results:
    rows: dict[RowKey, Row] = {}
    for row in first.rows + second.rows:
        if row.key not in rows or rows[row.key].status == "lost":
            rows[row.key] = row
    return replace(
        first,
        created=max(first.created, second.created),
        complete=first.complete and second.complete,
        command=first.command if first.command == second.command else (),
        rows=tuple(rows.values()),
        images=tuple({image.hash: image for image in first.images + second.images}.values()),
        **{
            name: tuple(dict.fromkeys(getattr(first, name) + getattr(second, name)))
            for name in ("notes", "skipped", "footprints")
        },
    )


def _distinction(run: Results, rivals: Sequence[Results]) -> Iterable[str]:
    """Yield the words that tell a run from the others on its board."""
    if any(rival.target.clock != run.target.clock for rival in rivals):
        yield run.target.clock
    alike = [build_facts(rival) for rival in rivals if rival.target.clock == run.target.clock]
    words: list[str] = []
    for name, value in build_facts(run).items():
        others = [facts[name].split() for facts in alike if facts.get(name, value) != value]
        own = [word for word in value.split() if any(word not in other for other in others)]
        if own and name.endswith((" version", " source hash")):
            own = [name.split()[0], *(word[:12] for word in own)]
        if own and len(" ".join(words + own)) <= MAX_LABEL_CHARACTERS:
            words += own
            if name == "Runtime" or name.endswith(" version"):
                break  # What else differs mostly follows from this.
    yield from words


def merge(runs: Sequence[Results]) -> list[Series]:
    """Return one series for each set of like runs, with labels that differ."""
    merged: list[Results] = []
    shards: list[int] = []
    for index, run in enumerate(runs):
        if run in runs[:index]:
            continue
        home = next((i for i, other in enumerate(merged) if _are_shards(other, run)), None)
        if home is None:
            merged.append(run)
            shards.append(1)
        else:
            merged[home] = _joined(merged[home], run)
            shards[home] += 1
    labels = []
    for run in merged:
        rivals = [other for other in merged if other.target.board == run.target.board]
        words = " ".join(_distinction(run, rivals))
        labels.append(f"{run.target.board} ({words})" if words else run.target.board)
    uses = Counter(labels)
    return [
        Series(f"{label}, run {index}" if uses[label] > 1 else label, run, count)
        for index, (label, run, count) in enumerate(zip(labels, merged, shards, strict=True), 1)
    ]
