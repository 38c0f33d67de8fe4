"""Prints what CMake needs of a provider folder's library.toml, as JSON.

    manifest.py FOLDER [.config]

With Zephyr's .config, `absent` says what the library needs and the board lacks.
"""

import json
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):  # noqa: UP036
    import tomllib
else:
    # Zephyr 4.3 still runs on Python 3.10, where its requirements bring this.
    import tomli as tomllib

FEATURES = Path(__file__).parents[2] / "catalogue" / "features.toml"


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except ValueError as error:
        sys.exit(f"error: {file} is not valid TOML in UTF-8: {error}")


def _names(manifest: Mapping[str, Any], key: str) -> list[str]:
    names = manifest.get(key, [])
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        sys.exit(f'error: {key}: expected a list of names, as in {key} = ["dsp"]')
    return names


def _absence(manifest: Mapping[str, Any], config: str) -> str:
    enabled = set(re.findall(r"^CONFIG_(\w+)=y$", config, re.MULTILINE))
    features = _read(FEATURES)

    def has(need: str) -> bool:
        node = re.sub(r"\W", "_", need.upper())
        return not enabled.isdisjoint(features.get(need.lower(), [f"DT_HAS_{node}_ENABLED"]))

    unmet = [need for need in _names(manifest, "needs") if not has(need)]
    if (choices := _names(manifest, "needs_any")) and not any(map(has, choices)):
        unmet.append(" or ".join(choices))
    return f"it needs {' and '.join(unmet)}, which this board lacks" if unmet else ""


def main(folder: str, config: str = "") -> None:
    manifest = _read(Path(folder, "library.toml"))
    licence = " ".join(str(manifest.get("licence", "")).split())
    absent = _absence(manifest, Path(config).read_text("utf-8", "replace")) if config else ""
    print(json.dumps({"licence": licence, "absent": absent}))


if __name__ == "__main__":
    main(*sys.argv[1:])
