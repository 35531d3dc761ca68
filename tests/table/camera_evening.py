"""A game with a camera on it, seen through the routes."""

from scorekeeper.server import create_app
from tests.cameras import Webcam

ROLL = [1, 2, 3, 3, 4, 6]


class Evening:
    """A server with a game on, and a player's view of it."""

    def __init__(self, table, thread):
        self.thread, self.client = thread, create_app(table, thread).test_client()
        game = self.client.post("/api/games", json={"players": ["Ann", "Ben"]}).json
        self.url = f"/api/games/{game['id']}"

    @property
    def game(self):
        return self.client.get(self.url).json

    @property
    def roll(self):
        return sorted(self.game["turn"]["roll"] or [])

    @property
    def camera(self):
        return self.client.get("/api/camera").json

    def ask(self, route, **body):
        return self.client.post(f"/api/camera/{route}", json=body)

    def upload(self, photo, kind="application/octet-stream"):
        return self.client.post("/api/camera/photo", data=photo, content_type=kind)

    def film(self):
        self.webcam = Webcam(self.thread)
        return self

    def throw(self, faces=ROLL, seen_for_s=1):
        self.webcam.tabletop.lift(range(6))
        self.webcam.tabletop.throw(dict(enumerate(faces)))
        self.webcam.show(seen_for_s)
