"""Messages for the person at the terminal."""

import contextlib
import sys


def printable(text: str) -> str:
    """Return text from a device or file with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def say(message: str) -> None:
    """Print progress or a note on standard error. A closed stream does not stop the work."""
    with contextlib.suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def attended() -> bool:
    """Whether there is a person to ask."""
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    print(printable(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
