"""A browser across the Wi-Fi as the camera: a clip in its lens, HTTPS, the shipped reader."""

from contextlib import ExitStack
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from calibration.rigs.phone import launch_filming, open_phone, write_clip
from calibration.rigs.tablet import HOST
from scorekeeper.server import create_app, takeover
from scorekeeper.simulation.stage import Stage
from scorekeeper.simulation.tabletop import Tabletop
from scorekeeper.vision.cameras.phone import PhoneCamera
from tests import serving
from tests.browser.checks import assert_accessible, free_of_script_errors
from tests.browser.playing import dialog, tap
from tests.cameras import eventually, running_camera

ROLL = [1, 2, 3, 3, 4, 6]
WIDTH = 960
HANDSET = "A phone"
FILMING = "This phone is the camera"

SET_LOCKED = """(locked) => {
  Object.defineProperty(document, "hidden", { value: locked, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
TRACK = "document.querySelector('video').srcObject?.getVideoTracks()[0]"
COUNT_WAKE_LOCKS = """window.locks = 0;
if (navigator.wakeLock) navigator.wakeLock.request = async () => {
  locks += 1;
  return { released: false, release() {} };
};"""
# Chromium's made-up camera has no torch, and faces no way.
WITH_A_TORCH = """() => {
  const track = MediaStreamTrack.prototype;
  track.getCapabilities = () => ({ torch: true });
  track.applyConstraints = async function (wanted) {
    Object.assign(this, { lit: wanted.advanced[0].torch, facing: wanted.facingMode });
  };
}"""


class Evening:
    """A server that can be restarted, and that takes every phone for one across the Wi-Fi."""

    def __init__(self, table, thread, data_dir):
        self.parts, self.data_dir = (table, thread), data_dir
        self.running, self.ports = ExitStack(), (0, 0)

    def start(self):
        self.app = create_app(*self.parts)
        direct = self.app.wsgi_app

        def as_if_remote(environ, start_response):
            if environ.get("HTTP_USER_AGENT") == HANDSET:
                environ["REMOTE_ADDR"] = "192.0.2.7"
            return direct(environ, start_response)

        self.app.wsgi_app = as_if_remote
        served = serving.serving_securely(self.app, self.data_dir, self.ports)
        self.ports = self.running.enter_context(served)
        self.app.config["LISTENING_ON"] = HOST


@pytest.fixture
def evening(table, data_dir, monkeypatch):
    with running_camera(table, data_dir, monkeypatch) as thread:
        evening = Evening(table, thread, data_dir)
        with evening.running:
            evening.start()
            yield evening


@pytest.fixture
def app(evening):
    return evening.app


@pytest.fixture
def port(evening):
    return evening.ports[0]


@pytest.fixture(scope="module")
def filming(browser, tmp_path_factory):
    rng = np.random.default_rng(1)
    tabletop = Tabletop(rng, Stage(rng, WIDTH))
    tabletop.wait(1.5)
    tabletop.throw(dict(enumerate(ROLL)))
    tabletop.wait(3)
    frames = (frame for frame, _ in tabletop.film(10))
    clip = write_clip(tmp_path_factory.mktemp("lens") / "throw.mjpeg", frames, 10)
    with launch_filming(browser, clip) as launched:
        yield launched


@pytest.fixture
def new_phone(filming, port, client):
    def open_at(part="page"):
        phone = open_phone(filming, port, user_agent=HANDSET)
        phones.callback(phone.context.close)
        phones.enter_context(free_of_script_errors(phone))
        phone.add_init_script(COUNT_WAKE_LOCKS)
        phone.goto(client.get("/api/camera/phone").json[part])
        return phone

    with ExitStack() as phones:
        yield open_at


@pytest.fixture
def pushed(monkeypatch):
    """For each frame that reached the table: its camera's size, and its own."""
    sizes, push = [], PhoneCamera.push

    def noting(camera, jpeg, size, *rest):
        sizes.append((size, Image.open(BytesIO(jpeg)).size))
        push(camera, jpeg, size, *rest)

    monkeypatch.setattr(PhoneCamera, "push", noting)
    return sizes


def says(phone, headline):
    expect(phone.get_by_role("heading")).to_have_text(headline)


