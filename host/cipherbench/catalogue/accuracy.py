"""How far modelled cycles can be trusted, from the evidence in each chip's entry."""

from dataclasses import dataclass

from cipherbench.catalogue import boards, chips, models
from cipherbench.catalogue.chips import Chip, Error
from cipherbench.results import Target

MODEL_VERSION = 2

UNMEASURED_PERCENT = 10.0
"""The least margin where the error is not measured. A convention, and no bound on the error."""


@dataclass(frozen=True)
class Accuracy:
    statement: str
    """A few sentences for a reader."""
    brief: str
    """One clause, for a heading."""
    margin: float
    """A lead of up to this fraction is within the model's error."""


def of(target: Target) -> Accuracy | None:
    """Return the accuracy of stored results, or None if no timing model gave them."""
    if target.clock != "modelled":
        return None
    if target.model_version not in (None, MODEL_VERSION):
        return _unmeasured(
            f"These cycles are from version {target.model_version} of the timing model, and this "
            f"release knows only the error of version {MODEL_VERSION}. Run them again."
        )
    return of_chip(boards.chip_of(target.board, target.chip))


def of_setting(core: str, memory: str) -> Accuracy:
    """Return the accuracy of a core under a memory profile, as `cycles` is given them."""
    for chip in filter(None, map(chips.named, reversed(chips.names()))):
        if chip.core == core and chip.memory and _alike(models.profile(chip.memory), memory):
            return of_chip(chip)
    return _unmeasured(_not_measured(f"{core} with {memory} memory"))


def of_chip(chip: Chip | None) -> Accuracy:
    if chip is None:
        return _unmeasured(_not_measured("this chip"))
    evidence = chip.accuracy
    caveat = f" {evidence.caveat}" if evidence.caveat else ""
    if error := evidence.held_out:
        against = f", against {evidence.reference}" if evidence.reference else ""
        return Accuracy(
            f"On compiled programs that were not used to build it, the model of the {chip.title} "
            f"is off by {_spread(error)} ({error.figures} {error.code}).{caveat}",
            f"model error {_spread(error)}{against}",
            max(error.worst_percent, evidence.least_margin_percent) / 100,
        )
    statement = _not_measured(f"the {chip.title}")
    worst_percent = evidence.least_margin_percent
    if fit := evidence.fitted:
        statement += f" The nearest evidence is {fit.figures} {fit.code}: {_spread(fit)}."
        worst_percent = max(worst_percent, fit.worst_percent)
    return _unmeasured(statement + caveat, worst_percent)


def _alike(one: str, other: str) -> bool:
    """Profiles with no flash differ only in their peripherals, which `cycles` does not have."""
    return one == other or not (models.has_flash(one) or models.has_flash(other))


def _unmeasured(statement: str, worst_percent: float = 0) -> Accuracy:
    margin = max(worst_percent, UNMEASURED_PERCENT) / 100
    return Accuracy(statement, "model error not measured on this chip", margin)


def _not_measured(what: str) -> str:
    return (
        f"For {what}, no error has been measured on compiled programs that were not used to "
        "build the model."
    )


def _spread(error: Error) -> str:
    rounded_away = error.worst_percent and not error.median_percent
    median = "under 0.01%" if rounded_away else f"{error.median_percent:g}%"
    return f"{median} at the median and {error.worst_percent:g}% at worst"
