"""Providers as users write them, each made from the AES of examples/my-aes."""

from conftest import ROOT

EXAMPLE = (ROOT / "examples/my-aes/my_aes.c").read_text()
AES = EXAMPLE.partition("/* The library's name")[0]
QEMU = ("-b", "mps2/an385", "--runtime", "bare", "--sizes", "64", "-o", "out")


def offer(name, crypt="encrypt", init="init"):
    return (
        f"CB_OFFER({name}, AES, ECB, CB_128, CB_ENCRYPT, .context_bytes = sizeof(struct aes), "
        f".init = {init}, .setkey = setkey, .crypt = {crypt});\n"
    )


def provider(folder, name, code="", first="0", files=None):
    """Write a provider that runs `first` before each message, and fails unless that is 0."""
    folder.mkdir(exist_ok=True, parents=True)
    checked = f"({first}) ? 7 : encrypt(context, message)"
    text = (
        f"{AES}{code}\nstatic int crypt(void *context, struct cb_message *message)\n"
        f'{{ return {checked}; }}\nCB_LIBRARY("{name}", "1", "");\n{offer(name, "crypt")}'
    )
    for file, content in {"aes.c": text, **(files or {})}.items():
        (folder / file).parent.mkdir(exist_ok=True, parents=True)
        (folder / file).write_text(content, "utf-8")
    return ("--provider", folder, "--only", f"{name}/*/encrypt")


def row(run, name):
    return run.row(f"{name}/aes-128/ecb/encrypt", 64)


def library(run, name):
    libraries = (each for image in run.results["images"] for each in image["libraries"])
    return next(each for each in libraries if each["name"] == name)
