-- A race is one run for each racer, all on one seed. Like a battle, such a run has no player,
-- and its one row in battlers says who played it.
CREATE TABLE racers (
    run     INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
    race    INTEGER NOT NULL,
    -- The racer's place, from 1, and how many started.
    place   INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    -- Both are NULL unless the race is a class's. Students are counted from 0.
    class   INTEGER,
    student INTEGER
) STRICT;

CREATE INDEX racers_by_race ON racers (race);
