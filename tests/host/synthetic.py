"""Made-up results, for testing what reads them. No figure here was measured."""

import itertools
import random

from msgspec.structs import replace

from cipherbench.results import Footprint, Image, Library, Results, Row, Target

MODELLED = Target(
    board="nrf52840dk/nrf52840",
    core="cortex-m4",
    clock="modelled",
    unit="cycles",
    counter="dwt",
    counter_hz=64_000_000,
    units_per_tick=1.0,
    memory="cache on",
    model_version=2,
)
HARDWARE = replace(MODELLED, clock="hardware", model_version=None)
EMULATED = replace(HARDWARE, board="mps2/an385", clock="emulated", unit="instructions")
DESKTOP = replace(HARDWARE, board="desktop", core="x86-64", unit="ns", counter_hz=10**9, memory="")
MBEDTLS = Library(name="mbedtls", version="3.6.5", origin="release", hash="aa11", settings="")
IMAGE = Image(
    hash="1234abcd",
    runtime="bare",
    runtime_version="0.1.0",
    compiler="GCC 12.2.1",
    flags="-Os",
    libc="picolibc 1.8",
    piece_bytes=4096,
    libraries=(MBEDTLS,),
)
CBC = "mbedtls/aes-128/cbc/encrypt"


def row(case=CBC, size=1024, cost=1000.0, **fields):
    fields.setdefault("status", "ok")
    fields.setdefault("image", IMAGE.hash)
    if fields["status"] == "ok":
        fields.setdefault("samples", (float(cost),) * 5)
    return Row(case=case, size=size, **fields)


def results(*rows, target=MODELLED, images=(IMAGE,), complete=True, **fields):
    fields.setdefault("created", "2025-01-01T12:00:00Z")
    return Results(
        tool_version="0.1.0", complete=complete, target=target, images=images, rows=rows, **fields
    )


def footprint(provider="mbedtls", flash=4000, ram=100, rest="aes-128/cbc/encrypt"):
    return Footprint(case=f"{provider}/{rest}", flash_bytes=flash, ram_bytes=ram)


def large(count, target=MODELLED, noise=0.0, samples=5):
    """Return a run of `count` rows over many providers, ciphers, modes and sizes."""
    rng = random.Random(1)
    providers = ("mbedtls", "psa", "nettle", "libtomcrypt", "bearssl-ct", "wolfcrypt", "tinycrypt")
    ciphers = [f"{c}-{b}" for c in ("aes", "camellia", "aria", "twofish") for b in (128, 192, 256)]
    modes = ("cbc", "gcm", "ctr", "ccm", "ecb", "cfb", "ofb")
    rows, footprints = [], []
    for cipher, mode, provider in itertools.product(ciphers, modes, providers):
        fixed, per_byte = rng.uniform(50, 3000), rng.uniform(30, 300)
        shape = {"aad": 13, "tag": 16, "nonce": 12} if mode in ("gcm", "ccm") else {}
        for op in ("encrypt", "decrypt", "setkey-encrypt", "setkey-decrypt"):
            for size in (0,) if op.startswith("setkey") else (16, 64, 256, 1024, 4096):
                cost = fixed + per_byte * size
                drawn = tuple(round(cost * (1 + rng.random() * noise), 0) for _ in range(samples))
                case = f"{provider}/{cipher}/{mode}/{op}"
                sizes = {"stack_bytes": 200, "context_bytes": 280}
                rows.append(row(case, size, samples=drawn, **sizes, **shape))
        flash, ram = rng.randrange(1500, 20000), rng.randrange(9000)
        footprints += (
            footprint(provider, flash, ram, f"{cipher}/{mode}/{op}")
            for op in ("encrypt", "decrypt")
        )
    return results(*rows[:count], target=target, footprints=tuple(footprints))
