"""How far modelled cycles can be trusted, in the words that tables and reports print."""

from typing import NamedTuple

MODEL_VERSION = 1


class Error(NamedTuple):
    """The model against some of the published figures in docs/silicon.csv."""

    figures: int
    median_percent: float
    worst_percent: float

    def __str__(self) -> str:
        return f"{self.median_percent}% at the median and {self.worst_percent}% at worst"


ZERO_WAIT_STATES = Error(105, 0.3, 3.5)
WAIT_STATES = Error(41, 1.0, 7.0)
ASSEMBLY_FIGURES = {"nrf52840": 4, "stm32f4": 6, "stm32g0": 0}
"""The exact evidence for each board's profile: published assembly, run with wait states."""
COMPILED = {
    "nrf52840": Error(12, 2.7, 29.7),
    "stm32f4": Error(4, 20.8, 27.7),
    "stm32g0": Error(3, 2.2, 3.4),
}
"""The looser evidence: published figures for C, which we could only build with another compiler."""

_PROFILES = {
    "nrf52840dk/nrf52840": "nrf52840",
    "nrf52833dk/nrf52833": "nrf52840",
    "nucleo_f439zi": "stm32f4",
    "nucleo_g071rb": "stm32g0",
}
_CAVEATS = {
    "nrf52840": "nRF52840 profile has little silicon evidence, and flatters tables in flash",
    "stm32f4": "STM32F4 profile has little silicon evidence for tables in flash",
    "stm32g0": "STM32G0 profile has little silicon evidence",
}


def statement(board: str) -> str:
    """Return the model's measured error, and the evidence behind this board or memory profile."""
    general = (
        f"Against {ZERO_WAIT_STATES.figures + WAIT_STATES.figures} published silicon figures for "
        f"assembly, the model is off by {ZERO_WAIT_STATES} with no wait states, "
        f"and by {WAIT_STATES} with them."
    )
    profile = _PROFILES.get(board, board)
    if profile not in _CAVEATS:
        return general
    compiled = COMPILED[profile]
    return (
        f"{general} The {_CAVEATS[profile]}: it has {ASSEMBLY_FIGURES[profile] or 'none'} of those "
        f"figures, and {compiled.figures} for C built by another compiler, off by {compiled}."
    )
