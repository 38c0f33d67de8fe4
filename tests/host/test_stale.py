"""No edit is missed, whatever the file is called and whatever its date."""

import os

import pytest

from own_code import QEMU, library, provider, row

TABLE = '.section .rodata\n.global table\ntable: .incbin "table.bin"\n'
RECIPE = "file(GLOB more ${folder}/../vendor/*.c)\ncipherbench_library(v SOURCES ${more})\n"


def edit(file, text):
    dates = file.stat()
    file.write_text(text)
    os.utime(file, ns=(dates.st_atime_ns, dates.st_mtime_ns))


def test_every_file_that_the_build_reads_is_watched_and_hashed(cli, tmp_path):
    code = (
        'static const int outside =\n#include "../.shared/value.tbl"\n;\n'
        "extern const char table[];\n__attribute__((weak)) int hook(void) { return 0; }\n"
        "int vendor(void);\n#ifndef MORE\n#define MORE 0\n#endif"
    )
    files = {
        "../.shared/value.tbl": "0",
        "table.s": TABLE,
        "table.bin": "0",
        "../vendor/b.c": "int vendor(void) { return 0; }",
        "library.cmake": RECIPE,
    }
    folder = tmp_path / "a:b #1, (c)'d" / "mine"
    own = provider(
        folder, "mine", code, "outside + table[0] - '0' + hook() + vendor() + MORE", files
    )

    def run(status):
        done = cli("run", *QEMU, *own, "--no-footprint", status=status)
        return library(done, "mine")["hash"], "Building" in done.err

    first, _ = run(0)
    assert run(0) == (first, False)
    changes = {
        "../.shared/value.tbl": "1",
        "table.bin": "1",
        "library.cmake": RECIPE.replace("SOURCES", "DEFINES MORE=1 SOURCES"),
        "new.c": "int hook(void) { return 1; }",
        "../vendor/a.c": "int vendor(void) { return 1; }",
    }
    for name, text in changes.items():
        if name in files:
            edit(folder / name, text)
        else:
            (folder / name).write_text(text)
            os.utime(folder / name, (0, 0))
        assert run(1)[0] != first, name
        if name in files:
            edit(folder / name, files[name])
        else:
            (folder / name).unlink()
    assert run(0)[0] == first


@pytest.mark.parametrize("name", ["a[1]", "a;b", "a$b"])
def test_a_path_that_cmake_would_misread_is_refused_by_name(cli, tmp_path, name):
    said = cli("run", *QEMU, *provider(tmp_path / name, "mine"), status=2).err
    assert name in said and "Rename" in said


def test_an_image_that_was_too_big_is_tried_again_after_an_edit(cli, tmp_path):
    def ballast(name, size_bytes):
        code = f'__asm__(".section .rodata.ballast\\nballast: .space {size_bytes}\\n.text");\n'
        code += "extern const volatile uint8_t ballast[];"
        return provider(tmp_path / name, name, code, "ballast[0]")

    def run(size_bytes):
        own = [*ballast("big", 600_000), *ballast("huge", size_bytes)]
        return cli("run", *QEMU, *own, "--no-footprint", status=0)

    split = run(600_000)
    assert len(split.results["images"]) == 2
    assert row(split, "big")["status"] == row(split, "huge")["status"] == "ok"
    imported = cli("import", split.folder / "out/uart.log", "-o", "out", status=0)
    assert imported.results["rows"] == split.results["rows"]
    assert "Building" not in run(600_000).err
    assert len(run(1000).results["images"]) == 1
