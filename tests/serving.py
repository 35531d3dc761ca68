"""The app under its real server, on a free loopback port."""

from contextlib import contextmanager

from scorekeeper.server.hosting import hosting, listen


@contextmanager
def serving(app, port=0):
    with listen("127.0.0.1", port) as listener, hosting(app, listener):
        yield listener.getsockname()[1]
