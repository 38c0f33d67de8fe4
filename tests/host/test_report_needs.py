"""The report's filter and its controls, in Chromium and in Firefox."""

import json
import random
import re
from dataclasses import astuple

import pytest
from msgspec.structs import replace

from cipherbench import cache
from cipherbench.analysis import answers, licences, memory, store
from cipherbench.analysis.choice import Limits
from cipherbench.html import page as report
from cipherbench.html import picks
from synthetic import DESKTOP, EMULATED, IMAGE, MBEDTLS, MODELLED, footprint, results, row

pytest_plugins = ["browsers"]

LICENCES = {
    "mbedtls": "Apache-2.0 OR GPL-2.0-or-later",
    "mbedtls-hw": "Apache-2.0 OR GPL-2.0-or-later",
    "psa": "(MIT OR GPL-2.0-only) AND BSD-3-Clause",
    "libtomcrypt": "LicenseRef-Public-Domain OR WTFPL",
    "nettle": "LGPL-3.0-or-later",
    "wolfcrypt": "GPL-3.0-or-later, or commercial",
    "wolfcrypt-asm": "MIT AND GPL-3.0-only",
    "mine": "",
}
GNU = ("nettle", "wolfcrypt", "wolfcrypt-asm")
TASKS = (
    "aes-128/gcm/encrypt",
    "aes-128/gcm/decrypt",
    "aes-256/gcm/encrypt",
    "aes-128/ccm/encrypt",
    "camellia-128/gcm/encrypt",
    "ascon-128/aead/encrypt",
    "chacha20-256/poly1305/encrypt",
    "aes-128/cbc/encrypt",
    "aes-256/ctr/encrypt",
    "des-56/cbc/encrypt",
    "3des-168/cbc/encrypt",
    "aes-128/cmac/digest",
    "sha-256/hash/digest",
)
TIMINGS = ({}, {"leaks_time": True}, {"leaks_time": False}, {"unobserved": True})


def varied(seed, target=MODELLED, tasks=TASKS):
    """A run with ties, near ties, gaps and every kind of unknown."""
    rng, rows, linked = random.Random(seed), [], []
    for provider in LICENCES:
        for task in rng.sample(tasks, len(tasks) - 1):
            fields = {"engine": provider == "mbedtls-hw", **rng.choice(TIMINGS)}
            if re.search("cm/|aead|poly", task):
                fields |= {"aad": 13, "tag": 8 if "ccm" in task else 16, "nonce": 12}
            if rng.random() < 0.8:
                fields |= {"stack_bytes": 100, "context_bytes": 200, "heap_bytes": 0}
            if rng.random() < 0.9:
                linked.append(
                    footprint(provider, 512 * rng.randint(1, 9), 100 * rng.randint(0, 9), task)
                )
            fixed, per_byte = rng.choice((0, 900)), rng.choice((40, 40, 40.5, 44, 90, 200))
            noise = 0 if target.deterministic else rng.choice((0.002, 0.3))
            for size in (16, 256, 1024)[rng.random() < 0.1 :]:
                costs = ((fixed + per_byte * size) * (1 + noise * rng.random()) for _ in range(9))
                rows.append(row(f"{provider}/{task}", size, samples=tuple(costs), **fields))
        setup = {"deferred": rng.choice((0, 640)), "engine": provider == "mbedtls-hw"}
        rows.append(row(f"{provider}/aes-128/cbc/setkey-encrypt", 0, **setup))
    libraries = tuple(
        replace(MBEDTLS, name=name, providers=(name,), licence=licence)
        for name, licence in LICENCES.items()
    )
    image = replace(IMAGE, libraries=libraries)
    return results(*rows, footprints=tuple(linked), images=(image,), target=target)


def part(*names):
    return lambda row: all(name in re.split("[/-]", row.case) for name in names)


def spelt(meant, *texts):
    return dict.fromkeys(texts, meant)


