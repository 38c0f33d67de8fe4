"""The timing model as firmware sees it, in a plain Renode set up as the manual says."""

import os
import re
import subprocess

import pytest

from cipherbench import cache, system
from cipherbench.bench import renode
from cipherbench.catalogue import accuracy
from thumb import CHIP_LAYOUT, assemble

MANUAL = (cache.PROJECT / "docs/internals/timing-model.md").read_text("utf-8")
PLATFORM = """
cpu: CPU.CortexM @ sysbus { cpuType: "cortex-m4f"; nvic: nvic }
nvic: IRQControllers.NVIC @ sysbus 0xE000E000 { -> cpu@0 }
flash: Memory.MappedMemory @ sysbus 0x08000000 { size: 0x10000 }
ram: Memory.MappedMemory @ sysbus 0x20000000 { size: 0x10000 }
"""
# Each `sample` stores ticks, instructions and flags. The firmware runs twice, with a reset between.
FIRMWARE = """
.macro sample function
    ldr r4, =\\function; bl sample
.endm
.macro set address, value
    ldr r0, =\\address; ldr r1, =\\value; str r1, [r0]
.endm
.word 0x20010000, boot; .fill 13, 4, 0; .word tick
function boot
    ldr r0, =0x20000000; ldr r1, [r0]; adds r2, r1, #1; str r2, [r0]
    lsls r1, #8; adds r0, #4; adds r7, r0, r1; mov r8, r2
    cpsid i
    sample empty
    set BASE, 1
    sample empty
    sample long
    set 0x40023C00, 0x705
    sample long
    sample long
    set 0xE000E014, 19997; set 0xE000E018, 0; set 0xE000E010, 7
    cpsie i; wfi; ldr r0, =4001; 1: subs r0, #1; bne 1b; cpsid i
    sample long
    sample dsp
    ldr r0, =WINDOW; ldr r0, [r0]; str r0, [r7]
    mov r0, r8; cmp r0, #2; beq 2f
    set 0xE000ED0C, 0x05FA0004
    2: b 2b
    .ltorg
function sample
    push {r5, r6, lr}; ldr r5, =COUNT
    ldr r6, [r5]; blx r4; ldr r0, [r5]
    subs r0, r6; ldr r3, =WINDOW; ldr r1, [r3, #4]; ldr r2, [r3, #8]; stm r7!, {r0-r2}
    pop {r5, r6, pc}
    .ltorg
function empty; bx lr
function long
    movs r0, #50; 1: .rept 100; adds r1, #1; .endr; subs r0, #1; bne 1b; bx lr
function dsp; uadd8 r0, r0, r0; bx lr
function tick; .rept 400; add.w r0, r0, #1; .endr; bx lr
"""
SAMPLES = ["stopped", "empty", "long", "cold", "warm", "after_interrupts", "dsp"]
LONG_INSTRUCTIONS = 1 + 50 * 102 + 1
DWT = {"BASE": 0xE0001000, "COUNT": 0xE0001004, "WINDOW": 0xE0001FD4}
TIM2 = {"BASE": 0x40000000, "COUNT": 0x40000024, "WINDOW": 0x400003F4}


def from_manual(language):
    (block,) = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
    return block


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    """Return each machine's two boots, each as a dictionary of (ticks, instructions, flags)."""
    folder = tmp_path_factory.mktemp("counter")
    documented = from_manual("repl")
    timer = documented.replace("0xE0001000", "0x40000000") + '    counter: "stm32-tim2"\n'
    variants = {
        "m4": (documented, DWT, "0.0001"),
        "m4_cut_often": (documented, DWT, "0.00000037"),
        "m0plus": (timer.replace("cortex-m4", "cortex-m0plus"), TIM2, "0.0001"),
        "m7": (documented.replace("cortex-m4", "cortex-m7"), DWT, "0.0001"),
    }
    script = [from_manual("resc").replace("PATH/TO/cipherbench", str(cache.PROJECT))]
    for name, (timing, addresses, quantum_s) in variants.items():
        symbols = "".join(f".set {symbol}, {value}\n" for symbol, value in addresses.items())
        assemble(folder / f"{name}.elf", symbols + FIRMWARE, CHIP_LAYOUT)
        (folder / f"{name}.repl").write_text(PLATFORM + timing)
        script += [
            f'mach create; machine LoadPlatformDescription "{name}.repl"; logLevel 3',
            f'sysbus LoadELF "{name}.elf"; macro reset "cpu VectorTableOffset 0x08000000"',
            f'runMacro $reset; emulation SetGlobalQuantum "{quantum_s}"',
            'emulation SetGlobalAdvanceImmediately true; emulation RunFor "0.004"',
            "sysbus ReadBytes 0x20000004 0x200; Clear",
        ]
    (folder / "test.resc").write_text("\n".join(script))
    found = renode.obtain()
    log = folder / "log"
    with (
        log.open("wb") as output,
        system.started(
            [*found.command, "--console", "--disable-gui", "--plain", "-e", "quit", "test.resc"],
            cwd=folder,
            env={**os.environ, **found.env, "XDG_CONFIG_HOME": str(folder), "TMPDIR": str(folder)},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        process.wait(renode.START_TIMEOUT_S)
    said = log.read_text("utf-8", "replace")
    memory = bytes.fromhex("".join(re.findall(r"\b0x([0-9A-F]{2}),", said)))
    assert len(memory) == 0x200 * len(variants), said
    words = memoryview(memory).cast("I").tolist()
    boots = [
        {name: tuple(words[start + 3 * i :][:3]) for i, name in enumerate(SAMPLES)}
        | {"signature": words[start + 3 * len(SAMPLES)]}
        for start in range(0, len(words), 0x40)
    ]
    return {name: boots[2 * i :][:2] for i, name in enumerate(variants)}


def test_the_counter_stands_still_until_enabled(machines):
    assert [boots[0]["stopped"][0] for boots in machines.values()] == [0] * len(machines)


def test_the_window_gives_the_version_and_exact_instructions(machines):
    for first, _ in machines.values():
        assert first["signature"] == 0xCB710000 | accuracy.MODEL_VERSION
        assert first["empty"][1] == 3
        assert first["long"][1] == 2 + LONG_INSTRUCTIONS


def test_cycles_are_those_of_the_core(machines):
    """Both cores take two cycles for each of the 49 branches back."""
    for core in ("m4", "m0plus"):
        boot = machines[core][0]
        assert boot["long"][0] - boot["empty"][0] == LONG_INSTRUCTIONS - 1 + 49


def test_the_flash_follows_the_firmware_and_interrupts_leave_no_trace(machines):
    boot = machines["m4"][0]
    assert boot["cold"][0] > boot["warm"][0] >= boot["long"][0]
    assert boot["after_interrupts"] == boot["warm"]


def test_a_reset_starts_afresh(machines):
    for first, second in machines.values():
        assert first == second


def test_figures_do_not_depend_on_where_renode_cuts_blocks(machines):
    assert machines["m4_cut_often"] == machines["m4"]


def test_an_instruction_without_a_rule_flags_its_own_sample_only(machines):
    boot = machines["m0plus"][0]
    assert [name for name in SAMPLES if boot[name][2]] == ["dsp"]
    assert boot["dsp"][2] == 1
    assert machines["m4"][0]["dsp"][2] == 0


def test_a_core_without_a_model_counts_instructions_and_says_so(machines):
    count = 2 + LONG_INSTRUCTIONS
    assert machines["m7"][0]["cold"] == (count, count, 1 << 31)
