"""A stream that is closed, or whose reader has gone, does not change the exit status."""

import os
import subprocess

import pytest

import synthetic
from cipherbench.analysis import store
from conftest import COMMAND, environment


@pytest.mark.parametrize("streams", [">&- 2>&- <&-", ">&0 2>&0", "1</dev/null 2>/dev/full"])
@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("--help", 0),
        ("list", 0),
        ("compare old old", 0),
        ("compare old new", 1),
        ("report old -o page.html", 0),
        ("compare old absent", 2),
        ("run --no-such-option", 2),
    ],
)
def test_the_status_is_the_commands_own(tmp_path, words, status, streams):
    store.save(synthetic.results(synthetic.row()), tmp_path / "old")
    store.save(synthetic.results(synthetic.row(cost=2000)), tmp_path / "new")
    reader, unread = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'exec "$@" {words} {streams}', "sh", *COMMAND]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), stdin=unread)
    os.close(unread)
    assert done.returncode == status
