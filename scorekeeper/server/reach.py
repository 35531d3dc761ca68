"""How another device reaches this running server, for the links and QR codes that it hands out."""

from functools import lru_cache
from urllib.parse import urlsplit

import segno
from flask import abort, current_app, request

from scorekeeper.server import addresses


def hosts() -> list[str]:
    """The likeliest first. An address that the asking device has just used is no guess."""
    *numbers, name = addresses.hosts(current_app.config["LISTENING_ON"])
    return [*sorted(numbers, key=lambda host: host != asked_host()), name]


def asked_host() -> str:
    return urlsplit(request.host_url).hostname or ""


def plain_url(host: str) -> str:
    return addresses.url(host, current_app.config["PORTS"]["http"])


def secure_url(host: str) -> str:
    if "https" not in current_app.config["PORTS"]:
        abort(422, "That needs HTTPS, which did not start. The scorekeeper's window says why.")
    return addresses.url(host, current_app.config["PORTS"]["https"], "https")


@lru_cache(maxsize=64)
def qr_code(link: str) -> str:
    return segno.make_qr(link).svg_data_uri(light="white", omitsize=True)
