"""A profile as the files that KCachegrind and speedscope open."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import msgspec

from cipherbench import __version__, portable
from cipherbench.workflows.debug_info import Place
from cipherbench.workflows.profile.tally import CAUSES, Cost, Frame

_EVENTS = ["Cycles", *(cause.title().replace("_", "") for cause in CAUSES)]


def _figures(causes: Counter[str]) -> str:
    return " ".join(map(str, [causes.total(), *(causes[cause] for cause in CAUSES)]))


def callgrind(title: str, costs: Sequence[Cost], places: Mapping[int, Place], folder: Path) -> str:
    """Return the profile in Valgrind's Callgrind format, version 1, for a file in `folder`."""
    own: dict[Frame, list[Cost]] = defaultdict(list)
    inclusive: dict[Frame, Counter[str]] = defaultdict(Counter)
    for cost in costs:
        own[cost.frame].append(cost)
        for frame in cost.frame.chain:
            inclusive[frame].update(cost.causes)

    @functools.cache
    def file(pc: int) -> str:
        place = places[pc]
        near = place.path and portable.relative(Path(place.path).resolve(), folder.resolve())
        return near or place.file or "???"

    def position(pc: int) -> str:
        return f"{pc:#x} {places[pc].line or 0}"

    def record(frame: Frame) -> Iterator[str]:
        yield from (f"fl={file(frame.entry)}", f"fn={frame.name}")
        for cost in own[frame]:
            yield from (f"fi={file(cost.pc)}", f"{position(cost.pc)} {_figures(cost.causes)}")
        if frame.caller:
            yield from (f"fl={file(frame.caller.entry)}", f"fn={frame.caller.name}")
            yield from (f"fi={file(frame.called_at)}", f"cfi={file(frame.entry)}")
            yield f"cfn={frame.name}"
            yield f"calls={sum(cost.entries for cost in own[frame])} {position(frame.entry)}"
            yield f"{position(frame.called_at)} {_figures(inclusive[frame])}"

    total = sum((cost.causes for cost in costs), Counter[str]())
    head = ["# callgrind format", "version: 1", f"creator: cipherbench {__version__}"]
    head += [f"cmd: {title}", "positions: instr line", f"events: {' '.join(_EVENTS)}"]
    head += [f"summary: {_figures(total)}", ""]
    return "\n".join([*head, *(line for frame in inclusive for line in record(frame)), ""])


def speedscope(title: str, costs: Sequence[Cost], places: Mapping[int, Place]) -> bytes:
    """Return a flame graph of all cycles, and one for each cause that has any."""
    entries = {frame.name: places[frame.entry] for cost in costs for frame in cost.frame.chain}
    numbers = {name: number for number, name in enumerate(entries)}

    def graph(name: str, causes: Sequence[str]) -> dict[str, object]:
        stacks: Counter[tuple[int, ...]] = Counter()
        for cost in costs:
            if cycles := sum(cost.causes[cause] for cause in causes):
                stacks[tuple(numbers[frame.name] for frame in cost.frame.chain)] += cycles
        return {
            "type": "sampled",
            "name": name,
            "unit": "none",
            "startValue": 0,
            "endValue": stacks.total(),
            "samples": list(stacks),
            "weights": list(stacks.values()),
        }

    graphs = [graph(f"{title}: cycles", CAUSES)]
    graphs += [graph(cause.replace("_", " "), [cause]) for cause in CAUSES]
    frames = [
        {"name": name} | ({"file": place.file, "line": place.line} if place.line else {})
        for name, place in entries.items()
    ]
    return msgspec.json.encode(
        {
            "$schema": "https://www.speedscope.app/file-format-schema.json",
            "exporter": f"cipherbench {__version__}",
            "name": title,
            "shared": {"frames": frames},
            "profiles": [each for each in graphs if each["samples"]],
        }
    )
