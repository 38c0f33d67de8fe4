"""Ordinary firmware code builds and runs, and each provider keeps its own. One image has it all."""

import subprocess

import pytest
from elftools.elf.elffile import ELFFile

from cipherbench.catalogue import libraries as catalogue
from cipherbench.firmware.fetch import sources, toolchain
from own_code import AES, QEMU, offer, provider, row

STOCK = "mbedtls/aes-128/ecb/encrypt"
COPIER = "bearssl-big/aes-128/ctr/encrypt"
RAM_START = 0x20000000

FORK = """
#include <cipherbench/provider.h>
#include <mbedtls/aes.h>
static int setkey(void *context, const struct cb_key *key)
{ mbedtls_aes_init(context); return mbedtls_aes_setkey_enc(context, key->bytes, 128); }
static int crypt(void *context, struct cb_message *m)
{
    for (size_t at = 0; at < m->size_bytes; at += 16)
        mbedtls_aes_crypt_ecb(context, MBEDTLS_AES_ENCRYPT, m->in + at, m->out + at);
    return 0;
}
CB_LIBRARY("fork", "1", "");
CB_OFFER(fork, AES, ECB, CB_128, CB_ENCRYPT, .context_bytes = sizeof(mbedtls_aes_context),
         .setkey = setkey, .crypt = crypt);
"""
FORK_RECIPE = """
cipherbench_library(mbedtls SOURCES library/aes.c library/platform_util.c INCLUDES include
  DEFINES MBEDTLS_CONFIG_FILE="stddef.h" MBEDTLS_AES_C MBEDTLS_AES_ROM_TABLES
    MBEDTLS_AES_FEWER_TABLES)
"""
SLOW_MEMCPY = """
#include <stddef.h>
void *memcpy(void *to, const void *from, size_t size)
{
    for (volatile size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];
    return to;
}
"""
CXX = """
#include <cstdint>
#include <memory>
#include <vector>
struct Base { virtual int get(size_t) = 0; virtual ~Base() {} };
struct Real : Base { int get(size_t size) override { return std::vector<uint8_t>(size).at(3); } };
static std::unique_ptr<Base> made_at_boot = std::make_unique<Real>();
extern "C" int from_cxx(size_t size) { return made_at_boot ? made_at_boot->get(size) : 1; }
"""
BIG = 1024
SECTIONS = {
    "ramfunc": (".ramfunc", "code"),
    "vendorcode": (".code_in_ram", "code"),
    "saidram": (".quick", "code"),
    "saidflash": (".boot", "code"),
    "vendordata": (".fast_data", "data"),
}


def in_section(folder, name):
    section, kind = SECTIONS[name]
    where = f'__attribute__((section("{section}")))'
    code = {
        "code": f"{where} __attribute__((noipa)) static int placed_{name}(void)"
        f'{{ __asm__(".rept {BIG // 2}\\nnop\\n.endr"); return 0; }}',
        "data": f"{where} static volatile uint8_t placed_{name}[{BIG}] = {{5}};",
    }[kind]
    first = f"placed_{name}()" if kind == "code" else f"placed_{name}[0] != 5"
    recipe = {"library.cmake": "cipherbench_sections(RAM .quick FLASH .boot)\n"}
    return provider(folder / name, name, code, first, recipe if "said" in name else None)


def fork(folder):
    (mbedtls,) = (each for each in catalogue.built_in() if each.name == "mbedtls")
    folder.mkdir()
    (folder / "fork.c").write_text(FORK)
    (folder / "library.cmake").write_text(FORK_RECIPE)
    tree = sources.obtain(mbedtls).path
    return ("--provider", folder, "--source", f"fork={tree}", "--only", "fork/*/encrypt")


def prebuilt(folder):
    given = provider(folder, "prebuilt", "int vendor(void);", "vendor() != 3")
    gcc = [f"{toolchain.prefix()}gcc", "-mcpu=cortex-m3", "-mthumb", "-xc", "-c", "-", "-o", "v.o"]
    subprocess.run(gcc, input=b"int vendor(void) { return 3; }", cwd=folder, check=True)
    subprocess.run([f"{toolchain.prefix()}ar", "rc", "libvendor.a", "v.o"], cwd=folder, check=True)
    return given


