"""How much of a modelled figure is the C library's, and so would change with another C library."""

import re

from cipherbench.results import Row

NOTABLE = 0.2

_FUNCTIONS = re.compile(
    r"(__aeabi_)?mem(cpy|move|set|clr|cmp|chr)[48]?|str(len|cmp)|bcmp|(explicit_)?bzero"
    r"|_*(malloc|calloc|realloc|free)(_r)?|__malloc_\w+|__retarget_lock_\w+|sys_heap_\w+"
)


def share(row: Row) -> float | None:
    """Return the fraction of a row's cycles in string and heap calls. None if it is unknown."""
    total = sum(row.functions.values())
    inside = sum(cycles for name, cycles in row.functions.items() if _FUNCTIONS.fullmatch(name))
    return inside / total if total else None


def notable(row: Row) -> float | None:
    """Return the share, if a reader should be told of it."""
    found = share(row)
    return found if found is not None and found >= NOTABLE else None
