from contextlib import ExitStack

from scorekeeper.server import events
from scorekeeper.table.camera_state import CameraState, Health
from scorekeeper.table.screens import MAX_SCREENS
from scorekeeper.vision.throws import Activity
from tests.server.asking import score, start, states


def test_a_stream_gets_the_state_on_connecting_and_at_each_change(client, table):
    game = start(client)
    with client.get(f"{game}/events") as stream:
        assert states(next(stream.response)) == [client.get(game).json]
        scored = score(client, game, 500)
        table.set_camera(CameraState(Health.OK, activity=Activity.MOVING))
        first, second = states(next(stream.response))
    assert first == scored
    assert (second["camera"]["status"], second["revision"]) == ("moving", 1)
    assert second["sequence"] > first["sequence"]
    assert table.screens.by_game() == {}


def test_screens_hear_of_a_new_game_and_of_their_own_being_deleted(client):
    game = start(client)
    with client.get(f"{game}/events") as stream:
        next(stream.response)
        start(client)
        assert states(next(stream.response))[0]["followed"] == 2
        client.delete(game)
        assert list(stream.response) == [b"event: gone\ndata: {}\n\n"]


def test_a_quiet_stream_beats_and_ends_by_itself(client, monkeypatch):
    monkeypatch.setattr(events, "HEARTBEAT_SECONDS", 0)
    with client.get(f"{start(client)}/events") as stream:
        next(stream.response)
        assert next(stream.response).startswith(b"event: heartbeat\ndata:")
    monkeypatch.setattr(events, "STREAM_BYTES", 1)
    assert len(states(client.get(f"{start(client)}/events").data)) == 1


def test_at_the_cap_the_oldest_stream_is_closed(client, table):
    game = start(client)
    with ExitStack() as stack:
        streams = [
            stack.enter_context(client.get(f"{game}/events")) for _ in range(MAX_SCREENS + 1)
        ]
        assert len(list(streams[0].response)) == 1
        assert len(table.screens.by_game()[1]) == MAX_SCREENS
