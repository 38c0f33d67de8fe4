"""Checks the C# under renode/ for layout and with .NET's analysers. With --fix, lays it out."""

import os
import subprocess
import sys

from cipherbench.bench import renode


def main(fix: bool) -> int:
    found = renode.from_conda_forge()
    assert found.dll
    env = {
        **os.environ,
        **found.env,
        "RENODE_DIR": str(found.dll.parent),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
        "DOTNET_NOLOGO": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }
    layout = ["format", "whitespace", "--folder"]
    # The build reports what the formatter would change, too.
    build = ["build", "--disable-build-servers", "--verbosity=quiet", "-clp:NoSummary"]
    command = [found.command[0], *(layout if fix else build)]
    return subprocess.run(command, cwd=renode.FOLDER, env=env).returncode


if __name__ == "__main__":
    sys.exit(main("--fix" in sys.argv[1:]))
