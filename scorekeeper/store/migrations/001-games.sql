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
    PRIMARY KEY (game, player)
) WITHOUT ROWID;

CREATE TABLE rule_sets (
    name_key TEXT PRIMARY KEY,
    rules TEXT NOT NULL
);

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
