"""The `cycles` workflow: one function of one ELF file."""

from dataclasses import dataclass
from pathlib import Path

from cipherbench.catalogue import accuracy, models
from cipherbench.errors import Unusable
from cipherbench.workflows.cycles import program, timing


@dataclass(frozen=True)
class FunctionCycles:
    symbol: str
    core: str
    memory: str
    """The profile, with its wait states spelt out."""
    cold: bool
    cycles: int
    instructions: int

    @property
    def accuracy(self) -> accuracy.Accuracy:
        return accuracy.of_setting(self.core, self.memory)


def cycles(
    file: Path | str,
    symbol: str,
    core: str,
    *,
    memory: str | None = None,
    cold: bool = False,
    stack: int | None = None,
    max_instructions: int = timing.MAX_INSTRUCTIONS,
) -> FunctionCycles:
    """Model a function that takes no arguments, from its first instruction through its return."""
    memory = models.profile(memory or models.core(core).default_memory)
    call = timing.Call(symbol, memory, cold)
    simulation = timing.Simulation(program.read(Path(file)), core, [call], stack, max_instructions)
    (timed,) = timing.measure([simulation])
    if isinstance(timed, Unusable):
        raise timed
    return FunctionCycles(symbol, core, memory, cold, timed.cycles, timed.instructions)
