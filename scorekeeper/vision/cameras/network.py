"""A camera on the network, such as a phone running an IP-camera app."""

import ipaddress
import logging
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from threading import Event
from urllib.parse import SplitResult, quote, unquote, urlsplit

import cv2
import httpx

from scorekeeper.vision.cameras.capture import BACKENDS, backend, on_time, paced_shots, released
from scorekeeper.vision.cameras.mjpeg import decode_newest, split_jpegs
from scorekeeper.vision.cameras.source import LOOKS_PER_SECOND, TIMEOUT_S, CameraError, Captures

_WEB_SCHEMES = ("http", "https")
_SCHEMES = (*_WEB_SCHEMES, "rtsp", "rtsps")
_HOW_TO_WRITE = (
    "The camera's address should look like http://HOST:PORT/video or "
    "rtsp://NAME:PASSWORD@HOST/stream. In a password, write / as %2F, ? as %3F, "
    "# as %23 and @ as %40."
)

# It notes each request's address, and some cameras take the password there.
logging.getLogger("httpx").setLevel(logging.WARNING)


class NetworkCamera:
    """Only its host and port are ever shown, since some cameras take the password in the path.

    For the same reason no library's exception gets out of here: they quote the address.
    """

    live = True

    def __init__(self, address: str) -> None:
        self.address = address
        self._url = _parse(address)
        self._host = self._url.netloc.rpartition("@")[2] if self._url else ""
        self.name = f"Network camera {self._host}".strip()

    @classmethod
    def from_form(cls, address: str, user: str, password: str) -> "NetworkCamera":
        """As people type it: http:// may be left out, and the login needs no escaping."""
        address = address.strip()
        url = _parse(address if "://" in address else f"http://{address}")
        if url is None or any(character.isspace() for character in url.netloc.rpartition("@")[2]):
            raise CameraError(_HOW_TO_WRITE)
        if user.strip() or password:
            login = f"{quote(user.strip(), safe='')}:{quote(password, safe='')}"
            url = url._replace(netloc=f"{login}@{url.netloc.rpartition('@')[2]}")
        return cls(url.geturl())

    def shots(self, stop: Event) -> Captures:
        if self._url is None:
            raise CameraError(_HOW_TO_WRITE)
        try:
            if self._url.scheme in _WEB_SCHEMES:
                yield from self._web_shots(self._url, stop)
            else:
                yield from self._video_shots(self._url)
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, cv2.error) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise CameraError(f"{self.name} has no valid HTTPS certificate.") from None
        raise CameraError(
            f"{self.name} sends no picture. Check that its app is running and on the same "
            "Wi-Fi, and that the address and any password are right."
        )

    def _web_shots(self, url: SplitResult, stop: Event) -> Captures:
        with httpx.Client(
            auth=_login(url),
            verify=_tls_for(url.hostname or ""),
            timeout=TIMEOUT_S,
            follow_redirects=True,
            trust_env=False,  # A proxy would carry the picture out of the house.
        ) as client:
            with self._get(client, url) as response:
                kind = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
                if kind == "text/html":
                    raise CameraError(
                        f"{self.name} answers with a web page. Give the address of its video, "
                        "which often ends in /video."
                    )
                if kind.startswith("multipart/") or kind.endswith(("mjpeg", "motion-jpeg")):
                    yield from decode_newest(split_jpegs(response.iter_bytes()))
                    return
            if kind == "image/jpeg":
                yield from decode_newest(self._snapshots(client, url, stop))
                return
        yield from self._video_shots(url)

    def _snapshots(self, client: httpx.Client, url: SplitResult, stop: Event) -> Iterator[bytes]:
        while not stop.wait(1 / LOOKS_PER_SECOND):
            with self._get(client, url) as response:
                yield next(split_jpegs(response.iter_bytes()), b"")

    @contextmanager
    def _get(self, client: httpx.Client, url: SplitResult) -> Iterator[httpx.Response]:
        """Logs in with Basic, and from then on with Digest if the camera asks for that."""
        address = url._replace(netloc=self._host).geturl()
        with client.stream("GET", address) as response:
            challenge = response.headers.get("WWW-Authenticate", "").lower()
            if not ("digest " in challenge and isinstance(client.auth, httpx.BasicAuth)):
                yield self._accepted(response)
                return
        client.auth = httpx.DigestAuth(*_login(url) or ("", ""))
        with client.stream("GET", address) as response:
            yield self._accepted(response)

    def _accepted(self, response: httpx.Response) -> httpx.Response:
        if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise CameraError(
                f"{self.name} wants the right name and password, as in http://NAME:PASSWORD@HOST."
            )
        if not response.is_success:
            raise CameraError(
                f"{self.name} answers with error {response.status_code}. "
                "Check the stream's address in its app."
            )
        return response

    def _video_shots(self, url: SplitResult) -> Captures:
        if BACKENDS.streams is None:
            raise CameraError(
                f"{self.name} sends video that OpenCV cannot play on an Intel Mac. "
                "Give the http:// address of its MJPEG stream, or use a phone as the camera."
            )
        settings = (
            *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, 2 * TIMEOUT_S * 1000),
            *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, TIMEOUT_S * 1000),
            *(cv2.CAP_PROP_N_THREADS, 1),  # Each further decoding thread holds back one frame.
        )
        opened = cv2.VideoCapture(url.geturl(), backend(BACKENDS.streams), settings)
        with released(opened) as capture:
            yield from on_time(paced_shots(capture), capture)


def _login(url: SplitResult) -> tuple[str, str] | None:
    return None if url.username is None else (unquote(url.username), unquote(url.password or ""))


def _parse(address: str) -> SplitResult | None:
    """None where the host cannot be told from the password for certain."""
    try:
        url = urlsplit(address)
        plain = url.hostname and url.port != 0 and "@" not in url.path + url.query + url.fragment
    except ValueError:
        return None
    return url if plain and url.scheme in _SCHEMES else None


def _tls_for(host: str) -> ssl.SSLContext | bool:
    """No authority certifies an address inside a house, so cameras there sign for themselves."""
    try:
        at_home = ipaddress.ip_address(host).is_private
    except ValueError:
        at_home = host == "localhost" or host.endswith(".local")
    return False if at_home else ssl.create_default_context()
