"""The self-signed certificate that lets a phone's browser film.

People accept it once on each phone, so it is kept for as long as it can be. A new address is no
reason for a new one: a browser's warning, and its being waved through, cover the name too.
"""

import ssl
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

FILE_NAME = "certificate.pem"
LIFETIME = timedelta(days=820)
"""Apple refuses more than 825 days."""
RENEWED_WITH_LEFT = timedelta(days=30)
_CLOCK_SLACK = timedelta(days=2)


def tls_context(data_dir: Path, hosts: Iterable[str], now: datetime) -> ssl.SSLContext:
    """With the kept certificate, unless that is missing, damaged or running out."""
    path = data_dir / FILE_NAME
    with suppress(OSError, ValueError):
        # One from the future is kept: that is a Pi's clock, which has no battery.
        expires = x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc
        if now < expires - RENEWED_WITH_LEFT:
            return _loaded(path)
    with tempfile.NamedTemporaryFile(dir=data_dir, delete=False) as draft:  # for this user only
        draft.write(_key_and_certificate(hosts, now))
    Path(draft.name).replace(path)
    return _loaded(path)


def _loaded(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def _key_and_certificate(hosts: Iterable[str], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Farkle scorekeeper")])
    names = [_general_name(host) for host in dict.fromkeys(hosts) if host.isascii()]
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - _CLOCK_SLACK)
        .not_valid_after(now - _CLOCK_SLACK + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host)
