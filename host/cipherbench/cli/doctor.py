"""`cipherbench doctor`."""

import click


@click.command("doctor")
def command() -> int:
    """Check this machine, and say how to get what is missing. It installs nothing."""
    from cipherbench.terminal import checkup

    return checkup.show()
