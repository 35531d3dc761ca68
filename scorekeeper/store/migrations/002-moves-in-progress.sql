-- JSON of the table's own: the tapped keep, the open question and the throws behind it.
ALTER TABLE games ADD COLUMN pending TEXT NOT NULL DEFAULT '';

ALTER TABLE games ADD COLUMN rematch_of INTEGER REFERENCES games ON DELETE SET NULL;
CREATE INDEX games_by_rematch_of ON games (rematch_of);

ALTER TABLE seats ADD COLUMN status TEXT NOT NULL DEFAULT 'playing';

-- One row. The count is also kept outside the database, so that lost changes are noticed.
CREATE TABLE tally (changes INTEGER NOT NULL);
INSERT INTO tally VALUES (0);

-- A finished game counts for everyone at the table, also for one whose turn never came.
DROP TRIGGER seat_added;
CREATE TRIGGER seat_added AFTER INSERT ON seats WHEN new.turns OR new.finished BEGIN
    INSERT INTO records VALUES (new.name_key, new.finished, new.won, new.turns, new.farkles)
    ON CONFLICT (name_key) DO UPDATE SET
        games = games + new.finished, wins = wins + new.won,
        turns = turns + new.turns, farkles = farkles + new.farkles;
END;

DROP TRIGGER seat_removed;
CREATE TRIGGER seat_removed AFTER DELETE ON seats WHEN old.turns OR old.finished BEGIN
    UPDATE records SET
        games = games - old.finished, wins = wins - old.won,
        turns = turns - old.turns, farkles = farkles - old.farkles
    WHERE name_key = old.name_key;
    DELETE FROM records WHERE name_key = old.name_key AND turns = 0 AND games = 0;
END;

DELETE FROM records;
INSERT INTO records
SELECT name_key, sum(finished), sum(won), sum(turns), sum(farkles)
FROM seats WHERE turns OR finished GROUP BY name_key;
