"""The one definition of RAM: static data, context, stack and heap together."""

from dataclasses import dataclass

from cipherbench.results import Footprint, Row


@dataclass(frozen=True, slots=True)
class Memory:
    """What one row needs. None is a figure that was not measured."""

    flash_bytes: int | None
    static_bytes: int | None
    context_bytes: int | None
    stack_bytes: int | None
    heap_bytes: int | None

    @property
    def ram_bytes(self) -> int | None:
        """The sum of the four parts, which is unknown if any of them is."""
        parts = (self.static_bytes, self.context_bytes, self.stack_bytes, self.heap_bytes)
        known = [part for part in parts if part is not None]
        return sum(known) if len(known) == len(parts) else None


def of(row: Row, footprint: Footprint | None) -> Memory:
    return Memory(
        footprint.flash_bytes if footprint else None,
        footprint.ram_bytes if footprint else None,
        row.context_bytes,
        row.stack_bytes,
        row.heap_bytes,
    )
