"""The model of Hazard3. Every count here is also what the core's RTL gives for that code."""

import subprocess

import pytest

from cipherbench.catalogue import models
from cipherbench.errors import Unusable
from cipherbench.firmware.fetch import toolchain
from cipherbench.workflows.cycles import program, timing

RETURN = 2


def loop(body, before="", turns=10):
    return f"li a4, {turns}; .balign 4; {before}; 1: {body}; addi a4, a4, -1; bnez a4, 1b"


def wide(code):
    return f".option push; .option norvc; {code}; .option pop"


def divide(operation, left, right):
    return f"li a0, {left}; li a1, {right}; {operation} a0, a0, a1"


def expect(code, value):
    """Takes a trap unless the code leaves this value in a0."""
    return (
        f"li a1, 0x12345678; li a2, 0x9abcdef0; {code}; li a1, {value}; beq a0, a1, 1f; ecall; 1:"
    )


# Without the return.
RULES = {
    "nothing": ("", 0),
    "bit_manipulation": ("rori a0, a1, 7; rev8 a0, a0; sh2add a0, a0, a1; bseti a0, a0, 3", 4),
    "multiply": ("mul a0, a0, a1; mulhu a0, a0, a1; add a0, a0, a0", 3),
    "load_then_other": ("lw a0, -4(sp); add a1, a1, a2", 2),
    "load_then_use": ("lw a0, -4(sp); add a1, a1, a0", 3),
    "load_then_constant_like_its_register": ("lw a0, -4(sp); xori a1, a1, 10", 2),
    "load_then_store_of_it": ("lw a0, -4(sp); sw a0, -8(sp)", 2),
    "load_then_store_through_it": ("sw sp, -4(sp); lw a0, -4(sp); sw a1, -8(a0)", 4),
    "load_then_branch": ("lw a0, -4(sp); bne a0, a0, 1f; nop; 1:", 4),
    "jump": ("j 1f; nop; 1: " + wide("nop"), 3),
    "jump_to_a_split_instruction": ("j 1f; nop; nop; 1: " + wide("nop"), 4),
    "loop_is_predicted": (loop("nop; nop"), 44),
    "loop_in_one_word_is_not": (loop(""), 31),
    "loop_from_the_middle_of_a_word": (loop(wide("nop; nop"), "nop"), 46),
    "inner_loop_evicts_the_outer": (
        loop("li a3, 3; 2: nop; nop; addi a3, a3, -1; bnez a3, 2b"),
        181,
    ),
    "unsigned_division": (divide("divu", -7, 3), 21),
    "division_by_a_negative": (divide("div", 7, -3), 21),
    "division_of_a_negative": (divide("rem", -7, 3), 22),
    "atomic": ("addi a1, sp, -4; amoadd.w a0, a2, (a1); add a0, a0, a0", 6),
    "exclusive_pair": ("addi a1, sp, -4; lr.w a0, (a1); sc.w a2, a3, (a1)", 4),
    "small_data_through_gp": ("lw a0, small; li a1, 77; beq a0, a1, 1f; ecall; 1:", 4),
    "pack": (expect("pack a0, a1, a2", 0xDEF05678), 9),
    "packh": (expect("packh a0, a1, a2", 0xF078), 9),
    "brev8": (expect("brev8 a0, a1", 0x482C6A1E), 9),
    "zip": (expect("zip a0, a1", 0x131C1F60), 9),
    "unzip": (expect("unzip a0, a1", 0x141646EC), 9),
    # Zcb and Zcmp, by their encodings: the assembler may be too old for them.
    "short_sext_b_then_mul": (expect("mv a0, a2; .2byte 0x9d65, 0x9d4d", 0xDCBA9880), 11),
    "short_sh_then_lh": (expect("addi a0, sp, -4; .2byte 0x8d30, 0x8568", 0xFFFFDEF0), 11),
    "push_and_pop": (
        expect("mv s1, a1; .2byte 0xb866; li s1, 0; .2byte 0xba66; mv a0, s1", 0x12345678),
        19,
    ),
    "move_pair": (expect("mv s1, a2; .2byte 0xace2", 0x9ABCDEF0), 11),
    "pop_and_return": ("mv t0, ra; jal 1f; jr t0; .balign 4; 1: .2byte 0xb842, 0xbe42", 9),
}

FAULTS = {
    "misaligned": ("lw a0, -6(sp)", "unaligned address"),
    "unmapped": ("li a0, 0x50000000; lw a0, (a0)", "0x50000000, where there is no memory"),
    "astray": ("li a0, 0x50000000; jr a0", "0x50000000, where there is no code"),
    "carryless": (".insn r 0x33, 1, 5, a0, a0, a1", "undefined on hazard3.*-march=rv32imac"),
    "floating": (".insn r 0x53, 0, 0, a0, a0, a1", "undefined on hazard3"),
    "trap": ("ecall", "raises an exception"),
    "spin": ("1: j 1b", "branches to itself"),
    "sleep": ("wfi", "waits for an interrupt"),
}


def source():
    functions = (
        f".balign 4; .globl do_{name}; .type do_{name}, @function; do_{name}: {code}; ret\n"
        for name, (code, _) in (RULES | FAULTS).items()
    )
    return ".data; .balign 4; .space 64; small: .word 77\n.text\n" + "".join(functions)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hazard3")
    (folder / "rules.s").write_text(source())
    gcc = [f"{toolchain.prefix('riscv')}gcc", *models.core("hazard3").flags.split()]
    subprocess.run([*gcc, "-nostdlib", "-edo_nothing", "rules.s"], cwd=folder, check=True)
    return program.read(folder / "a.out")


@pytest.fixture(scope="module")
def timed(built):
    names = [*RULES, *FAULTS]
    simulation = timing.Simulation(built, "hazard3", [timing.Call(f"do_{name}") for name in names])
    return dict(zip(names, timing.measure([simulation]), strict=True))


@pytest.mark.parametrize("name", RULES)
def test_rule(timed, name):
    assert timed[name].cycles == RULES[name][1] + RETURN


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(timed, name):
    assert isinstance(timed[name], Unusable)
    with pytest.raises(Unusable, match=FAULTS[name][1]):
        raise timed[name]


@pytest.mark.parametrize(
    ("core", "memory", "said"),
    [
        ("cortex-m4", "ideal", "Choose --core from hazard3"),
        ("hazard3", "stm32f4", "no model of flash"),
    ],
)
def test_a_core_or_memory_that_does_not_fit_is_refused(built, core, memory, said):
    with pytest.raises(Unusable, match=said):
        timing.measure([timing.Simulation(built, core, [timing.Call("do_nothing", memory)])])
