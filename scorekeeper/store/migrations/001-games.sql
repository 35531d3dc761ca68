CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so an old link cannot open a new game
    started TEXT NOT NULL,
    updated TEXT NOT NULL,
    rules TEXT NOT NULL,                   -- JSON, every key spelled out
    revision INTEGER NOT NULL,
    head INTEGER NOT NULL,                 -- steps beyond this one have been undone
    coached TEXT NOT NULL DEFAULT '[]',    -- JSON list of players
    over INTEGER NOT NULL DEFAULT 0,
    winner INTEGER
);

CREATE TABLE steps (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    replacing INTEGER NOT NULL,
    actions TEXT NOT NULL,                 -- JSON: what was asked for
    events TEXT NOT NULL,                  -- JSON: what it came to
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

-- Derived from the steps at every save, so that lists and records never replay a game.
CREATE TABLE seats (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    player INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL,
    total INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    farkles INTEGER NOT NULL,
    best_turn INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    won INTEGER NOT NULL,
    PRIMARY KEY (game, player)
) WITHOUT ROWID;
CREATE INDEX seats_by_name ON seats (name_key, game);
CREATE INDEX seats_by_best_turn ON seats (name_key, best_turn);

-- The sums of each player's seats, kept in step so that they cost the same after years of games.
CREATE TABLE records (
    name_key TEXT PRIMARY KEY,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    farkles INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER seat_added AFTER INSERT ON seats WHEN new.turns BEGIN
    INSERT INTO records VALUES (new.name_key, new.finished, new.won, new.turns, new.farkles)
    ON CONFLICT (name_key) DO UPDATE SET
        games = games + new.finished, wins = wins + new.won,
        turns = turns + new.turns, farkles = farkles + new.farkles;
END;

CREATE TRIGGER seat_removed AFTER DELETE ON seats WHEN old.turns BEGIN
    UPDATE records SET
        games = games - old.finished, wins = wins - old.won,
        turns = turns - old.turns, farkles = farkles - old.farkles
    WHERE name_key = old.name_key;
    DELETE FROM records WHERE name_key = old.name_key AND turns = 0;
END;

CREATE TABLE rule_sets (
    name_key TEXT PRIMARY KEY,
    rules TEXT NOT NULL
);

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
