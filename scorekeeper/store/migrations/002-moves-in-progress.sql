-- JSON of the table's own: the tapped keep, the open question and the throws behind it.
ALTER TABLE games ADD COLUMN pending TEXT NOT NULL DEFAULT '';

ALTER TABLE games ADD COLUMN rematch_of INTEGER REFERENCES games ON DELETE SET NULL;
CREATE INDEX games_by_rematch_of ON games (rematch_of);

ALTER TABLE games ADD COLUMN live_chances INTEGER NOT NULL DEFAULT 0;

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

ALTER TABLE games ADD COLUMN name TEXT;
-- The same for all the games of one table. Empty where nobody has set a table apart.
ALTER TABLE games ADD COLUMN table_key TEXT NOT NULL DEFAULT '';
CREATE INDEX games_by_table ON games (table_key);
-- When it was last played or resumed.
ALTER TABLE games ADD COLUMN touched TEXT NOT NULL DEFAULT '';
UPDATE games SET touched = updated;
CREATE INDEX games_by_touch ON games (over, touched);

ALTER TABLE seats ADD COLUMN team TEXT;
-- The total without adjustments.
ALTER TABLE seats ADD COLUMN turn_points INTEGER NOT NULL DEFAULT 0;
-- The quarter of an hour since 1970 in which the game began, if it counts in the standings.
ALTER TABLE seats ADD COLUMN quarter INTEGER;
UPDATE seats SET turn_points = total, quarter = (
    SELECT strftime('%s', started) / 900 FROM games
    WHERE id = seats.game AND over AND EXISTS (SELECT 1 FROM seats WHERE game = id AND turns)
);

-- The sums of each player's seats over periods of three lengths, counted in quarters of an hour.
-- A few of these make up any range of dates in any time zone, however many games it holds.
CREATE VIEW spans (span) AS VALUES (1), (64), (4096);
CREATE TABLE standings (
    span INTEGER NOT NULL,
    period INTEGER NOT NULL,               -- quarter / span
    name_key TEXT NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    points INTEGER NOT NULL,
    turns INTEGER NOT NULL,
    turn_points INTEGER NOT NULL,
    best_turn INTEGER NOT NULL,
    PRIMARY KEY (span, period, name_key)
) WITHOUT ROWID;

CREATE VIEW summed_seats AS
SELECT span, quarter / span, name_key,
    count(*), sum(won), sum(total), sum(turns), sum(turn_points), max(best_turn)
FROM seats, spans WHERE quarter IS NOT NULL GROUP BY 1, 2, 3;
INSERT INTO standings SELECT * FROM summed_seats;

CREATE TRIGGER standing_added AFTER INSERT ON seats WHEN new.quarter IS NOT NULL BEGIN
    INSERT INTO standings
    SELECT span, new.quarter / span, new.name_key,
        1, new.won, new.total, new.turns, new.turn_points, new.best_turn
    FROM spans WHERE true
    ON CONFLICT (span, period, name_key) DO UPDATE SET
        games = games + 1, wins = wins + new.won, points = points + new.total,
        turns = turns + new.turns, turn_points = turn_points + new.turn_points,
        best_turn = max(best_turn, new.best_turn);
END;

CREATE TRIGGER standing_removed AFTER DELETE ON seats WHEN old.quarter IS NOT NULL BEGIN
    UPDATE standings SET
        games = games - 1, wins = wins - old.won, points = points - old.total,
        turns = turns - old.turns, turn_points = turn_points - old.turn_points,
        best_turn = coalesce((
            SELECT best_turn FROM seats
            WHERE name_key = old.name_key AND quarter / span = period ORDER BY best_turn DESC
        ), 0)
    WHERE (span, period, name_key) IN (SELECT span, old.quarter / span, old.name_key FROM spans);
    DELETE FROM standings WHERE games = 0
    AND (span, period, name_key) IN (SELECT span, old.quarter / span, old.name_key FROM spans);
END;