FILTERS = {
    **spelt(
        part("aes", "128", "gcm"),
        *("AES-128-GCM", "aes128gcm", "aes 128-bit gcm", "*/aes-128/gcm/*", '"aes 128 gcm"'),
        *("(aes-128/gcm or", "AES-GCM-128", "AES_128_GCM", "aes 128 gcm", "aes128gcm16"),
    ),
    **spelt(part("aes", "gcm"), "AES-GCM", "aesgcm", "AES/GCM", "gcm-aes", "rijndael gcm"),
    **spelt(part("ccm"), "AES-CCM", "ccm8", "AES-128-CCM-8", "tag 8"),
    **spelt(part("cmac"), "AES-CMAC", "cmac-aes", "omac", "mac", "MACs"),
    **spelt(part("sha"), "SHA256", "SHA 256", "sha2", "SHA-2", "hash", "hashes"),
    **spelt(part("chacha20"), "ChaCha20-Poly1305", "chachapoly", "chacha", "poly1305"),
    **spelt(part("3des"), "tdes", "TDEA", "Triple DES", "triple-des", "des3", "3DES", "DES-EDE3"),
    **spelt(part("setkey"), "key setup", "keysetup", "key schedule", "setkey"),
    **spelt(part("wolfcrypt"), "wolfssl", "wolfSSL", "wolf"),
    **spelt(part("mbedtls"), "mbedtls", "Mbed TLS", "mbed-tls"),
    **spelt(part("asm"), "asm", "assembly"),
    **spelt(part("decrypt"), "decrypt", "decryption", "dec"),
    **spelt(lambda r: r.tag, "aead", "AEADs", "authenticated", "authenticated encryption"),
    **spelt(lambda r: r.engine, "hardware", "HW", "engine", "accelerator", "-software"),
    **spelt(lambda r: not r.engine, "software", "-hardware"),
    **spelt(lambda r: r.id.provider not in GNU, "-gpl", "not GPL", "-copyleft"),
    **spelt(lambda r: r.id.provider in GNU, "gpl", "copyleft", "GPLv3"),
    **spelt(lambda r: r.id.provider not in (*GNU, "mine"), "permissive"),
    **spelt(lambda r: r.size == 16, "16-byte", "16 bytes", "16B", "16-octet"),
    **spelt(lambda r: r.size == 1024, "1K", "1024", "1 KiB", "1,024 bytes", "1-kb", "size=1k"),
    **spelt(lambda r: r.size != 1024, "-1 KiB", "-1024", "not 1k", "\N{EN DASH}1K", "!1024B"),
    **spelt(lambda r: False, "zzz", "aria", "rsa", "AES-GCM-SIV", "ecb", "sha-1"),
    "apache": part("mbedtls"),
    "lgpl": part("nettle"),
    "des": part("des"),
    "tomcrypt": part("libtomcrypt"),
    "aes 256": part("aes", "256"),
    "aes 256 B": lambda r: part("aes")(r) and r.size == 256,
    "-256": lambda r: r.size != 256 and not part("256")(r),
    "16,100": lambda r: r.size == 16,
    "-3des": lambda r: not part("3des")(r),
    "psa aes or ascon": lambda r: part("psa", "aes")(r) or part("psa", "ascon")(r),
    "gcm,ccm -(psa | nettle)": lambda r: "cm/" in r.case and r.id.provider not in ("psa", "nettle"),
    "(psa gcm) OR 3DES": lambda r: part("psa", "gcm")(r) or part("3des")(r),
    "size>256": lambda r: r.size > 256,
    ") - [\\": lambda r: True,
}
COUNTS = """(texts) => texts.map((value) => {
    Object.assign(document.querySelector("#rows [type=search]"), { value }).oninput();
    return document.querySelector("#rows output").value;
})"""


def counts(page, texts):
    found = page.call(COUNTS, list(texts))
    numbers = (int(re.sub(r"\D", "", text.rpartition(" ")[2]) or 0) for text in found)
    return dict(zip(texts, numbers, strict=True))


def test_the_filter_finds_what_is_meant(opened):
    run = varied(1)
    meant = {text: sum(bool(test(one)) for one in run.rows) for text, test in FILTERS.items()}
    assert counts(opened(run), FILTERS) == meant


def test_the_filter_knows_the_hashes_and_what_is_built_on_them(opened):
    tasks = "sha-256/hash sha-384/hash sha-512/hash sha-256/hmac aes-128/cmac".split()
    rows = [row(f"x/{task}/digest", size) for task in tasks for size in (384, 512)]
    page = opened(results(*rows, row("x/sha-256/hkdf/derive", 384)))
    meant = {
        **spelt(2, "SHA-384", "sha 384", "sha512", "SHA 512", "HMAC-SHA256", "hmac"),
        **spelt(1, "HKDF-SHA-256", "hkdf", "kdf", "key derivation", "derive"),
        "mac": 4,
        "sha2": 9,
    }
    assert counts(page, meant) == meant


def test_a_name_finds_no_other_algorithm_in_a_run_that_lacks_it(opened):
    page = opened(results(row("libtomcrypt/des-56/cbc/encrypt")))
    assert counts(page, ["tdes", "3des", "des"]) == {"tdes": 0, "3des": 0, "des": 1}
    names = ("x/3des-168/cbc/encrypt", "x/aes-128/cbc/encrypt", "x-soft/aes-128/cbc/encrypt")
    page = opened(results(*map(row, names), target=DESKTOP))
    assert counts(page, ["des", "AES-NI", "hardware"]) == {"des": 0, "AES-NI": 1, "hardware": 1}


