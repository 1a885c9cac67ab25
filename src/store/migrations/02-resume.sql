-- The SHA-256 of the key that protects the name. NULL for an open name.
ALTER TABLE players ADD COLUMN key_hash BLOB;

CREATE INDEX runs_by_player ON runs (player);

CREATE TABLE unfinished (
    id         INTEGER PRIMARY KEY,
    player     INTEGER NOT NULL REFERENCES players (id),
    game       TEXT NOT NULL,
    difficulty TEXT NOT NULL,
    variant    TEXT NOT NULL,
    rules      INTEGER NOT NULL,
    bot        INTEGER NOT NULL,
    seed       BLOB NOT NULL,
    -- The inputs are this many rows of unfinished_parts, and then the tail. So
    -- saving a long run writes only its end.
    parts      INTEGER NOT NULL,
    tail       BLOB NOT NULL,
    play_ms    INTEGER NOT NULL,
    -- Milliseconds since 1970, UTC.
    saved_at   INTEGER NOT NULL
) STRICT;

CREATE TABLE unfinished_parts (
    run    INTEGER NOT NULL REFERENCES unfinished (id) ON DELETE CASCADE,
    part   INTEGER NOT NULL,
    inputs BLOB NOT NULL,
    PRIMARY KEY (run, part)
) STRICT, WITHOUT ROWID;
