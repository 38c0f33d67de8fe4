"""Settles which board and runtime a request means."""

import sys
from collections.abc import Sequence

from cipherbench.catalogue import boards
from cipherbench.catalogue.boards import Board
from cipherbench.console import say
from cipherbench.errors import Unusable
from cipherbench.firmware.fetch import workspace


def runtime_for(board: Board, asked: str | None, announce: bool = True) -> str:
    if board.native and sys.platform != "linux":
        raise Unusable(
            "-b desktop needs Linux. Run it in WSL or a Linux container, or choose another board."
        )
    if asked and asked not in board.runtimes:
        raise Unusable(f"{board.name} has no {asked} runtime. Leave out --runtime.")
    if asked or len(board.runtimes) == 1:
        return asked or board.runtimes[0]
    if workspace.current():
        return "zephyr"
    if announce:
        say("No west workspace here, so this is the bare runtime (--runtime zephyr gets Zephyr).")
    return "bare"


def with_facts(board: Board, build_arguments: Sequence[str] = ()) -> Board:
    """Return the board, with what Zephyr knows of it if the catalogue lacks its chip."""
    if board.architecture or not board.zephyr:
        return board
    from cipherbench.firmware.configure import facts

    return facts.learn(board, build_arguments)


def with_facts_at_hand(board: Board) -> Board:
    """As `with_facts`, but the board stays unknown where Zephyr cannot be asked as things are."""
    if board.architecture or not workspace.current():
        return board
    try:
        return with_facts(board)
    except Unusable as error:
        say(f"Nothing is known of {board.name}: {error}")
        return board


def require_model(board: Board, purpose: str) -> None:
    """Refuse a board without the timing model. `purpose` is as in "leaks are found"."""
    if not board.renode:
        where = f"runs in {board.emulator} without it" if board.emulator else "has no emulator"
        choices = ", ".join(known.name for known in boards.built_in() if known.renode)
        raise Unusable(
            f"{purpose} by Renode's timing model, and {board.name} {where}. "
            f"Choose one of {choices} with -b."
        )