@pytest.mark.parametrize(("seed", "target"), [(2, MODELLED), (3, EMULATED), (4, DESKTOP)])
def test_the_page_picks_what_python_picks_within_any_limits(opened, seed, target):
    run, rng = varied(seed, target), random.Random(seed)
    asked = [
        (
            rng.choice((None, 16, 256, 1024)),
            Limits(
                rng.choice((None, 512 * rng.randint(1, 9))),
                rng.choice((None, 100 * rng.randint(3, 12))),
                rng.random() < 0.3,
                rng.random() < 0.3,
            ),
        )
        for _ in range(150 if target.deterministic else 25)
    ]
    script = """(asked) => JSON.stringify(asked.map(([size, flash, ram, permissive, constant]) =>
        DATA.runs[0].jobs.map((job) => cardOf(job, { size, flash, ram, permissive, constant }))
            .filter((card) => card.lines.length)))"""
    shown = json.loads(opened(run).call(script, [(size, *astuple(one)) for size, one in asked]))
    field = answers.entrants(run)
    for (size, limits), cards in zip(asked, shown, strict=True):
        ours = [picks.card(one, target) for one in answers.among(field, target, size, limits)]
        assert cards == ours, (size, limits)
    said = ["Level with", "passed over", "At 16 B", "None here", "leaks)"]
    said.append("as fast as" if target.deterministic else "Cannot tell from")
    assert [words for words in said if words not in str(shown)] == []


def test_the_answers_read_the_same_with_scripts_and_without(opened):
    run = varied(5)
    plain = "(html) => new DOMParser().parseFromString(html, 'text/html').querySelector('.picks').textContent"  # noqa: E501
    page = opened(run)
    without = page.call(plain, report.render([run]))
    assert "".join(without.split()) == "".join(page.text(".picks").replace("Markdown", "").split())


def test_the_controls_narrow_the_answers_and_the_rows_alike(opened):
    run = store.load(cache.PROJECT / "examples" / "results" / "nrf52840dk")
    page, limits = opened(run), Limits(4096, 600, permissive=True)
    page.choose(".run [name='need.job']", "aead")
    page.choose(".run [name='need.size']", "256")
    page.choose(".run [name='need.licence']", "permissive")
    page.find(".run [name='need.flash']").send_keys("4 KiB")
    page.find("#rows [name='need.ram']").send_keys("600")
    answer = answers.of(run, 256, limits)[0]
    assert page.texts(".picks code") == [pick.chosen.row.case for pick in answer.picks]
    assert page.texts(".overall:not([hidden])") == []
    needs, licence_of = memory.by_row(run), licences.by_provider(run)
    within = [
        one.case
        for one in run.rows
        if one.tag and one.size == 256 and licences.is_permissive(licence_of[one.id.provider])
        if needs[one.key].flash_bytes <= 4096 and needs[one.key].ram_bytes <= 600
    ]
    assert sorted(page.texts("#rows td.case")) == sorted(within) != []
    assert "256 B" in page.text("#chart-implementations figcaption")

    page.fill(".run [name='need.flash']", "1")
    assert "Nothing in this run is known to meet" in page.text(".picks")
    page.fill(".run [name='need.flash']", "lots")
    assert "The Flash limit is not applied" in page.text(".run .needs")
    assert "Flash at most" not in page.text(".picks")
    page.click(".run .needs button", "Clear")
    assert len(page.texts(".picks .choices")) == len(answers.of(run))


def test_whatever_names_a_leaking_case_says_so_and_unknown_is_not_safe(opened):
    timings = {"leaky": {"leaks_time": True}, "sound": {"leaks_time": False}, "unseen": {}}
    rows = [
        row(f"{name}/{algorithm}/encrypt", size, size * (9 + rank), engine=not rank, **fields)
        for rank, (name, fields) in enumerate(timings.items())
        for algorithm in ("aes-128/cbc", "aes-256/cbc")
        for size in (16, 1024)
    ]
    page = opened(results(*rows, target=DESKTOP))
    lines = ".choices tr, .overall td, .overall + .answer tr, .data tr, svg text, svg title"
    naming = [text for text in page.texts(f"{lines}, #chart-note") if "leaky" in text]
    assert len(naming) > 30 and [text for text in naming if "leaks" not in text] == []
    assert not [text for text in page.texts("svg text, #rows tr") if re.match("sound.*leaks", text)]
    assert counts(page, ["leaks", "constant time", "unknown"]) == {
        "leaks": 4,
        "constant time": 4,
        "unknown": 4,
    }
    page.visit("#rows?need.timing=constant")
    named = page.texts(".picks code, #rows td.case")
    assert {case.partition("/")[0] for case in named} == {"sound"}
