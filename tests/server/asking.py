"""Requests that many tests make."""

import json


def start(client, players=("Ann", "Ben"), **more):
    answer = client.post("/api/games", json={"players": list(players), **more})
    assert answer.status_code == 201, answer.json
    return f"/api/games/{answer.json['id']}"


def act(client, game, kind, **fields):
    return client.post(f"{game}/actions", json={"type": kind, **fields})


def score(client, game, *totals):
    for points in totals:
        answer = act(client, game, "total", points=points)
        assert answer.status_code == 200, answer.json
    return answer.json


def states(chunk):
    lines = chunk.decode().splitlines()
    return [json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: ")]
