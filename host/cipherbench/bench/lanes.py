"""Shares an image's groups between two instances of an emulator, which is slow on one core.

Records are numbered by their place in the plan, so the two write one run. They take groups in turn,
whatever the machine, so that figures do not depend on which is quicker.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor

from cipherbench.bench.session import Session
from cipherbench.catalogue.plan import Group
from cipherbench.decode.protocol import Record

LEAST_GROUPS = 24
"""Fewer do not repay a second start."""


def _lane(session: Session, lock: threading.Lock, check: Callable[[], None]) -> Session:
    """Return a session that passes on whole lines only, and calls `check` a few times a second."""
    unfinished = b""

    def heard(data: bytes) -> list[Record]:
        nonlocal unfinished
        check()
        whole, newline, unfinished = (unfinished + data).rpartition(b"\n")
        with lock:
            return session.heard(whole + newline)

    def finished(group: Group) -> None:
        with lock:
            session.finished(group)

    return Session(session.bench, session.image_hash, session.run_id, session.run, heard, finished)


def measure(session: Session, groups: Sequence[Group], first_number: int, last_image: bool) -> int:
    """As Session.measure, in two lanes where that pays."""
    if not session.bench.runs_twice or len(groups) < LEAST_GROUPS:
        return session.measure(groups, first_number, last_image)
    lock, stopped = threading.Lock(), threading.Event()

    def stop_with_first() -> None:
        if stopped.is_set():
            raise CancelledError

    def fail_with_second() -> None:
        if second.done():
            second.result()

    with ThreadPoolExecutor(1) as pool:
        try:
            other = _lane(session, lock, stop_with_first)
            second: Future[int] = pool.submit(
                other.measure, groups, first_number, False, range(1, len(groups), 2)
            )
            return _lane(session, lock, fail_with_second).measure(
                groups, first_number, last_image, range(0, len(groups), 2), second.result
            )
        finally:
            stopped.set()
