import pytest


def test_home_leads_to_the_game_being_played_or_else_to_a_new_one(client):
    assert client.get("/").location == "/new"
    client.post("/api/games", json={"players": ["Ann", "Ben"]})
    assert client.get("/").location == "/games/1"
    client.post("/api/games/1/actions", json={"type": "end"})
    assert client.get("/").location == "/new"


def test_a_game_with_no_turns_can_be_printed_and_listed(client):
    client.post("/api/games", json={"players": ["Ann", "Ben"]})
    assert "Game in progress" in client.get("/games/1/print").text
    assert "Not finished" in client.get("/history").text


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/games/9", 404, "no such game"),
        ("/games/9/print", 404, "no such game"),
        ("/blank-card?rules=%7B", 400, "JSON"),
        ('/blank-card?rules={"jokers":1}', 400, "jokers"),
    ],
)
def test_a_bad_address_gets_a_page_that_names_the_cause(client, path, status, cause):
    answer = client.get(path)
    assert (answer.status_code, answer.mimetype) == (status, "text/html")
    assert cause in answer.text
