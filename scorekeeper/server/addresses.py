"""The names and addresses that this machine goes by on the local network.

They are read at each use, since the Wi-Fi can come up or change while the table runs. Nothing is
sent or looked up to find them.
"""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, ip_address
from pathlib import Path

import ifaddr

EVERY_ADDRESS = ("0.0.0.0", "::")

# What routers put after a machine's name. No outsider can make a name under these.
_HOME_DOMAINS = (
    *("local", "lan", "home", "home.arpa", "internal", "localdomain", "localnet"),
    *("fritz.box", "speedport.ip", "attlocal.net", "mynetworksettings.com", "station"),
)
_RESOLVER_SETTINGS = Path("/etc/resolv.conf")

# Linux and macOS give an adapter a short name; Windows describes it in words.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|lx[cd]|podman|cni|bridge1|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|virtual|vmware|vpn|tunnel|wintun|wireguard|tailscale|zerotier|nordlynx|hamachi|anyconnect"
    r"|bluetooth|loopback",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless|wlan|802\.11", re.IGNORECASE)
_VIRTUALBOX_HOST_ONLY = IPv4Network("192.168.56.0/24")
_POINT_TO_POINT_BITS = 31


def _short_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def local_name() -> str:
    return f"{_short_name()}.local"


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return address == "localhost"


def is_ours(host: str) -> bool:
    """Whether a browser may call us this. An outsider can point a name here, but not a number."""
    with suppress(ValueError):
        return bool(ip_address(host))
    host = host.removesuffix(".")
    if host in ("localhost", socket.gethostname().lower(), _short_name()):
        return True
    name, _, domain = host.partition(".")
    return name == _short_name() and (domain in _HOME_DOMAINS or domain in _router_domains())


def _router_domains() -> list[str]:
    """The domains that this network gave the machine when it joined. Windows has no such file."""
    try:
        settings = _RESOLVER_SETTINGS.read_text(encoding="ascii", errors="replace").lower()
    except OSError:
        return []
    lines = re.findall(r"^(?:search|domain)\s([^#;\n]*)", settings, re.MULTILINE)
    return [domain.removesuffix(".") for line in lines for domain in line.split()]


def hosts(listening_on: str = EVERY_ADDRESS[0]) -> list[str]:
    """Where other devices can reach us, the likeliest first and the `.local` name last."""
    if listening_on not in EVERY_ADDRESS:
        return [listening_on]
    ranked = sorted(
        (_unlikeliness(adapter.nice_name, ip, each.network_prefix), str(ip))
        for adapter in _adapters()
        for each in adapter.ips
        if isinstance(each.ip, str)
        and not ((ip := IPv4Address(each.ip)).is_loopback or ip.is_link_local)
    )
    return [*(host for _, host in ranked), local_name()]


def _adapters() -> Iterable[ifaddr.Adapter]:
    try:
        return ifaddr.get_adapters()
    except OSError:  # The machine's own browser can still keep score.
        return []


def _unlikeliness(adapter: str, ip: IPv4Address, prefix_bits: int) -> tuple[bool, ...]:
    return (
        bool(_VIRTUAL.search(adapter))
        or ip in _VIRTUALBOX_HOST_ONLY
        or prefix_bits >= _POINT_TO_POINT_BITS,
        not ip.is_private,
        not _WIRELESS.search(adapter),
        not str(ip).startswith("192.168."),
    )


def url(host: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def addresses(port: int, listening_on: str = EVERY_ADDRESS[0]) -> list[str]:
    return [url(host, port) for host in hosts(listening_on)]
