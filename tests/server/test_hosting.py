"""The plain and the secure port, over real sockets."""

import socket
import ssl
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPSConnection

import pytest
from flask import request

from calibration.rigs.server_process import PATIENCE_SECONDS
from scorekeeper.server import hosting
from scorekeeper.server.certificate import FILE_NAME
from tests.server.asking import start
from tests.serving import HOST, serving_securely

ROOM = 8


@pytest.fixture
def ports(app, data_dir, monkeypatch):
    """Room for few connections, and no time-out that could make more."""
    monkeypatch.setattr(hosting, "MAX_CONNECTIONS", ROOM)
    monkeypatch.setitem(hosting._SETTINGS, "connection_limit", 2 * ROOM)
    monkeypatch.setitem(hosting._SETTINGS, "channel_timeout", 100 * PATIENCE_SECONDS)

    @app.post("/api/echo")
    def echo():
        request.max_content_length = hosting.MAX_UPLOAD_BYTES
        return request.get_data(), {"Seen": f"{request.scheme} {request.remote_addr}"}

    with serving_securely(app, data_dir) as both:
        yield both


@pytest.fixture
def connect(ports, data_dir):
    trust = ssl.create_default_context(cafile=data_dir / FILE_NAME)

    def connect(secure, **options):
        options["timeout"] = PATIENCE_SECONDS
        if secure:
            return closing(HTTPSConnection(HOST, ports[1], context=trust, **options))
        return closing(HTTPConnection(HOST, ports[0], **options))

    return connect


def echo(connection, body=b"{}"):
    connection.request("POST", "/api/echo", body, {"Content-Type": "application/json"})
    return connection.getresponse()


def test_the_secure_port_carries_megabytes_both_ways_and_knows_who_asks(connect):
    body = bytes(range(256)) * 30_000
    with connect(secure=True) as connection:
        for _ in range(2):
            answer = echo(connection, body)
            assert answer.read() == body
        assert answer.headers["Seen"] == f"https {HOST}"


def test_the_secure_port_streams_events_as_they_come(client, connect):
    game = start(client)
    with connect(secure=True) as connection:
        connection.request("GET", f"{game}/events")
        stream = connection.getresponse()
        assert stream.readline().startswith(b"retry:")
        assert stream.readline().startswith(b"data:")


@pytest.mark.parametrize(
    ("port", "sent"),
    [
        (0, b""),
        (0, b"POST /api/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"),
        (1, b""),
        (1, b"\x16\x03\x01\x02\x00\x01"),
    ],
    ids=["idle", "half a body", "no handshake", "half a handshake"],
)
def test_stalled_connections_hold_nobody_up_and_end_no_stream(client, ports, connect, port, sent):
    game = start(client)
    with connect(secure=False) as watching, ExitStack() as stalled:
        watching.request("GET", f"{game}/events")
        stream = watching.getresponse()
        for _ in range(10 * ROOM):
            connection = stalled.enter_context(socket.create_connection((HOST, ports[port])))
            with suppress(ConnectionError):  # it has made way already
                connection.sendall(sent)
        # In this order, the stalled have all been let in before the other port is tried.
        for secure in (port, not port):
            with connect(secure) as connection:
                assert echo(connection).status == 200
        client.delete(game)
        assert b"event: gone" in stream.read()


def test_a_refused_certificate_and_plain_http_on_the_secure_port_log_nothing(
    ports, connect, caplog
):
    with pytest.raises(ssl.SSLCertVerificationError), closing(HTTPSConnection(HOST, ports[1])) as c:
        c.connect()
    with pytest.raises(ConnectionError), closing(HTTPConnection(HOST, ports[1])) as c:
        echo(c)
    with connect(secure=True) as connection:
        assert echo(connection).status == 200
    assert [record for record in caplog.records if record.name == "waitress"] == []