def test_from_the_qr_code_to_a_roll_on_the_card(new_game, page, client, new_phone):
    game = new_game()
    page.goto("/setup")
    tap(page, "Use a phone")
    link = client.get("/api/camera/phone").json["link"]
    expect(dialog(page).get_by_alt_text(f"QR code for {link}")).to_be_visible()

    phone = new_phone("link")
    assert_accessible(phone)
    phone.get_by_role("link", name="Continue").tap()
    says(phone, FILMING)
    assert (phone.url.startswith(f"https://{HOST}:"), phone.evaluate("locks")) == (True, 1)
    expect(dialog(page)).to_be_hidden()
    tap(page, "Done")
    phone.wait_for_function(
        "(roll) => [...document.querySelectorAll('#marks text')]"
        ".map((mark) => mark.textContent[0]).sort().join('') === roll",
        arg="".join(map(str, ROLL)),
    )
    assert sorted(eventually(lambda: game.state["last_roll"])["dice"]) == ROLL
    assert phone.evaluate("fetch('/api/games').then((answer) => answer.status)") == 401

    tap(phone, "Dim the screen")
    phone.get_by_text("Tap to brighten").tap()
    client.post("/api/pairing/reset", json={})
    expect(phone.get_by_role("status")).to_contain_text("scan the new code")
    assert phone.evaluate("document.querySelector('video').srcObject") is None
    assert_accessible(phone)


def test_it_comes_back_by_itself(evening, client, new_phone, pushed):
    def films_again():
        before = len(pushed)
        eventually(lambda: len(pushed) > before + 1)
        says(phone, FILMING)

    phone = new_phone()
    films_again()

    phone.evaluate(SET_LOCKED, True)
    eventually(lambda: "phone has stopped" in client.get("/api/camera").json["message"])
    phone.evaluate(SET_LOCKED, False)
    films_again()

    phone.evaluate(f"{TRACK}.stop()")  # as a call does
    phone.wait_for_function(f"() => {TRACK}?.readyState === 'live'")
    films_again()

    phone.evaluate(f"{TRACK}.applyConstraints({{ width: 270, height: 480 }})")
    eventually(lambda: pushed[-1][0] == (270, 480))

    phone.context.set_offline(True)
    says(phone, "Looking for the scorekeeper…")
    phone.context.set_offline(False)
    films_again()

    evening.running.close()
    says(phone, "Looking for the scorekeeper…")
    evening.start()
    films_again()


def test_the_back_cameras_torch_is_lit_again_after_a_call(new_phone):
    phone = new_phone()
    says(phone, FILMING)
    expect(phone.locator("#torch")).to_be_hidden()
    phone.evaluate(WITH_A_TORCH)
    tap(phone, "Torch")
    expect(phone.locator("#torch")).to_have_attribute("aria-pressed", "true")
    phone.evaluate(f"{TRACK}.stop()")
    phone.wait_for_function(f"() => {TRACK}?.readyState === 'live' && {TRACK}.lit")
    assert phone.evaluate(f"{TRACK}.facing") == "environment"
    tap(phone, "Torch")
    phone.wait_for_function(f"() => {TRACK}.lit === false")


def test_frames_shrink_on_slow_wifi_and_go_one_at_a_time(new_phone, pushed):
    phone = new_phone()
    says(phone, FILMING)
    phone.evaluate("""() => {
      const [quick, wait] = [fetch, () => new Promise((resolve) => setTimeout(resolve, 450))];
      let open = 0;
      window.most = 0;
      window.fetch = (...request) => {
        most = Math.max(most, ++open);
        return wait().then(() => quick(...request)).finally(() => open--);
      };
    }""")
    eventually(lambda: pushed[-1] == ((WIDTH, 540), (WIDTH // 2, 270)))
    assert phone.evaluate("most") == 1


def test_a_second_phone_waits_for_a_tap(new_phone, monkeypatch):
    monkeypatch.setattr(takeover, "FREE_AFTER_S", 3600)  # a busy machine is not a silent phone
    first = new_phone()
    says(first, FILMING)
    second = new_phone()
    expect(second.get_by_role("status")).to_contain_text("Another phone is the camera")
    tap(second, "Use this phone")
    says(second, FILMING)
    says(first, "Standing by")


def test_a_paired_tablet_goes_secure_to_stay_awake(new_game, client, new_phone):
    game, tablet = new_game(), new_phone("link")
    tablet.goto(f"/pair?code={client.get('/api/pairing').json['code']}")
    tap(tablet, "Menu")
    tablet.get_by_role("link", name="Keep this screen awake").tap()
    tablet.get_by_role("link", name="Continue").tap()
    tablet.wait_for_url(f"https://{HOST}:*{game.path}")
    tablet.wait_for_function("() => locks === 1")
    expect(tablet.locator("#headline")).to_contain_text("Ann")
