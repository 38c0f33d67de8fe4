"""How figures, sizes, rows and clocks are written for people."""

from cipherbench.catalogue import accuracy
from cipherbench.results import Row, Target
from cipherbench.sizes import written

size = written


def figure(value: float) -> str:
    """Return at least three significant digits, and never an exponent."""
    if abs(value) >= 99.95 or value == round(value):
        return f"{value:,.0f}"
    return f"{value:.{1 if abs(value) >= 9.995 else 2 if abs(value) >= 1 else 3}f}"


def shape(row: Row) -> str:
    """Return the header, tag and nonce lengths, or nothing for a row that has none."""
    lengths = (row.aad, row.tag, row.nonce)
    return "header {}, tag {}, nonce {}".format(*lengths) if any(lengths) else ""


def row_name(row: Row) -> str:
    name = f"{row.case} {size(row.size)}" if row.size else row.case
    return f"{name} ({shape(row)})" if shape(row) else name


def clock(target: Target) -> str:
    """Return what is counted, and by which clock: `modelled cycles`."""
    return f"{target.clock} {target.unit}"


def caveat(target: Target) -> str:
    """Return what a reader must know before trusting this clock."""
    if target.unit == "instructions":
        return "These are an emulator's instruction counts. Silicon takes more cycles than this."
    if modelled := accuracy.of(target):
        return modelled.statement
    if target.clock == "emulated":
        return "This is an emulator's time, which says little about silicon."
    return ""


def microseconds(cost: float | None, target: Target) -> float | None:
    """Return a cost in the target's unit as time. Instruction counts have none."""
    rates = {"cycles": target.counter_hz * target.units_per_tick, "ns": 1e9}
    rate = rates.get(target.unit)
    return cost / rate * 1e6 if rate and cost is not None else None


def megabytes_per_second(row: Row, target: Target) -> float | None:
    """Return the throughput in 10^6 bytes a second."""
    time = microseconds(row.per_byte, target)
    return 1 / time if time else None
