"""The examples that `tune` writes, each wrapped as a provider and verified by the engine in QEMU.

With CIPHERBENCH_ALL_VECTORS set, that is every cipher's. Otherwise it is a sample.
"""

import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

from cipherbench.bench import emulators
from cipherbench.cases import Shape
from cipherbench.catalogue import boards, plan
from cipherbench.catalogue import libraries as catalogue
from cipherbench.catalogue.offers import offer_name
from cipherbench.firmware import build, callers, recipe, relink
from cipherbench.workflows import runner
from cipherbench.workflows.tune import example

BOARD = boards.named("mps2/an385")
SAMPLE = (
    r".*" if os.environ.get("CIPHERBENCH_ALL_VECTORS") else r".*/(aes-128/(?!e|.f)|cha|asc|sha).*"
)
IN_AN_IMAGE = 30
ARGUMENTS = {
    "digest": "m->in, m->size_bytes, m->tag",
    "aead": "m->iv, m->aad, m->aad_bytes, m->in, m->out, m->size_bytes, m->tag",
    "chained": "m->iv, m->in, m->out, m->size_bytes",
    "plain": "m->in, m->out, m->size_bytes",
}


def wrapped(library, case, alias):
    """Return a file with an offer for one direction of one example."""
    shape = Shape().of(case)
    chained = "chained" if case.mode_entry.chained else "plain"
    form = "digest" if case.digests else "aead" if case.authenticated else chained
    lengths = f"k->tag_bytes != {shape.tag} || k->nonce_bytes != {shape.nonce}"
    text = example.text(library, case, shape, 0, BOARD).replace(
        "\nint tuned_", "\nstatic int tuned_"
    )
    return f"""{text}
#include <cipherbench/provider.h>
CB_LIBRARY("example", "", "");
static int wrap_key(void *c, const struct cb_key *k)
{{
    if ({lengths if case.authenticated else 0}) return CB_UNSUPPORTED;
    return {"tuned_set_key(k->bytes)" if case.key_bytes else 0};
}}
static int wrap_message(void *c, struct cb_message *m)
{{
    return tuned_{case.op}({ARGUMENTS[form]});
}}
CB_OFFER({alias.provider}, {case.cipher.upper()}, {case.mode.upper()}, CB_{case.key_bits},
    CB_{case.op.upper()}, .context_bytes = 4, .setkey = wrap_key, .crypt = wrap_message);
"""


def image_of(kit, library, originals):
    """Return an image with an offer for each alias."""
    objects = [
        kit.compile(
            callers.offering(kit, library, case), ["-DCB_FOOTPRINT"], wrapped(library, case, alias)
        )
        for alias, case in originals.items()
    ]
    names = [f"cb_offer_{offer_name(alias)}" for alias in originals]
    table = kit.compile(
        kit.like_the_engine(Path("examples.c")),
        [],
        f'#include "engine/port.h"\nextern const struct cb_offer {", ".join(names)};\n'
        f"const struct cb_offer *const cb_offers[] = {{&{', &'.join(names)}}};\n"
        f"const size_t cb_offer_count = {len(names)};\n",
    )
    elf = kit.scratch() / "examples.elf"
    kit.link_image([table, kit.seal(library, objects, elf.with_suffix(".o"))], [], elf)
    subprocess.run([kit.tool("objcopy"), "-Obinary", elf, elf.with_suffix(".bin")], check=True)
    held = build.Contents((replace(library, cases=tuple(originals)),))
    return build.Image(held, elf, build.build_id(elf), elf.parent)


def test_every_example_gives_the_right_answers(tmp_path):
    made = recipe.make(BOARD, "bare", catalogue.built_in())
    usable = [each for each in made.libraries if each.runs_on(BOARD, "bare")]
    libraries = [build.at_hand(made, e) for e in usable if (e.folder / "example.toml").exists()]
    originals, images = {}, []
    with relink.kit(build.image(made, build.Contents(tuple(libraries)), tmp_path)) as kit:
        for library in libraries:
            smallest = {(c.provider, c.cipher, c.mode, c.op): c for c in reversed(library.cases)}
            cases = [c for c in smallest.values() if re.match(SAMPLE, str(c)) and not c.is_setkey]
            assert all(example.calls_the_library(library, case) for case in cases)
            for start in range(0, len(cases), IN_AN_IMAGE):
                some = enumerate(cases[start : start + IN_AN_IMAGE], len(originals))
                aliased = {replace(case, provider=f"x{number}"): case for number, case in some}
                images.append(image_of(kit, library, aliased))
                originals |= aliased
        work = plan.make((), list(originals), [48], Shape(), 1)
        run = runner.measure(work, images, lambda one: emulators.bench(BOARD, one.elf), tmp_path)
    failed = {str(originals[row.id]): row.detail for row in run.rows if row.status != "ok"}
    assert not failed and not run.skipped and len(run.rows) == len(originals) > 50
