"""What is decided for a Zephyr board with no entry, from Kconfig outputs and SDKs made up here."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cipherbench.catalogue import boards, libraries
from cipherbench.errors import Unusable
from cipherbench.firmware import build, outcome
from cipherbench.firmware.configure import emulation, facts
from cipherbench.firmware.fetch import sdk, workspace
from cipherbench.firmware.records import Compiled

M0 = 'CONFIG_ARCH="arm"\nCONFIG_CPU_CORTEX_M=y\nCONFIG_SERIAL_HAS_DRIVER=y\n'
M4 = M0 + "CONFIG_ARMV7_M_ARMV8_M_MAINLINE=y\nCONFIG_CPU_CORTEX_M4=y\n"
RISCV = 'CONFIG_ARCH="riscv"\nCONFIG_RISCV=y\nCONFIG_SERIAL_HAS_DRIVER=y\n'
QEMU = (
    "cd /b && {} -nographic -machine virt -bios none -net none -pidfile qemu.pid "
    "-chardev stdio,id=con,mux=on -serial chardev:con -mon chardev=con,mode=readline "
    "-icount shift=6,align=off,sleep=off -rtc clock=vm -no-reboot -smp cpus=2 "
    '-kernel "/my build/zephyr/zephyr.elf"'
)


def described(config, **runs):
    return facts.described(boards.named("some_board"), facts.settings(config), runs)


def offered(config):
    board = described(config)
    return {each.name for each in libraries.built_in() if each.runs_on(board, "zephyr")}


def test_assembly_and_engines_go_where_the_board_has_what_they_need():
    assert "mbedtls" in offered(M0) & offered(RISCV)
    assert not {"wolfcrypt-asm", "nrf-ecb"} & (offered(M0) | offered(RISCV))
    assert "wolfcrypt-asm" in offered(M4)
    assert "nrf-ecb" not in offered(M4 + "# CONFIG_DT_HAS_NORDIC_NRF_ECB_ENABLED is not set\n")
    assert "nrf-ecb" in offered(M4 + "CONFIG_DT_HAS_NORDIC_NRF_ECB_ENABLED=y\n")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ('CONFIG_ARCH="posix"\n', "time stands still"),
        (M4 + "CONFIG_BIG_ENDIAN=y\n", "big-endian"),
        ('CONFIG_ARCH="arm"\n', "no UART or USB serial port"),
    ],
)
def test_a_board_that_cannot_work_gets_its_reason(config, words):
    with pytest.raises(Unusable, match=words):
        described(config)


def test_the_emulator_is_the_one_that_zephyr_would_start(tmp_path):
    script = tmp_path / "my board.resc"
    script.write_text("mach create\n# showAnalyzer uart1\nshowAnalyzer uart0\n")
    renode = f"cd /b && renode --port -2 -e '$elf=@/b/zephyr.elf; include @{script}; s'"
    qemu = QEMU.format("/sdk/bin/qemu-system-xilinx-aarch64")
    machine = described(RISCV, renode=renode, qemu=qemu).qemu
    assert machine.system == "xilinx-aarch64"
    assert " ".join(machine.arguments) == "-machine virt -bios none -smp cpus=2 -kernel {elf}"
    stock = described(RISCV, renode=renode)
    assert (stock.emulator, stock.renode) == ("Renode", False)
    assert stock.stock_renode == boards.StockRenode(script, "sysbus.uart0")
    other = described(M4, armfvp="cd /b && FVP")
    assert (other.emulator, other.other_emulators) == ("", ("armfvp",))


@pytest.mark.parametrize(
    ("config", "system"),
    [(M4, "arm"), (RISCV, "riscv32"), (RISCV + "CONFIG_64BIT=y\n", "riscv64")],
)
def test_a_qemu_that_is_not_installed_yet_is_still_named(config, system):
    assert described(config, qemu=QEMU.format("QEMU-NOTFOUND")).qemu.system == system


@pytest.mark.parametrize(
    "images",
    [
        "-device loader,file=/b/zephyr/tfm_merged.hex",
        "-device loader,file=/b/remote.elf -kernel /b/zephyr/zephyr.elf",
        "-kernel /b/zephyr/zephyr-qemu-locore.elf",
    ],
)
def test_a_board_that_boots_other_images_has_no_emulator(images):
    assert not described(M4, qemu=f"cd /b && qemu-system-arm {images}").emulator


def test_the_emulators_are_read_from_the_builds_run_targets(tmp_path):
    (tmp_path / "build.ninja").write_text(
        "rule do\n  command = $words\n"
        "build zephyr.elf: do\n  words = link\n"
        "build zephyr/start: do zephyr.elf\n  words = qemu-system-arm -M virt\n"
        "build run_qemu: phony zephyr/start\nbuild run: phony run_qemu\n"
    )
    assert emulation.commands(tmp_path) == {"qemu": "qemu-system-arm -M virt"}


def test_the_pico_2_has_its_names_of_every_zephyr():
    for core in ("m33", "hazard3"):
        assert boards.canonical(f"rpi_pico2/rp2350a/{core}_0") == f"rpi_pico2/rp2350a/{core}"


def test_an_engine_is_left_out_in_an_emulator_that_may_not_have_it():
    board = described(M4 + "CONFIG_DT_HAS_NORDIC_NRF_ECB_ENABLED=y\n").as_emulated()
    assert board.has("thumb2")
    assert not board.has("nordic,nrf-ecb")
    assert boards.named(boards.DEFAULT).as_emulated().has("nordic,nrf-ecb")


def test_what_does_not_fit_a_small_board_is_skipped_unless_it_was_named(monkeypatch):
    class Small(build.Builder):
        def __init__(self, recipe, used, keep_in):
            self.recipe, self.libraries, self.folder = recipe, used, keep_in
            offers = {each.name: [one.name for one in each.offered_in.values()] for each in used}
            compiled = {name: Compiled(name=name, offers=its) for name, its in offers.items()}
            self.stock = SimpleNamespace(compiled=compiled, base=SimpleNamespace(piece_bytes=512))

        def close(self):
            pass

        def images(self, orders, sized):
            big = [order for order in orders if order.library.name == "mbedtls"]
            held = {order.case: range(512) for order in orders if order not in big}
            contents, folder = build.Contents(self.libraries, held), self.folder
            image = build.Image(contents, folder, "", folder, self.recipe, self.stock.compiled)
            return [image], dict.fromkeys(big, build.TooBig("it needs 4 bytes more RAM"))

    monkeypatch.setattr(build, "Builder", Small)
    two = [each for each in libraries.built_in() if each.name in ("mbedtls", "tinycrypt")]
    cases = [case for each in two for case in each.cases if case.algorithm == "aes-128/cbc"]
    recipe = build.Recipe(described(M0), "zephyr")
    with build.images(recipe, two, cases) as images:
        reasons = outcome.absent(images, cases)
    assert {case.provider for case in reasons} == {"mbedtls"}
    assert all("does not fit" in reason for reason in reasons.values())
    with (
        pytest.raises(Unusable, match="does not fit"),
        build.images(recipe, two, cases, ["mbedtls/*", "tinycrypt/*"]),
    ):
        pass


@given(
    st.dictionaries(st.from_regex(r"[A-B_]{1,8}", fullmatch=True), st.text("ay1 =#/", max_size=8)),
    st.sampled_from(["\n", "\r\n"]),
)
def test_settings_come_back_as_written(values, end):
    text = "".join(f'# {name}=n{end}CONFIG_{name}="{value}"{end}' for name, value in values.items())
    assert facts.settings(text) == values


@pytest.fixture
def sdks(tmp_path, monkeypatch):
    for name in "ZEPHYR_SDK_INSTALL_DIR", "ZEPHYR_TOOLCHAIN_VARIANT", "CROSS_COMPILE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(sdk, "_PARENTS", ("~",))

    def install(version, *compilers):
        for compiler in compilers:
            (tmp_path / f"zephyr-sdk-{version}" / compiler).mkdir(parents=True)

    return install


def arguments(folder, wanted, architecture):
    (folder / "SDK_VERSION").write_text(f"{wanted}\n")
    return " ".join(workspace.Workspace(folder, folder).arguments_for(architecture))


def test_each_zephyr_gets_the_sdk_that_it_wants(sdks, tmp_path):
    sdks("0.16.9", "arm-zephyr-eabi")
    sdks("0.17.4", "arm-zephyr-eabi")
    sdks("1.0.1", "gnu/arm-zephyr-eabi")
    assert arguments(tmp_path, "0.17.4", "arm").endswith("zephyr-sdk-0.17.4")
    assert arguments(tmp_path, "1.0.0", "arm").endswith("zephyr-sdk-1.0.1")
    assert sdk.find("arm").prefix("arm").endswith("1.0.1/gnu/arm-zephyr-eabi/bin/arm-zephyr-eabi-")


def test_an_sdk_without_arm_serves_other_cores(sdks, tmp_path, capsys):
    sdks("0.17.4", "riscv64-zephyr-elf", "xtensa-espressif_esp32_zephyr-elf")
    for architecture in "riscv", "xtensa":
        assert arguments(tmp_path, "0.17.4", architecture).endswith("zephyr-sdk-0.17.4")
    assert "-DTOOLCHAIN_HAS_PICOLIBC=ON" in arguments(tmp_path, "0.17.4", "arm")
    assert "has no compiler for arm" in capsys.readouterr().err


def test_an_sdk_that_is_passed_over_is_named_with_the_one_that_is_wanted(sdks, tmp_path):
    sdks("1.0.1", "gnu/xtensa-dc233c_zephyr-elf")
    with pytest.raises(Unusable, match=r"is 1\.0\.1, and this Zephyr wants 0\.17\.4"):
        arguments(tmp_path, "0.17.4", "xtensa")


def test_a_users_toolchain_is_left_alone(sdks, tmp_path, monkeypatch):
    sdks("0.17.4", "arm-zephyr-eabi")
    monkeypatch.setenv("ZEPHYR_TOOLCHAIN_VARIANT", "llvm")
    assert "TOOLCHAIN" not in arguments(tmp_path, "0.17.4", "arm")
