import ifaddr
import pytest

from scorekeeper.server import addresses

WIFI = "10.0.0.23"


@pytest.fixture
def adapters(monkeypatch):
    """The made-up machine is called Kitchen, and has the adapters that a test puts in."""
    found = {}

    def listed():
        return [
            ifaddr.Adapter(name, name, [ifaddr.IP(ip, bits, name)])
            for name, (ip, bits) in found.items()
        ]

    monkeypatch.setattr(ifaddr, "get_adapters", listed)
    monkeypatch.setattr(addresses.socket, "gethostname", lambda: "Kitchen")
    return found


@pytest.mark.parametrize(
    "real", ["Intel(R) Wi-Fi 6 AX201 160MHz", "Realtek PCIe GbE", "en0", "eth0"]
)
@pytest.mark.parametrize(
    ("other", "address"),
    [
        ("Hyper-V Virtual Ethernet Adapter", ("192.168.208.1", 20)),
        ("VirtualBox Host-Only Ethernet Adapter", ("192.168.99.1", 24)),
        ("Ethernet 3", ("192.168.56.1", 24)),
        ("Microsoft Wi-Fi Direct Virtual Adapter", ("192.168.137.1", 24)),
        ("VMware Virtual Ethernet Adapter for VMnet8", ("192.168.8.1", 24)),
        ("TAP-Windows Adapter V9", ("10.0.0.2", 24)),
        ("PANGP Virtual Ethernet Adapter", ("10.0.0.2", 24)),
        ("The office", ("10.0.0.2", 32)),
        ("Tailscale Tunnel", ("100.101.102.103", 10)),
        ("bridge100", ("192.168.64.1", 24)),
        ("docker0", ("192.168.0.1", 16)),
        ("Bluetooth Device", ("169.254.3.4", 16)),
        ("lo", ("127.0.0.1", 8)),
        ("wlan1", (("2001:db8::1", 0, 0), 64)),
    ],
)
def test_the_home_network_comes_first(adapters, real, other, address):
    adapters.update({other: address, real: (WIFI, 24)})
    assert addresses.hosts()[0] == WIFI


def test_wifi_that_comes_up_after_the_start_is_offered(adapters, client):
    assert client.get("/api/pairing").json["addresses"] == ["http://kitchen.local:80"]
    adapters["wlan0"] = (WIFI, 24)
    assert client.get("/api/pairing").json["link"].startswith(f"http://{WIFI}:80/pair")


def test_a_computer_that_cannot_list_its_adapters_still_offers_its_name(client, monkeypatch):
    def refuse():
        raise OSError("The request is not supported.")

    monkeypatch.setattr(ifaddr, "get_adapters", refuse)
    assert addresses.hosts() == [addresses.local_name()]
    assert client.get("/devices").status_code == 200


def test_an_address_that_a_device_has_reached_beats_any_guess(adapters, client):
    adapters.update(wlan0=(WIFI, 24), eth0=("10.9.9.9", 24))
    for reached, offered in (("10.9.9.9", "10.9.9.9"), ("192.0.2.1", WIFI), ("kitchen", WIFI)):
        answer = client.get("/api/pairing", headers={"Host": reached})
        assert answer.json["addresses"][0] == f"http://{offered}:80"


@pytest.mark.parametrize(
    ("host", "ours"),
    [
        ("kitchen.fritz.box", True),
        ("kitchen.lan.", True),
        ("kitchen.house.example", True),
        ("cellar.fritz.box", False),
        ("kitchen.evil.example", False),
        ("kitchen.evil.house.example", False),
        ("kitchen.fritz.box.evil.example", False),
        ("kitchen.old.example", False),
    ],
)
def test_the_routers_names_are_ours_and_an_outsiders_are_not(
    adapters, monkeypatch, tmp_path, host, ours
):
    settings = tmp_path / "resolv.conf"
    settings.write_text("# search old.example\nsearch lan House.example. # old.example\n")
    monkeypatch.setattr(addresses, "_RESOLVER_SETTINGS", settings)
    assert addresses.is_ours(host) == ours
