"""The host's own bytes, sent to a unit, come back as an independent library has them."""

import random

import pytest

from cipherbench.bench import emulators
from cipherbench.bench.exchange import Exchange
from cipherbench.cases import Case
from cipherbench.decode import kinds, protocol
from cipherbench.decode.transcript import Transcript
from cipherbench.errors import Unusable
from cipherbench.firmware import build
from cipherbench.workflows.request import Request, resolve

CASES = ("aes-128/cbc/decrypt", "aes-128/gcm/encrypt", "aes-128/gcm/decrypt", "sha-256/hash/digest")
RUN_ID = "80000001"


@pytest.fixture(scope="module")
def exchange():
    only = tuple(f"mbedtls/{name}" for name in CASES)
    job = resolve(Request(runtime="bare", only=only, sizes=(16,)), emulated=True)
    reader, run = protocol.Reader(), Transcript().run(RUN_ID)

    def heard(data):
        records = reader.feed(data.decode("latin-1"))
        for record in records:
            if record.run == RUN_ID and record.number:
                run.add(record.number, record.body)
        return records

    with build.images(job.recipe, job.whole.libraries, job.whole.cases) as (image,):
        bench = emulators.bench(job.recipe.board, image.elf)
        with Exchange(bench, image.hash, RUN_ID, run, heard) as opened:
            yield opened


def expected(case, given, data):
    return kinds.of(case).with_cryptography(case.entry, given)(data, True)


@pytest.mark.parametrize("size", [16, 208])
def test_outputs_are_those_of_the_reference(exchange, size):
    some = random.Random(size).randbytes
    for name, given in {
        "aes-128/cbc/decrypt": kinds.Given(some(16), some(16), decrypt=True),
        "aes-128/gcm/encrypt": kinds.Given(some(16), some(24), some(21), 12),
        "sha-256/hash/digest": kinds.Given(b""),
    }.items():
        case, data = Case.parse(f"mbedtls/{name}"), some(size)
        assert exchange.call(case, given, data).output == expected(case, given, data), name


def test_a_message_opens_and_its_forgery_does_not(exchange):
    case, given = (
        Case.parse("mbedtls/aes-128/gcm/decrypt"),
        kinds.Given(bytes(16), bytes(12), b"h", 16),
    )
    sealed = expected(case, given, b"attack at dawn")
    assert exchange.call(case, given, sealed).output == b"attack at dawn"
    forged = exchange.call(case, given, sealed[:-1] + bytes([sealed[-1] ^ 1]))
    assert (forged.ending.status, forged.output) == ("error", b"")


def test_a_case_that_the_image_lacks_is_skipped(exchange):
    answer = exchange.call(
        Case.parse("mbedtls/aes-256/ctr/encrypt"), kinds.Given(bytes(32), bytes(16)), bytes(16)
    )
    assert answer.ending.status == "skipped"


@pytest.mark.parametrize(
    ("key_bytes", "size", "said"), [(15, 16, "16, 16 and 0 bytes"), (16, 1 << 20, "one call takes")]
)
def test_wrong_lengths_are_refused(exchange, key_bytes, size, said):
    given = kinds.Given(bytes(key_bytes), bytes(16))
    with pytest.raises(Unusable, match=said):
        exchange.call(Case.parse("mbedtls/aes-128/cbc/decrypt"), given, bytes(size))
