"""The crypto engine models, at register level."""

import random
import re
import struct

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import renode_probe
from cipherbench.bench import renode

ECB, ECB_END, ECB_ERROR, ECB_POINTER = 0x4000E000, 0x4000E100, 0x4000E104, 0x4000E504
RAM = 0x20005000

CR, SR, DIN, DOUT, KEY_END, IV = (0x50060000 + at for at in (0, 4, 8, 0xC, 0x40, 0x40))
MODES = {"ecb": 4 << 3, "cbc": 5 << 3, "ctr": 6 << 3}
PREPARE, DECRYPT, FLUSH, ENABLE = 7 << 3, 1 << 2, 1 << 14, 1 << 15
IN_EMPTY, IN_NOT_FULL, OUT_NOT_EMPTY, OUT_FULL, BUSY = 1, 2, 4, 8, 16
SWAPPED_BITS = [32, 16, 8, 1]

AES = 0x420C0000
AES_SR, AES_DIN, AES_DOUT, AES_KEY, AES_ICR = (AES + at for at in (4, 8, 0xC, 0x10, 0x308))
AES_PREPARE, AES_DECRYPT = 1 << 3, 2 << 3

# FIPS 197, appendix C.
FIPS_PLAINTEXT = bytes.fromhex("00112233445566778899aabbccddeeff")
FIPS_CIPHERTEXT = {
    128: bytes.fromhex("69c4e0d86a7b0430d8cdb78070b4c55a"),
    192: bytes.fromhex("dda97ca4864cdfe06eaf70a0ec0d7191"),
    256: bytes.fromhex("8ea2b7ca516745bfeafc49904b496089"),
}


def expected(mode, key, iv, plaintext):
    chaining = {"ecb": modes.ECB(), "cbc": modes.CBC(iv), "ctr": modes.CTR(iv)}[mode]
    return Cipher(algorithms.AES(key), chaining).encryptor().update(plaintext)


def words(data, order=">"):
    return struct.unpack(f"{order}{len(data) // 4}I", data)


@pytest.fixture(scope="module")
def nrf(tmp_path_factory):
    with renode_probe.running("nrf52840", tmp_path_factory.mktemp("nrf")) as probe:
        yield probe


@pytest.fixture(scope="module")
def stm32(tmp_path_factory):
    with renode_probe.running("stm32f439", tmp_path_factory.mktemp("stm32")) as probe:
        yield probe


def ecb(probe, key, block):
    probe.write(RAM, *words(key + block, "<"))
    probe.write(ECB_POINTER, RAM)
    probe.write(ECB_END, 0, 0)
    probe.write(ECB, 1)
    probe.wait_for(ECB_END, 1, 1)
    return struct.pack("<4I", *(probe.read(RAM + 32 + at) for at in range(0, 16, 4)))


def test_ecb_harness_encrypts_under_each_new_key(nrf):
    assert ecb(nrf, bytes(range(16)), FIPS_PLAINTEXT) == FIPS_CIPHERTEXT[128]
    key, block = random.Random(1).randbytes(16), random.Random(2).randbytes(16)
    assert ecb(nrf, key, block) == expected("ecb", key, bytes(16), block)


def test_ecb_harness_cannot_read_flash(nrf):
    nrf.write(ECB_POINTER, 0x100)
    nrf.write(ECB_END, 0, 0)
    nrf.write(ECB, 1)
    assert (nrf.read(ECB_END), nrf.read(ECB_ERROR)) == (0, 1)


def swap(word, datatype):
    bits, width = f"{word:032b}", SWAPPED_BITS[datatype]
    return int("".join(reversed([bits[at : at + width] for at in range(0, 32, width)])), 2)


def cryp_start(probe, mode, key, iv, decrypt=False, datatype=0, prepare=None):
    control = (len(key) - 16) // 8 << 8 | datatype << 6 | DECRYPT * decrypt
    probe.write(CR, 0)
    probe.write(CR, control | FLUSH)
    probe.write(KEY_END - len(key), *words(key))
    if decrypt and mode != "ctr" if prepare is None else prepare:
        probe.write(CR, control | PREPARE | ENABLE)
        probe.wait_for(SR, BUSY, 0)
        assert not probe.read(CR) & ENABLE
    probe.write(IV, *words(iv))
    probe.write(CR, control | MODES[mode] | ENABLE)


