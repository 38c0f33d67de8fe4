"""Writes the timing model's copy of catalogue/cores and memories. A test keeps it current."""

import json
from collections.abc import Iterator, Mapping

import msgspec

from cipherbench import cache
from cipherbench.catalogue import models

FILE = cache.PROJECT / "renode" / "models" / "timing" / "Catalogue.cs"
HEAD = """\
// Written by scripts/generate from catalogue/cores and catalogue/memories. Do not edit.
namespace Antmicro.Renode.Peripherals.Cipherbench
{
    using System.Collections.Generic;

    public static class Catalogue
    {"""


def literal(value: object) -> str:
    if isinstance(value, int) and value > 255:
        return f"0x{value:X}"
    return json.dumps(value)


def fields(entry: models.Core | models.Memory) -> Iterator[str]:
    if isinstance(entry, models.Core):
        yield f"Set = InstructionSet.{entry.instruction_set}"
        yield f"Stages = {entry.stages}"
        yield f"EmulatedAs = {literal(entry.emulated_as)}"
        yield f"NewPipeline = (memory, core) => new {entry.pipeline}Pipeline(memory, core)"
        return
    yield f"NewController = chip => new {entry.controller}(chip)"
    for key, value in msgspec.structs.asdict(entry).items():
        if value and key != "controller":
            yield f"{key.title().replace('_', '')} = {literal(value)}"


def table(name: str, kind: str, named: Mapping[str, models.Core | models.Memory]) -> Iterator[str]:
    yield f"        public static readonly Dictionary<string, {kind}> {name} = new()\n        {{"
    for key, entry in named.items():
        yield f"            [{literal(key)}] = new {kind}\n            {{"
        yield from (f"                {field}," for field in fields(entry))
        yield "            },"
    yield "        };"


def text() -> str:
    cores = {each: core for name, core in models.cores().items() for each in (name, *core.aliases)}
    tables = [*table("Cores", "Core", cores), "", *table("Memories", "Chip", models.memories())]
    return "\n".join([HEAD, *tables, "    }", "}", ""])


if __name__ == "__main__":
    FILE.write_text(text(), "utf-8")
