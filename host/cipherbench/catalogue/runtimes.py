"""What each runtime can do. Code asks these records, and does not compare names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Runtime:
    name: str
    native: bool = False
    """It is a process on this computer, whose board has the same name. It has no port or
    emulator, and other load disturbs its clock."""
    system_libraries: bool = False
    """It links the distribution's builds of the libraries."""
    units: bool = False
    """Each row is built as a unit, placed in flash, and sized."""
    west: bool = False
    """It is built in a west workspace, which has its compiler, its modules and Kconfig."""
    own_toolchain: bool = False
    """We choose its cross compiler, which may be Clang, and its C library."""
    usual_opt: str = "size"


ZEPHYR = Runtime("zephyr", units=True, west=True)
BARE = Runtime("bare", units=True, own_toolchain=True)
DESKTOP = Runtime("desktop", native=True, system_libraries=True, usual_opt="speed")
_BY_NAME = {runtime.name: runtime for runtime in (ZEPHYR, BARE, DESKTOP)}


def named(name: str | None) -> Runtime:
    """Return a runtime. One that only a log or a file knows can do none of these things."""
    return _BY_NAME.get(name or "") or Runtime(name or "")


def is_native(board: str) -> bool:
    """Whether the board of this name is the computer that ran the tool."""
    return named(board).native
