"""What a compiler warns of stops nobody but the project's own CI, and Clang builds for RISC-V."""

from own_code import QEMU, provider, row

STRICT = {"CIPHERBENCH_WERROR": "1"}
LENIENT = {"CIPHERBENCH_WERROR": ""}


def test_a_new_warning_in_our_code_stops_only_our_ci(cli, tmp_path):
    request = ("run", *QEMU, *provider(tmp_path, "mine"), "--no-footprint")
    fussy = ("--", "-DEXTRA_CFLAGS=-Wpadded")
    assert row(cli(*request, *fussy, env=LENIENT, status=0), "mine")["status"] == "ok"
    assert "-Werror=padded" in cli(*request, *fussy, env=STRICT, status=2).err


def test_a_warning_in_a_users_provider_stops_nobody(cli, tmp_path):
    own = provider(tmp_path, "mine", "#warning not finished\nstatic int unused;")
    run = cli("run", *QEMU, *own, "--no-footprint", env=STRICT, status=0)
    assert row(run, "mine")["status"] == "ok"


def test_clang_builds_and_links_for_hazard3(cli, tmp_path):
    check = "#if !(__clang__ && __riscv_zbb)\n#error\n#endif\nstatic volatile uint64_t big = 7;"
    own = provider(tmp_path, "mine", check, "big % (big - 2) != 2")  # Needs the right libgcc.
    board = ("-b", "rpi_pico2/rp2350a/hazard3", "--compiler", "clang")
    run = cli("run", *QEMU, *own, *board, status=0)
    assert 500 < int(row(run, "mine")["flash_bytes"]) < 4000