def cryp(probe, mode, key, iv, data, datatype=0, **options):
    cryp_start(probe, mode, key, iv, datatype=datatype, **options)
    result = []
    for at in range(0, len(data), 16):
        for word in words(data[at : at + 16]):
            probe.write(DIN, swap(word, datatype))
        probe.wait_for(SR, OUT_NOT_EMPTY, OUT_NOT_EMPTY)
        result += [swap(probe.read(DOUT), datatype) for _ in range(4)]
    return struct.pack(f">{len(result)}I", *result)


@pytest.mark.parametrize("key_bits", FIPS_CIPHERTEXT)
def test_cryp_gives_the_published_answers(stm32, key_bits):
    key = bytes(range(key_bits // 8))
    assert cryp(stm32, "ecb", key, bytes(16), FIPS_PLAINTEXT) == FIPS_CIPHERTEXT[key_bits]


def assert_agrees(engine, probe, mode, key_bytes, datatype):
    generator = random.Random(f"{mode} {key_bytes} {datatype}")
    key, iv, plaintext = (generator.randbytes(size) for size in (key_bytes, 16, 48))
    ciphertext = expected(mode, key, iv, plaintext)
    assert engine(probe, mode, key, iv, plaintext, datatype) == ciphertext
    assert engine(probe, mode, key, iv, ciphertext, datatype, decrypt=True) == plaintext


@pytest.mark.parametrize("datatype", range(4))
@pytest.mark.parametrize("key_bytes", [16, 24, 32])
@pytest.mark.parametrize("mode", MODES)
def test_cryp_agrees_with_an_independent_library(stm32, mode, key_bytes, datatype):
    assert_agrees(cryp, stm32, mode, key_bytes, datatype)


def test_cryp_is_wrong_when_the_key_is_prepared_wrongly(stm32):
    key, iv, ciphertext = bytes(range(16)), bytes(16), FIPS_CIPHERTEXT[128]
    assert cryp(stm32, "ecb", key, iv, ciphertext, decrypt=True, prepare=False) != FIPS_PLAINTEXT
    assert cryp(stm32, "ecb", key, iv, FIPS_PLAINTEXT, prepare=True) != ciphertext


def test_cryp_counts_in_32_bits(stm32):
    key, nonce = bytes(range(16)), bytes(range(12))
    counters = nonce + b"\xff" * 4 + nonce + bytes(4)
    stream = expected("ecb", key, bytes(16), counters)
    assert cryp(stm32, "ctr", key, counters[:16], bytes(32)) == stream


def test_cryp_fifos_fill_and_drain_in_order(stm32):
    key, plaintext = bytes(16), random.Random(3).randbytes(64)
    cryp_start(stm32, "cbc", key, bytes(16))
    assert stm32.read(SR) == IN_EMPTY | IN_NOT_FULL
    for word in words(plaintext):
        stm32.write(DIN, word)
    assert stm32.read(SR) == OUT_NOT_EMPTY | OUT_FULL
    output = tuple(stm32.read(DOUT) for _ in range(16))
    assert output == words(expected("cbc", key, bytes(16), plaintext))


@pytest.fixture(scope="module")
def u5(tmp_path_factory):
    with renode_probe.running("stm32u5a5", tmp_path_factory.mktemp("u5")) as probe:
        yield probe


def aes_finish(probe):
    probe.wait_for(AES_SR, 1, 1)
    probe.write(AES_ICR, 1)


def aes(probe, mode, key, iv, data, datatype=0, decrypt=False):
    control = len(key) // 32 << 18 | list(MODES).index(mode) << 5 | datatype << 1
    probe.write(AES, control)
    probe.write(AES_KEY, *words(key)[::-1][:4], *words(iv)[::-1], *words(key)[::-1][4:])
    if decrypt and mode != "ctr":
        probe.write(AES, control | AES_PREPARE | 1)
        aes_finish(probe)
    probe.write(AES, control | (AES_DECRYPT if decrypt else 0) | 1)
    result = []
    for at in range(0, len(data), 16):
        for word in words(data[at : at + 16]):
            probe.write(AES_DIN, swap(word, datatype))
        aes_finish(probe)
        result += [swap(probe.read(AES_DOUT), datatype) for _ in range(4)]
    probe.write(AES, 0)
    return struct.pack(f">{len(result)}I", *result)


@pytest.mark.parametrize(("key_bytes", "datatype"), [(16, 0), (16, 1), (32, 2), (32, 3)])
@pytest.mark.parametrize("mode", MODES)
def test_aes_engine_agrees_with_an_independent_library(u5, mode, key_bytes, datatype):
    assert_agrees(aes, u5, mode, key_bytes, datatype)


def test_aes_engine_needs_a_whole_key(u5):
    u5.write(AES, 1 << 31)
    u5.write(AES, 0)
    u5.write(AES_KEY, 1, 2, 3)
    u5.write(AES, 1)
    assert u5.read(AES) == 0


def monitor_reads(platform, lines):
    """Run commands on a core that stands still, so that only `timing Stall` moves the clock."""
    description = renode.quoted(renode.FOLDER / f"{platform}.repl")
    output = renode.run_script(
        ["mach create", f"machine LoadPlatformDescription {description}", *lines]
    )
    return [int(word, 16) for word in re.findall(r"^0x[0-9A-F]{8}\b", output, re.MULTILINE)]


def poke(address, value):
    return f"sysbus WriteDoubleWord {address:#x} {value:#x}"


def peek(address):
    return f"sysbus ReadDoubleWord {address:#x}"


def around(cycles, address):
    return [f"timing Stall {cycles - 1}", peek(address), "timing Stall 1", peek(address)]


def test_ecb_harness_takes_461_cycles_and_can_be_stopped():
    timed = [poke(ECB_POINTER, RAM), poke(ECB, 1), *around(461, ECB_END)]
    stopped = [poke(ECB_END, 0), poke(ECB, 1), poke(ECB + 4, 1), *around(461, ECB_END)]
    assert monitor_reads("nrf52840", [*timed, *stopped, peek(ECB_ERROR)]) == [0, 1, 0, 0, 1]


def test_cryp_takes_14_16_or_18_cycles():
    lines = []
    for size, cycles in enumerate([14, 16, 18]):
        lines += [poke(CR, 0), poke(CR, FLUSH), poke(CR, size << 8 | PREPARE | ENABLE)]
        lines += [*around(cycles, SR), poke(CR, size << 8 | MODES["ecb"] | ENABLE)]
        lines += [poke(DIN, 0)] * 4 + around(cycles, SR)
    flags = [value & (BUSY | OUT_NOT_EMPTY) for value in monitor_reads("stm32f439", lines)]
    assert flags == [BUSY, 0, BUSY, OUT_NOT_EMPTY] * 3


def test_aes_engine_takes_51_or_75_cycles_and_59_or_82_for_a_key():
    lines = []
    for size, key_cycles, block_cycles in [(0, 59, 51), (1 << 18, 82, 75)]:
        lines += [poke(AES, size), *(poke(AES_KEY + 4 * word, 0) for word in range(12))]
        lines += [poke(AES, size | AES_PREPARE | 1), *around(key_cycles, AES_SR), poke(AES_ICR, 1)]
        lines += [poke(AES, size | AES_DECRYPT | 1), *[poke(AES_DIN, 0)] * 4]
        lines += [*around(block_cycles, AES_SR), poke(AES_ICR, 1)]
    assert [value & 1 for value in monitor_reads("stm32u5a5", lines)] == [0, 1] * 4


def test_a_stock_engine_marks_the_interval_that_uses_it():
    stock = "stock: Miscellaneous.NRF52840_ECB @ sysbus 0x4000F000"
    interval = [peek(0xE0001004), peek(0xE0001FDC)]
    lines = [
        f'machine LoadPlatformDescriptionFromString "{stock}"',
        "timing WatchUnmodelledEngine stock",
        *[*interval, poke(0x4000F504, RAM), *interval, *interval],
    ]
    assert monitor_reads("nrf52840", lines)[1::2] == [0, 2, 0]
