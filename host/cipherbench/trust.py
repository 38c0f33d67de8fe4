"""The certificate authorities that every download trusts: the system's, and those the user names.

This needs only the standard library, since it serves the script that installs the rest.
"""

import contextlib
import os
import re
import ssl
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_DISTRIBUTIONS = ("/etc/ssl/certs", "/etc/pki/tls/certs/ca-bundle.crt")
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----")
_REFUSAL = re.compile(
    r"certificate[ _]verif|invalid peer certificate|UnknownIssuer|SSL certificate", re.IGNORECASE
)


def _in(*places: str) -> list[str]:
    """Return the certificates in these files, and in these folders of OpenSSL's."""
    found = []
    for place in map(Path, filter(None, places)):
        for file in sorted(place.glob("*.[0-9]")) if place.is_dir() else [place]:
            with contextlib.suppress(OSError):
                found += _PEM.findall(file.read_text("ascii", "replace"))
    return found


def _named() -> list[str]:
    return [place for name in _VARIABLES for place in os.environ.get(name, "").split(os.pathsep)]


def certificates(*more: str) -> str:
    """Return them as PEM. To most programs, SSL_CERT_FILE would hide the system's."""
    built_in = ssl.get_default_verify_paths()
    places = (built_in.openssl_cafile, built_in.openssl_capath, *_DISTRIBUTIONS, *_named(), *more)
    return "\n".join(dict.fromkeys(_in(*places)))


@contextlib.contextmanager
def environment(*more: str) -> Iterator[dict[str, str]]:
    """Yield the variables with which pip, git and conda's installer trust them too."""
    names = ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT"]
    # Git has the system's already, or those of its own configuration.
    names += ["GIT_SSL_CAINFO"] if any(_named()) else []
    text = certificates(*more, os.environ.get("GIT_SSL_CAINFO", ""))
    with tempfile.TemporaryDirectory(prefix="cipherbench-") as folder:
        (bundle := Path(folder, "trusted.pem")).write_text(text, "ascii")
        yield dict.fromkeys(names if text else (), str(bundle))


def advice(failure: str, otherwise: str = "Check the network") -> str:
    """Return the next step after a download failed with these words, without a full stop."""
    if not _REFUSAL.search(failure):
        return otherwise
    file = os.environ.get("SSL_CERT_FILE", "")
    step = "set SSL_CERT_FILE to a PEM file with its CA, or add that to the system's"
    if file and not _in(file):
        step += f" ({file} has no PEM certificate, or cannot be read)"
    return f"The server's certificate is not trusted. If a company's proxy signs it, {step}"


def pip_install(python: Path, *arguments: str | Path) -> str:
    """Install packages. Returns nothing, or pip's last words and the next step."""

    def pip(*words: str | Path, env: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [python, "-m", "pip", *words],
            env=os.environ | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )

    configured = re.findall(r"\.cert='(.*)'", pip("config", "list", env={}).stdout)
    with environment(*configured) as env:
        done = pip("install", "-q", *arguments, env=env)
    last = done.stdout.splitlines()[-25:]
    return "\n".join([*last, f"{advice(done.stdout)}."]) if done.returncode else ""
