"""Messages for the person at the terminal."""

import contextlib
import sys
from collections.abc import Iterator
from contextvars import ContextVar

_quiet = ContextVar("quiet", default=False)


@contextlib.contextmanager
def quiet() -> Iterator[None]:
    """Print no progress and no notes within this block. Other threads are not silenced."""
    with contextlib.ExitStack() as stack:
        stack.callback(_quiet.reset, _quiet.set(True))
        yield


def is_quiet() -> bool:
    return _quiet.get()


def printable(text: str) -> str:
    """Return text from a device or file with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def say(message: str) -> None:
    """Print progress or a note on standard error. A closed stream does not stop the work."""
    if is_quiet():
        return
    with contextlib.suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def attended() -> bool:
    """Whether there is a person to ask."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    print(printable(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
