-- A database of schema 1, with every kind of event. Never change it: add a new sample.
BEGIN TRANSACTION;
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
INSERT INTO "games" VALUES(1,'2026-12-25T13:41:53+00:00','2026-12-25T13:41:53+00:00','{"preset":"play-in","name":null,"target":10000,"opening":0,"minimum_bank":0,"three_ones":300,"four_of_a_kind":1000,"five_of_a_kind":2000,"six_of_a_kind":3000,"straight":1500,"three_pairs":1500,"four_and_pair":1500,"two_triplets":2500,"low_straight":0,"high_straight":0,"nothing_in_six":0,"hot_dice":"may","three_farkles":0,"ending":"last_round","carry_over":"piggyback"}',19,17,'[]',0,NULL);
CREATE TABLE records (
    name_key TEXT PRIMARY KEY,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    farkles INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO "records" VALUES('ben',0,0,2,0);
INSERT INTO "records" VALUES('zoë',0,0,2,0);
CREATE TABLE rule_sets (
    name_key TEXT PRIMARY KEY,
    rules TEXT NOT NULL
);
INSERT INTO "rule_sets" VALUES('gran''s','{"preset":"bone","name":"Gran''s","target":10000,"opening":350,"minimum_bank":0,"three_ones":1000,"four_of_a_kind":"x2","five_of_a_kind":"x4","six_of_a_kind":3000,"straight":1500,"three_pairs":1500,"four_and_pair":0,"two_triplets":0,"low_straight":0,"high_straight":0,"nothing_in_six":0,"hot_dice":"must_if_one_roll","three_farkles":0,"ending":"last_round","carry_over":"off"}');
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
INSERT INTO "seats" VALUES(1,0,'Zoë','zoë',800,2,0,800,0,0);
INSERT INTO "seats" VALUES(1,1,'Ben','ben',650,2,0,500,0,0);
INSERT INTO "seats" VALUES(1,2,'Cy','cy',0,0,0,0,0,0);
CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
INSERT INTO "settings" VALUES('pairing','{"code": "11112222", "watch_code": "33334444", "token": "sample", "watch_token": "sample-watch"}');
INSERT INTO "settings" VALUES('followed','1');
CREATE TABLE steps (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    number INTEGER NOT NULL,
    replacing INTEGER NOT NULL,
    actions TEXT NOT NULL,                 -- JSON: what was asked for
    events TEXT NOT NULL,                  -- JSON: what it came to
    PRIMARY KEY (game, number)
) WITHOUT ROWID;
INSERT INTO "steps" VALUES(1,0,0,'[]','[{"names":["Ann","Ben"],"starter":null,"kind":"began"}]');
INSERT INTO "steps" VALUES(1,1,0,'[{"type":"roll","dice":[1,2]}]','[{"player":0,"dice":[1,2],"kind":"rolled_off"}]');
INSERT INTO "steps" VALUES(1,2,0,'[{"type":"start","player":0}]','[{"player":0,"kind":"starter_chosen"}]');
INSERT INTO "steps" VALUES(1,3,0,'[{"type":"roll","dice":[4,4,4,2,3,6]}]','[{"player":0,"dice":[4,4,4,2,3,6],"kind":"rolled"}]');
INSERT INTO "steps" VALUES(1,4,0,'[{"type":"keep","dice":[4,4,4]}]','[{"player":0,"dice":[4,4,4],"points":400,"explanation":"three 4s (400)","must_roll":false,"kind":"kept"}]');
INSERT INTO "steps" VALUES(1,5,0,'[{"type":"bank"}]','[{"player":0,"turn":0,"outcome":"bank","points":400,"left_aside":[4,4,4],"by_total":false,"kind":"turn_ended"}]');
INSERT INTO "steps" VALUES(1,6,0,'[{"type":"pick_up"}]','[{"player":1,"dice":[4,4,4],"points":400,"kind":"picked_up"}]');
INSERT INTO "steps" VALUES(1,7,0,'[{"type":"roll","dice":[2,3,4]}]','[{"player":1,"dice":[2,3,4],"kind":"rolled"},{"player":1,"turn":1,"outcome":"farkle","points":0,"left_aside":[],"by_total":false,"kind":"turn_ended"}]');
INSERT INTO "steps" VALUES(1,8,1,'[{"type":"roll","dice":[1,3,4]}]','[{"player":1,"dice":[1,3,4],"kind":"rolled"}]');
INSERT INTO "steps" VALUES(1,9,0,'[{"type":"set_aside","dice":[1]}]','[{"player":1,"dice":[1],"points":100,"explanation":"a 1 (100)","must_roll":false,"kind":"kept"}]');
INSERT INTO "steps" VALUES(1,10,0,'[{"type":"bank"}]','[{"player":1,"turn":1,"outcome":"bank","points":500,"left_aside":[1,4,4,4],"by_total":false,"kind":"turn_ended"}]');
INSERT INTO "steps" VALUES(1,11,0,'[{"type":"pass"}]','[{"player":0,"turn":2,"outcome":"pass","points":0,"left_aside":[],"by_total":false,"kind":"turn_ended"}]');
INSERT INTO "steps" VALUES(1,12,0,'[{"type":"total","points":150}]','[{"player":1,"turn":3,"outcome":"bank","points":150,"left_aside":[],"by_total":true,"kind":"turn_ended"}]');
INSERT INTO "steps" VALUES(1,13,0,'[{"type":"join","name":"Cy","after":null}]','[{"name":"Cy","after":1,"kind":"joined"}]');
INSERT INTO "steps" VALUES(1,14,0,'[{"type":"rename","player":0,"name":"Zoë"}]','[{"player":0,"name":"Zoë","kind":"renamed"}]');
INSERT INTO "steps" VALUES(1,15,0,'[{"type":"correct","turn":0,"points":800,"then":null}]','[{"player":0,"turn":0,"points":800,"then":"stand","kind":"corrected"}]');
INSERT INTO "steps" VALUES(1,16,0,'[{"type":"seat","player":2,"status":"sitting_out"}]','[{"player":2,"status":"sitting_out","kind":"seated"}]');
INSERT INTO "steps" VALUES(1,17,0,'[{"type":"roll","dice":[1,2,3,4,6,6]}]','[{"player":0,"dice":[1,2,3,4,6,6],"kind":"rolled"}]');
INSERT INTO "steps" VALUES(1,18,0,'[{"type":"end"}]','[{"kind":"ended_early"}]');
CREATE INDEX seats_by_name ON seats (name_key, game);
CREATE INDEX seats_by_best_turn ON seats (name_key, best_turn);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',1);
COMMIT;
PRAGMA user_version = 1;
