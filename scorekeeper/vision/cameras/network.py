"""A camera on the network, such as a phone running an IP-camera app."""

import ipaddress
import ssl
import urllib.request
from base64 import b64encode
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from threading import Event
from urllib.error import HTTPError, URLError
from urllib.parse import SplitResult, quote, unquote, urlsplit

import cv2

from scorekeeper.vision.cameras.capture import paced_shots, released
from scorekeeper.vision.cameras.mjpeg import CHUNK_BYTES, MAX_JPEG_BYTES, decode_wanted, split_jpegs
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, TIMEOUT_S, CameraError, Shots

_WEB_SCHEMES = ("http", "https")
_SCHEMES = (*_WEB_SCHEMES, "rtsp", "rtsps")


class NetworkCamera:
    """Only its host and port are ever shown, since some cameras take the password in the path.

    For the same reason no library's exception gets out of here: they quote the address.
    """

    live = True

    def __init__(self, address: str) -> None:
        self._url = _parse(address)
        self._host = self._url.netloc.rpartition("@")[2] if self._url else ""
        self.name = f"Network camera {self._host}".strip()

    def shots(self, stop: Event) -> Shots:
        if self._url is None:
            raise CameraError(
                "The camera's address should look like http://HOST:PORT/video or "
                "rtsp://NAME:PASSWORD@HOST/stream. In a password, write / as %2F, ? as %3F, "
                "# as %23 and @ as %40."
            )
        try:
            if self._url.scheme in _WEB_SCHEMES:
                yield from self._web_shots(self._url, stop)
            else:
                yield from _ffmpeg_shots(self._url)
        except HTTPError as refusal:
            refusal.close()
            raise CameraError(self._explain(refusal.code)) from None
        except (OSError, HTTPException, ValueError, cv2.error) as error:
            if isinstance(error, URLError) and isinstance(error.reason, ssl.SSLError):
                raise CameraError(f"{self.name} has no valid HTTPS certificate.") from None
        raise CameraError(
            f"{self.name} sends no picture. Check that its app is running and on the same "
            "Wi-Fi, and that the address and any password are right."
        )

    def _explain(self, status: int) -> str:
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return (
                f"{self.name} wants the right name and password, as in http://NAME:PASSWORD@HOST."
            )
        return f"{self.name} answers with error {status}. Check the stream's address in its app."

    def _web_shots(self, url: SplitResult, stop: Event) -> Shots:
        with self._get(url) as response:
            kind = response.headers.get_content_type()
            if kind == "text/html":
                raise CameraError(
                    f"{self.name} answers with a web page. Give the address of its video, "
                    "which often ends in /video."
                )
            if kind.startswith("multipart/") or kind.endswith(("mjpeg", "motion-jpeg")):
                chunks = iter(lambda: response.read1(CHUNK_BYTES), b"")
                yield from decode_wanted(split_jpegs(chunks))
                return
        if kind == "image/jpeg":
            yield from decode_wanted(self._snapshots(url, stop))
        else:
            yield from _ffmpeg_shots(url)

    def _snapshots(self, url: SplitResult, stop: Event) -> Iterator[bytes]:
        while not stop.wait(1 / LOOKS_PER_SECOND):
            with self._get(url) as response:
                yield response.read(MAX_JPEG_BYTES)

    def _get(self, url: SplitResult) -> HTTPResponse:
        address = quote(url._replace(netloc=self._host).geturl(), safe="%/:?=&;,+[]!$'()*")
        request = urllib.request.Request(address)
        digest = urllib.request.HTTPDigestAuthHandler()
        if url.username is not None:
            user, password = unquote(url.username), unquote(url.password or "")
            token = b64encode(f"{user}:{password}".encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {token}")
            digest = _DigestLogin(address, user, password)
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),  # A proxy would carry the picture out of the house.
            urllib.request.HTTPSHandler(context=_tls_for(url.hostname or "")),
            digest,
        )
        response: HTTPResponse = opener.open(request, timeout=TIMEOUT_S)
        return response


class _DigestLogin(urllib.request.HTTPDigestAuthHandler):
    def __init__(self, address: str, user: str, password: str) -> None:
        logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
        logins.add_password(None, address, user, password)
        super().__init__(logins)


def _parse(address: str) -> SplitResult | None:
    """None where the host cannot be told from the password for certain."""
    try:
        url = urlsplit(address)
        plain = url.hostname and url.port != 0 and "@" not in url.path + url.query + url.fragment
    except ValueError:
        return None
    return url if plain and url.scheme in _SCHEMES else None


def _tls_for(host: str) -> ssl.SSLContext:
    """No authority certifies an address inside a house, so cameras there sign for themselves."""
    try:
        at_home = ipaddress.ip_address(host).is_private
    except ValueError:
        at_home = host == "localhost" or host.endswith(".local")
    if not at_home:
        return ssl.create_default_context()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def _ffmpeg_shots(url: SplitResult) -> Shots:
    settings = (
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 2 * TIMEOUT_S * 1000),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_S * 1000),
        *(cv2.CAP_PROP_N_THREADS, 1),  # Each further decoding thread holds back one frame.
    )
    with released(cv2.VideoCapture(url.geturl(), cv2.CAP_FFMPEG, settings)) as capture:
        yield from paced_shots(capture)
