"""Each kind of download, from a server on loopback whose certificate a company's CA signed."""

import hashlib
import json
import ssl
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cipherbench import trust
from cipherbench.bench import renode
from cipherbench.errors import Unusable
from cipherbench.firmware.fetch import sources

REFUSED = "certificate is not trusted.*SSL_CERT_FILE"


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Serves tmp_path, and yields its address. The CA is tmp_path/ca.pem."""
    for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    new = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256"
    for words in (
        "-subj /CN=company -keyout ca.key -out ca.pem",
        "-subj /CN=site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1,DNS:localhost -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{new} {words}".split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem", tmp_path / "site.key")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_source_archive(site, tmp_path, monkeypatch, variable):
    (tmp_path / "a.tar").write_bytes(b"a")
    get = partial(sources._official, f"{site}/a.tar", hashlib.sha256(b"a").hexdigest(), tmp_path)
    with pytest.raises(Unusable) as refusal:
        get()
    assert "certificate is not trusted" in trust.advice(str(refusal.value))
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    assert get().read_bytes() == b"a"


def test_renode_is_asked_for_at_its_exact_release(site, tmp_path, monkeypatch):
    later = {"name": "renode-cli", "version": "1.16.2", "build": "0", "build_number": 0}
    name = "renode-cli-1.16.2-0.tar.bz2"
    (tmp_path / "noarch").mkdir()
    (tmp_path / "noarch/repodata.json").write_text(json.dumps({"packages": {name: later}}))
    monkeypatch.setattr(renode, "CHANNEL", site)
    with pytest.raises(Unusable, match=REFUSED):
        renode._install(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    with pytest.raises(Unusable, match=r"No candidates were found for .* =="):
        renode._install(tmp_path)


def test_pip(site, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "toy-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("toy-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1\n")
        wheel.writestr("toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    site = site.replace("127.0.0.1", "localhost")  # pip 25 cannot check a certificate by address.
    words = ["--dry-run", "--no-index", "--retries=0", f"{site}/toy-1-py3-none-any.whl"]
    assert "certificate is not trusted" in trust.pip_install(Path(sys.executable), *words)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert trust.pip_install(Path(sys.executable), *words) == ""


def test_a_named_file_adds_to_the_systems_and_a_useless_one_is_named(site, tmp_path, monkeypatch):
    systems = trust.certificates()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert trust.certificates().count("BEGIN") == systems.count("BEGIN") + 1
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.key"))
    assert "ca.key has no PEM certificate" in trust.advice("CERTIFICATE_VERIFY_FAILED")
    assert trust.advice("timed out") == "Check the network"
