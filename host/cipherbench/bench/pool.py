"""Shares an image's groups between lanes: instances of an emulator that run side by side.

Records are numbered by their place in the plan, so all lanes write one run. Each takes the next
group when it is free, the dearest first, so that they end together.
"""

import collections
import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future

from cipherbench import system
from cipherbench.bench.links import Bench
from cipherbench.bench.session import Session
from cipherbench.catalogue.plan import Group
from cipherbench.decode.protocol import Record

_CHECKS_BYTES = 2048
_SWEEP_BYTES = 16384


def expected_bytes(group: Group) -> int:
    """Return about how many bytes a group puts through its cipher."""
    if group.verb == "vary":
        return _SWEEP_BYTES
    return _CHECKS_BYTES + sum(group.sizes) * (1 + group.samples)


def lane_count(bench: Bench, groups: Sequence[Group], jobs: int | None) -> int:
    """Return `jobs`, or else one lane for each core as long as each repays its start."""
    if bench.start_bytes is None:
        return 1
    repaid = 1 + sum(map(expected_bytes, groups)) // bench.start_bytes
    return max(1, min(len(groups), jobs or min(system.cores(), repaid)))


def _bundles(groups: Sequence[Group], without: Sequence[int]) -> collections.deque[list[int]]:
    """Return the groups' places, with those together whose checks one instance makes only once."""
    bundles = collections.defaultdict(list)
    for place in sorted({*range(len(groups))} - {*without}):
        bundles[groups[place].case.message_case].append(place)

    def cost(places: list[int]) -> int:
        return sum(expected_bytes(groups[place]) for place in places)

    return collections.deque(sorted(bundles.values(), key=cost, reverse=True))


def _lane(
    session: Session, bench: Bench, lock: threading.Lock, check: Callable[[], None]
) -> Session:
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

    return Session(bench, session.image_hash, session.run_id, session.run, heard, finished)


def measure(
    session: Session,
    groups: Sequence[Group],
    first_number: int,
    last_image: bool,
    jobs: int | None = None,
    bench_for_lane: Callable[[int], Bench] | None = None,
    first: Callable[[Group], bool] = lambda group: False,
) -> int:
    """As Session.measure, in as many lanes as pay, or in `jobs`.

    `bench_for_lane` serves where each lane needs a bench of its own. The groups that are `first`
    start the first lane, in their own order, and so meet the same uptime however many there are.
    """
    if session.bench.start_bytes is None:
        return session.measure(groups, first_number, last_image)
    pinned = [place for place, group in enumerate(groups) if first(group)]
    waiting = _bundles(groups, pinned)
    count = lane_count(session.bench, groups, jobs)
    lock, stopped = threading.Lock(), threading.Event()
    others: list[Future[int]] = []

    def take(own: Sequence[int] = ()) -> Iterator[int]:
        yield from own
        with contextlib.suppress(IndexError):
            while True:
                yield from waiting.popleft()

    def lane(index: int, check: Callable[[], None]) -> Session:
        bench = bench_for_lane(index) if bench_for_lane else session.bench
        return _lane(session, bench, lock, check)

    def stop_with_first() -> None:
        if stopped.is_set():
            raise CancelledError

    def fail_with_others() -> None:
        for other in others:
            if other.done():
                other.result()

    with system.threads(count) as pool:
        try:
            for index in range(1, count):
                work = lane(index, stop_with_first).measure
                others.append(pool.submit(work, groups, first_number, False, take()))
            return lane(0, fail_with_others).measure(
                groups, first_number, last_image, take(pinned), lambda: [o.result() for o in others]
            )
        finally:
            stopped.set()