def all_in_cxx(folder):
    folder.mkdir()
    text = AES.replace("(context,", "((struct aes *)context,")
    (folder / "aes.cpp").write_text(f'{text}CB_LIBRARY("whole", "1", "");\n{offer("whole")}')
    return ("--provider", folder, "--only", "whole/*/encrypt")


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    constructor = "static volatile int ready;\n"
    constructor += "__attribute__((constructor)) static void start(void) { ready = 1; }"
    words = {
        "plain": provider(folder / "plain", "plain"),
        "fork": fork(folder / "fork"),
        "sdk": provider(folder / "sdk", "sdk", files={"support.c": SLOW_MEMCPY}),
        "cxx": provider(
            folder / "cxx", "cxx", "int from_cxx(size_t);", "from_cxx(64)", {"more.cpp": CXX}
        ),
        "whole": all_in_cxx(folder / "whole"),
        "prebuilt": prebuilt(folder / "prebuilt"),
        "ctor": provider(folder / "ctor", "ctor", constructor, "!ready"),
        "tls": provider(folder / "tls", "tls", "_Thread_local volatile int t = 9;", "t != 9"),
    }
    for number in 1, 2:
        twin = f"__attribute__((weak, noipa)) int which(void) {{ return {number}; }}"
        name = f"twin{number}"
        words[name] = provider(folder / name, name, twin, f"which() != {number}")
    return words | {name: in_section(folder, name) for name in SECTIONS}


@pytest.fixture(scope="module")
def everything(given):
    return [
        *(word for words in given.values() for word in words),
        "--only",
        STOCK,
        "--only",
        COPIER,
    ]


@pytest.fixture(scope="module")
def together(cli, everything):
    return cli("run", *QEMU, *everything)


def test_every_kind_of_code_is_verified_and_has_a_footprint(together, given):
    statuses = {each["provider"]: each["status"] for each in together.rows if each["flash_bytes"]}
    assert statuses == dict.fromkeys([*given, "mbedtls", "bearssl-big"], "ok"), together.out


def test_a_row_is_the_same_alone(cli, together, given):
    for arguments in given["fork"], ("--only", STOCK, "--only", COPIER):
        for alone in cli("run", *QEMU, *arguments, status=0).rows:
            beside = together.row(alone["case"], 64)
            for column in "median", "flash_bytes", "ram_bytes":
                assert alone[column] == beside[column], (alone["case"], column)


def test_a_fork_runs_its_own_code(together):
    assert row(together, "fork")["median"] != together.row(STOCK, 64)["median"]
    assert int(row(together, "fork")["ram_bytes"]) < 100


@pytest.mark.parametrize("name", SECTIONS)
def test_what_is_in_a_ram_section_counts_as_ram(together, name):
    more = int(row(together, name)["ram_bytes"]) - int(row(together, "plain")["ram_bytes"])
    assert more == pytest.approx(0 if name == "saidflash" else BIG, abs=16)


def test_what_is_in_a_ram_section_runs_from_ram(cli, everything):
    folder = cli("run", *QEMU, *everything, "--build-only", status=0).folder
    with (folder / "out/cipherbench.elf").open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab")
        places = {n: symbols.get_symbol_by_name(f"placed_{n}")[0]["st_value"] for n in SECTIONS}
    assert {name for name, place in places.items() if place < RAM_START} == {"saidflash"}


@pytest.mark.parametrize(
    ("code", "first", "said"),
    [
        ("int absent(void);", "absent()", ["aes.c:", "`absent`", "SOURCES"]),
        ("int mbedtls_aes_init(void);", "mbedtls_aes_init()", ["no other provider's"]),
        (
            '__attribute__((section(".odd"))) const volatile int odd; '
            '__attribute__((section(".vague"), noipa)) int f(void) { return 0; }',
            "f() + odd",
            ["the section .vague", "cipherbench_sections(RAM .vague)"],
        ),
        ("#if NEVER\n" + offer("lost") + "#endif", "0", ["lost/aes-128", "#if is false"]),
        (
            "#define MAKE(n) CB_OFFER(n, AES, ECB, CB_128, CB_ENCRYPT, .crypt = encrypt)\n"
            "static const struct cb_library cb_this_library;\nMAKE(hidden);",
            "0",
            ["hidden_AES_ECB", "Write its CB_OFFER out"],
        ),
    ],
    ids=["undefined", "another provider's", "unknown section", "compiled out", "made by a macro"],
)
def test_what_cannot_be_built_is_named_with_the_next_step(cli, tmp_path, code, first, said):
    own = provider(tmp_path / "mine", "mine", code, first)
    error = cli("run", *QEMU, *own, "--only", "[ml][bo]*/aes-128/ecb/encrypt", status=2).err
    assert all(words in error for words in said), error


def test_the_runtime_may_need_a_name_that_a_provider_exports(cli, tmp_path):
    wrapper = """
    #include <stddef.h>
    static int calls;
    size_t __wrap_strlen(const volatile char *text)
    { size_t n = 0; calls++; while (text[n]) n++; return n; }
    """
    recipe = "cipherbench_export(__wrap_strlen)\n"
    recipe += "target_link_options(app PRIVATE -Wl,--wrap=strlen)\n"
    chosen = provider(tmp_path / "spy", "spy", wrapper, "calls == 0", {"library.cmake": recipe})
    assert row(cli("run", *chosen, *QEMU, status=0), "spy")["status"] == "ok"
