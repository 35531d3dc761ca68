"""The app under its real server, on free loopback ports."""

import threading
from contextlib import contextmanager
from datetime import UTC, datetime

from scorekeeper.server.certificate import tls_context
from scorekeeper.server.hosting import hosting, listen

HOST = "127.0.0.1"


@contextmanager
def serving(app, listener=None):
    """A `listener` that is given stays open afterwards, so that its port is nobody else's."""
    others = set(threading.enumerate())
    with listener.dup() if listener else listen(HOST, 0) as own, hosting(app, own):
        (loop,) = (each for each in set(threading.enumerate()) - others if each.name == "http")
        yield own.getsockname()[1]
    loop.join()  # Stopping waits only briefly, and this one must not answer the next test.


@contextmanager
def serving_securely(app, data_dir, ports=(0, 0)):
    """Gives the plain port and the secure one."""
    app.config["LISTENING_ON"] = HOST
    tls = tls_context(data_dir, [HOST], datetime.now(UTC))
    with (
        listen(HOST, ports[0]) as plain,
        listen(HOST, ports[1], tls) as secure,
        hosting(app, plain, secure),
    ):
        yield plain.getsockname()[1], secure.getsockname()[1]
