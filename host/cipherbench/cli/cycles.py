"""cipherbench cycles: the modelled time of one function in any ELF file."""

import json
from pathlib import Path

import click

from cipherbench.catalogue import accuracy
from cipherbench.console import printable, say
from cipherbench.errors import Unusable


def _address(text: str) -> int:
    try:
        return int(text, 0)
    except ValueError:
        raise ValueError(f"{text!r} is not an address such as 0x20010000") from None


@click.command("cycles")
@click.argument("file", metavar="FILE.elf", type=click.Path(True, dir_okay=False, path_type=Path))
@click.option("--call", "symbol", metavar="SYMBOL", required=True, help="The function to time.")
@click.option(
    "--core",
    metavar="CORE",
    required=True,
    help="cortex-m0, cortex-m0plus, cortex-m3 or cortex-m4.",
)
@click.option(
    "--memory",
    metavar="PROFILE",
    default="ideal",
    help="A chip's flash and RAM at full speed: nrf52840, stm32f0, stm32f1, stm32f4, stm32g0 or "
    "stm32l1. Append :N for N wait states (stm32f4:3), :noprefetch or :nocache. Read-only "
    "sections below 0x20000000 are flash, and all else is RAM.  [default: no wait states]",
)
@click.option("--cold", is_flag=True, help="Start with empty caches, not those of a first call.")
@click.option("--stack", metavar="ADDRESS", type=_address, help="The initial stack pointer.")
@click.option(
    "--max-instructions",
    metavar="N",
    type=click.IntRange(1, 10**15),
    help="Give up on the function after so many.  [default: 400 million]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
def command(
    file: Path,
    symbol: str,
    core: str,
    memory: str,
    cold: bool,
    stack: int | None,
    max_instructions: int | None,
    as_json: bool,
) -> None:
    """Model the cycles of one function in any ELF file.

    The function takes no arguments. It is counted from its first instruction through its return.
    """
    from cipherbench.workflows.cycles import program
    from cipherbench.workflows.cycles import timing as cycles

    memory = cycles.profile(memory)
    call = cycles.Call(symbol, memory, cold)
    limit = max_instructions or cycles.MAX_INSTRUCTIONS
    (timing,) = cycles.measure([cycles.Job(program.read(file), core, [call], stack, limit)])
    if isinstance(timing, Unusable):
        raise timing
    if timing.assumed_operands:
        say(f"note: {timing.assumed_operands} divisions or multiplications were timed at worst")
    if as_json:
        document = {
            "symbol": symbol,
            "core": core,
            "memory": memory,
            "cold": cold,
            "clock": "modelled",
            "model_version": accuracy.MODEL_VERSION,
            **vars(timing),
        }
        click.echo(json.dumps(document, indent=2))
    else:
        counts = f"{timing.cycles:,} modelled cycles, {timing.instructions:,} instructions"
        click.echo(printable(f"{symbol}: {counts} ({core}, {memory} memory)"))
        say(accuracy.statement(memory.split(":")[0]))
