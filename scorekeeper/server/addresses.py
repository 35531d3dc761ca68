"""The names and addresses that this machine goes by on the local network."""

import socket
from ipaddress import ip_address

import ifaddr

_HOME_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale")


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
    try:
        ip_address(host)
    except ValueError:
        names = {_short_name() + domain for domain in _HOME_DOMAINS}
        return host.removesuffix(".") in {*names, "localhost", socket.gethostname().lower()}
    return True


def addresses(port: int) -> list[str]:
    """Where other devices can reach us, the likeliest first and the `.local` name last."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), not ip.is_private, str(ip))
        for adapter in ifaddr.get_adapters()
        for ip in (ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str))
        if not ip.is_loopback and not ip.is_link_local
    ]
    hosts = [*(host for _, _, host in sorted(found)), local_name()]
    return [f"http://{host}:{port}" for host in hosts]
