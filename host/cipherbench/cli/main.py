"""The command line: finds the commands, and turns errors into messages and exit statuses."""

import gc
import importlib
import io
import os
import signal
import sys
import traceback
from typing import TYPE_CHECKING

import click

from cipherbench import __version__, system
from cipherbench.console import say
from cipherbench.errors import EXIT_UNUSABLE, Unusable

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

COMMANDS = (
    "run",
    "list",
    "import",
    "report",
    "compare",
    "cycles",
    "profile",
    "leaks",
    "tune",
    "doctor",
)
EXIT_INTERRUPTED = 130
_ONLY_READING = ("list", "import", "report", "compare", "doctor")


class Commands(click.Group):
    """Loads a command's module only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"cipherbench.cli.{cmd_name}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="cipherbench")
def cli() -> None:
    """Verified symmetric-crypto benchmarks for microcontrollers.

    Exit status: 0 all is well, 1 a finding, 2 the request, input or environment is unusable.
    """
    if click.get_current_context().invoked_subcommand in _ONLY_READING:
        system.forbid_installing()


class _Output(io.FileIO):
    """Standard output. A reader that has gone, such as `head`, does not change the exit status."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return memoryview(data).nbytes


def main(arguments: list[str] | None = None) -> None:
    """Run a command. What the command returns is the exit status."""
    gc.set_threshold(100_000)  # Loading modules and rows makes many objects, and little garbage.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    if not sys.stdout.isatty():
        output = io.BufferedWriter(_Output(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(output, "utf-8", line_buffering=True)
    try:
        status = cli.main(arguments, prog_name="cipherbench", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        status = EXIT_UNUSABLE
    except (click.Abort, KeyboardInterrupt):
        say("interrupted")
        status = EXIT_INTERRUPTED
    except (Unusable, OSError) as error:
        say(f"error: {error}")
        status = EXIT_UNUSABLE
    except MemoryError:
        say("error: out of memory. Ask for less at once, or free some.")
        status = EXIT_UNUSABLE
    except Exception:
        # Python's own status would be 1, which says that there is a finding.
        say(f"{traceback.format_exc()}error: this is a fault in cipherbench. Please report it.")
        status = EXIT_UNUSABLE
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            # What could not be written must not fail again at exit, and change the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()
    sys.exit(status or 0)
