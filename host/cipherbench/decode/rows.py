"""Turns one row record into a row: checks its digest, and takes off the empty measurement."""

import statistics
from collections.abc import Sequence
from urllib.parse import unquote

from msgspec.structs import replace

from cipherbench.cases import misfit
from cipherbench.decode import clocks, inputs, reference
from cipherbench.decode.protocol import RowInfo
from cipherbench.results import Row, Skip, Status, Target

_LEAST_COARSE_TICKS = 50

_WORDS = {
    "timed": "the timed output differs from the known one",
    "overrun": "it wrote outside its buffer or context",
    "forgery": "it accepted a forged tag",
    "register": "it changed the callee-saved register r{code}",
    "call": "the call returned {code}",
    "hang": "it hung",
    "fault": "it faulted",
    "counter": "the counter stopped",
    "context": "it needs {code} bytes of context: raise CONFIG_CIPHERBENCH_CONTEXT_BYTES",
    "stack": "it ran out of stack: raise CONFIG_MAIN_STACK_SIZE",
    "offer": "its CB_OFFER lacks a function, or has an impossible width or alignment",
    "absent": "this build does not have it",
    "unsupported": "the provider does not support it",
    "width": "the provider takes multiples of {code} bytes",
    "stream": "the provider cannot stream, and the buffer holds {code} bytes",
    "shape": "the mode cannot take this size with these tag and nonce lengths",
    "sealer": "no provider in the image can encrypt a message for it to decrypt",
}


def _why(info: RowInfo) -> str:
    if info.why == "answer" and info.code in range(len(inputs.ANSWERS)):
        pairs = zip(
            bytes.fromhex(info.got), reference.known_answer(info.id, info.code), strict=False
        )
        for index, (got, right) in enumerate(pairs):
            if got != right:
                part = " (in the tag)" if index >= inputs.ANSWER_BYTES else ""
                return (
                    f"known answer {info.code + 1} of {len(inputs.ANSWERS)} first differs at "
                    f"byte {index}{part}: got {got:#04x}, expected {right:#04x}"
                )
    return _WORDS[info.why].format(code=info.code) if info.why in _WORDS else info.why


def _objection(info: RowInfo, target: Target) -> tuple[Status, str] | None:
    """Return why a row that the firmware was content with can have no figure."""
    size = info.code if info.id.is_setkey else info.size
    possible = not info.id.is_setkey or 0 < size <= inputs.ANSWER_BYTES
    if not possible or misfit(info.id, size, info.shape):
        return "error", "the record names a size or lengths that the mode cannot take"
    if int(info.digest, 16) != reference.digest(info.id, size, info.shape, len(info.ticks)):
        return "wrong", "the timed output differs from the independent implementation's"
    if target.clock == "modelled" and info.flags & clocks.MODEL_UNKNOWN_INSTRUCTION:
        return "error", "it ran an instruction that the timing model does not know"
    coarse = target.unit == "ns" and target.board != "desktop"
    if coarse and statistics.median(info.ticks) < _LEAST_COARSE_TICKS * info.calls:
        return "error", f"it is too short for a counter of {target.counter_hz:,} Hz"
    return None


def _samples(
    raw: Sequence[int], empty_ticks: int, calls: int, batch: int, target: Target
) -> tuple[float, ...]:
    def scaled(ticks: int) -> float:
        value = ticks * target.units_per_tick
        return round(value, 2) if target.unit == "ns" else round(value)

    costs = (max(scaled(ticks) - scaled(empty_ticks) * calls, 0) for ticks in raw)
    return tuple(round(cost / batch, 2) if batch > 1 else cost for cost in costs)


def pooled(first: Row, later: Row, target: Target) -> Row:
    """Return one `ok` row with the samples of two rounds, if they were taken alike."""
    if (first.image, first.calls, first.batch) != (later.image, later.calls, later.batch):
        return first
    ticks, empty = first.ticks + later.ticks, min(first.empty_ticks, later.empty_ticks)
    samples = _samples(ticks, empty, first.calls, first.batch, target)
    return replace(first, ticks=ticks, empty_ticks=empty, samples=samples)


def _functions(listed: str) -> dict[str, int]:
    pairs = (entry.split(":") for entry in listed.split(",") if entry)
    return {unquote(name): int(cycles) for name, cycles in pairs}


def convert(info: RowInfo, target: Target, image: str) -> Row | Skip:
    if info.status == "skipped":
        return Skip(case=info.case, size=info.size, reason=_why(info))
    failure = _objection(info, target) if info.status == "ok" else (info.status, _why(info))
    if failure:
        status, detail = failure
        return Row(
            case=info.case, size=info.size, aad=info.aad, tag=info.tag, nonce=info.nonce,
            status=status, detail=detail, image=image,
        )  # fmt: skip
    samples = _samples(info.ticks, info.empty, info.calls, info.batch, target)
    instructions = None
    if info.instr:
        instructions = max(statistics.median_low(info.instr) - info.instr0 * info.calls, 0)
    elif target.unit == "instructions":
        instructions = int(statistics.median_low(samples))
    no_latency = target.clock == "emulated" or bool(
        info.flags & clocks.MODEL_ENGINE_WITHOUT_LATENCY
    )
    return Row(
        case=info.case,
        size=info.size,
        aad=info.aad,
        tag=info.tag,
        nonce=info.nonce,
        status="ok",
        image=image,
        ticks=info.ticks,
        empty_ticks=info.empty,
        calls=info.calls,
        batch=info.batch,
        samples=samples,
        instructions=instructions,
        stack_bytes=info.stack,
        context_bytes=info.context,
        heap_bytes=info.heap,
        engine=info.engine,
        overhead_only=info.engine and no_latency,
        functions=_functions(info.functions),
        trace=info.trace,
    )
