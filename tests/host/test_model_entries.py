"""A plain Renode, with no host tool, reads the cores and memory profiles as the host does."""

import os
import re
import shutil
import subprocess

import msgspec

from cipherbench import entries
from cipherbench.bench import renode
from cipherbench.catalogue import models

SHOW = '''python """
from System import AppDomain
types = [each.GetType("Antmicro.Renode.Peripherals.Cipherbench.Entries") for each in AppDomain.CurrentDomain.GetAssemblies()]
out = open("ANSWER", "w")
for kind in "Cores", "Memories":
    for pair in filter(None, types)[0].GetProperty(kind).GetValue(None):
        for field in pair.Value.GetType().GetFields():
            print >>out, "entry", kind, pair.Key, field.Name, field.GetValue(pair.Value)
out.close()
"""
'''  # noqa: E501
SPELLINGS = (
    "\ufeff# has_flash = false\r\n  wait_states=+3 # = 4\r\n'line_bytes' = 0b1_0000\r\n"
    "controller = 'UnifiedCache'\r\nbridge_end = 0xE000_0000\r\ntag_cycles = 0o10\r\n"
)


def fields(kind, named):
    return {
        (kind, name, key.title().replace("_", "")): str(value)
        for name, entry in named.items()
        for key, value in msgspec.structs.asdict(entry).items()
    }


def test_every_value_and_default_is_the_hosts(tmp_path):
    copy = tmp_path / "with spaces"
    shutil.copytree(renode.FOLDER, copy / "renode")
    added = shutil.copytree(models.FOLDER, copy / "catalogue") / "memories/added.toml"
    added.write_bytes(SPELLINGS.encode())
    script = tmp_path / "show.resc"
    # Renode's log may break into a line on its console, so the answer goes to a file.
    answer = tmp_path / "entries.txt"
    show = SHOW.replace("ANSWER", answer.as_posix())
    script.write_text(f"include {renode.quoted(copy / 'renode/models.resc')}\n{show}")
    found = renode.obtain()
    command = [*found.command, "--console", "--disable-gui", "--plain"]
    command += ["-e", f"include {renode.quoted(script)}\nquit"]
    env = {**os.environ, **found.env, "XDG_CONFIG_HOME": str(tmp_path)}
    said = subprocess.run(command, env=env, input="", capture_output=True, text=True).stdout
    assert answer.exists(), said[-2000:]
    lines = re.findall(r"entry (\w+) (\S+) (\w+) (\S+)", answer.read_text())
    read = {line[:3]: line[3] for line in lines if line[2] != "Aliases"}

    cores = {each: core for name, core in models.cores().items() for each in (name, *core.aliases)}
    memories = {**models.memories(), "added": entries.read(added, models.Memory)}
    assert read.items() >= fields("Memories", memories).items()
    assert read.items() <= (fields("Cores", cores) | fields("Memories", memories)).items()
    assert {name for kind, name, _ in read if kind == "Cores"} == set(cores)
