"""Puts a run's results together: what was measured, how it was built, and the footprints."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from cipherbench.portable import Hider
from cipherbench.results import Footprint, Results, Shard, Skip


@dataclass(frozen=True)
class Context:
    """What the host knows of a run, and the firmware's records do not say. As in `Results`."""

    chip: str = ""
    command: tuple[str, ...] = ()
    request: Mapping[str, object] = field(default_factory=dict)
    suite: str = ""
    shard: Shard | None = None
    build_arguments: tuple[str, ...] = ()
    build_files: Mapping[str, str] = field(default_factory=dict)
    emulator: str = ""
    skipped: tuple[Skip, ...] = ()
    plan_notes: tuple[str, ...] = ()
    build_notes: tuple[str, ...] = ()
    footprints: tuple[Footprint, ...] = ()
    hide: Hider | None = None
    """Replaces this machine's paths. None for results that are not passed on."""


def assemble(measured: Results, context: Context) -> Results:
    """Return the whole results. A footprint counts only if a row of its case was verified."""
    verified = {row.footprint_key for row in measured.rows if row.status == "ok"}
    results = replace(
        measured,
        target=replace(measured.target, chip=context.chip),
        command=context.command,
        request=dict(context.request),
        suite=context.suite,
        shard=context.shard,
        build_arguments=context.build_arguments,
        build_files=dict(context.build_files),
        emulator=context.emulator,
        skipped=context.skipped + measured.skipped,
        notes=context.plan_notes + measured.notes + context.build_notes,
        footprints=tuple(each for each in context.footprints if each.case in verified),
    )
    return context.hide(results) if context.hide else results
