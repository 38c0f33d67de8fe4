"""What is asked for, the builds that could answer it, and what became of each."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cipherbench import cache
from cipherbench.cases import Case, Shape
from cipherbench.catalogue.libraries import Library
from cipherbench.firmware import tuning

LEVELS = ("-O2", "-Os", "-O3")
"""The search starts from the first."""
ZEPHYR_LEVEL = "-Os"


@dataclass(frozen=True)
class Request:
    size_bytes: int
    shape: Shape
    max_flash_bytes: int | None = None
    max_ram_bytes: int | None = None
    constant_time: bool = False
    exhaustive: bool = False

    def excess(self, flash_bytes: float, ram_bytes: float) -> float:
        """Return how far over the budget a build is, as a sum of fractions. 0 means it fits."""
        pairs = ((flash_bytes, self.max_flash_bytes), (ram_bytes, self.max_ram_bytes))
        return sum(max(used / limit - 1, 0) for used, limit in pairs if limit)


@dataclass(frozen=True)
class Choice:
    description: str
    macros: tuple[str, ...] = ()


@dataclass(frozen=True)
class Variant:
    """One build of one provider. Its first choice is the optimisation level."""

    library: Library = field(compare=False)
    case: Case
    choices: tuple[Choice, ...]
    shuffle: int = 0
    """If not 0, the seed of the order of its functions in flash."""

    @property
    def level(self) -> str:
        return self.choices[0].description

    @property
    def macros(self) -> list[str]:
        return [macro for choice in self.choices for macro in choice.macros]

    @property
    def flags(self) -> list[str]:
        # The carrier is narrowed already, but Zephyr gives its EXTRA_CFLAGS to no assembly file.
        macros = (*tuning.narrowing_macros(self.case), *self.macros)
        return [self.level, *(f"-D{macro}" for macro in macros)]

    @property
    def settings(self) -> list[str]:
        return [choice.description for choice in self.choices[1:] if choice.description]

    @property
    def alias(self) -> Case:
        """Its case in an image that holds other builds of the same provider."""
        mark = cache.key(str(self.case), self.choices, self.shuffle)[:8]
        return replace(self.case, provider=f"{self.case.provider[:7]}-{mark}")

    def choosing(self, index: int, choice: Choice) -> "Variant":
        return replace(self, choices=(*self.choices[:index], choice, *self.choices[index + 1 :]))


@dataclass(frozen=True)
class Space:
    """Every build of one provider: one choice from each axis."""

    library: Library
    case: Case
    axes: tuple[tuple[Choice, ...], ...]

    @property
    def origin(self) -> Variant:
        return Variant(self.library, self.case, tuple(axis[0] for axis in self.axes))

    def __iter__(self) -> Iterator[Variant]:
        return (Variant(self.library, self.case, each) for each in itertools.product(*self.axes))


def space(library: Library, case: Case, constant_time: bool = False) -> Space:
    # A driver is part of Zephyr, and is built as Zephyr is.
    levels = (ZEPHYR_LEVEL,) if library.manifest.probed else LEVELS
    axes = [tuple(map(Choice, levels))]
    for setting in tuning.read(library).setting:
        if setting.covers(case):
            worth = setting.constant_time if constant_time else ()
            choices = setting.choices.items()
            axes.append(tuple(Choice(*each) for each in choices if not worth or each[0] in worth))
    return Space(library, case, tuple(axes))


@dataclass(frozen=True)
class Figures:
    median: float
    flash_bytes: int
    static_bytes: int
    context_bytes: int
    stack_bytes: int
    heap_bytes: int

    @property
    def ram_bytes(self) -> int:
        return self.static_bytes + self.context_bytes + self.stack_bytes + self.heap_bytes


@dataclass(frozen=True)
class Trial:
    variant: Variant
    figures: Figures | None = None
    """Only a verified build has them."""
    objection: str = ""
    """Why it cannot win, whatever the budget."""
    verdict: str | None = None
    """From `leaks`, if it was asked."""
