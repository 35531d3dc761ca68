from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509

from scorekeeper.server.certificate import FILE_NAME, LIFETIME, RENEWED_WITH_LEFT, tls_context

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def kept(folder, now=NOW, hosts=("192.0.2.1", "farkle.local", "küche.local")):
    tls_context(folder, hosts, now)
    return x509.load_pem_x509_certificate((folder / FILE_NAME).read_bytes())


def test_it_is_what_apple_asks_for_and_only_its_owner_can_read_the_key(tmp_path):
    made = kept(tmp_path)
    extension = made.extensions.get_extension_for_class
    names = [str(name.value) for name in extension(x509.SubjectAlternativeName).value]
    assert names == ["192.0.2.1", "farkle.local"]
    assert list(extension(x509.ExtendedKeyUsage).value) == [x509.ExtendedKeyUsageOID.SERVER_AUTH]
    assert not extension(x509.BasicConstraints).value.ca
    assert made.signature_hash_algorithm.name == "sha256"
    assert made.not_valid_before_utc < NOW - timedelta(days=1)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert [(f.name, f.stat().st_mode & 0o777) for f in tmp_path.iterdir()] == [(FILE_NAME, 0o600)]


def test_it_is_kept_through_a_new_address_and_a_wrong_clock_until_it_runs_out(tmp_path):
    first = kept(tmp_path)
    assert kept(tmp_path, NOW + timedelta(days=700), ["192.0.2.2"]) == first
    assert kept(tmp_path, NOW - timedelta(days=700)) == first
    assert kept(tmp_path, NOW + LIFETIME - RENEWED_WITH_LEFT) != first


@pytest.mark.parametrize("part", [slice(0, 0), slice(0, -100), slice(100, None)])
def test_a_damaged_one_is_replaced(tmp_path, part):
    first, file = kept(tmp_path), tmp_path / FILE_NAME
    file.write_bytes(file.read_bytes()[part])
    assert kept(tmp_path) != first
