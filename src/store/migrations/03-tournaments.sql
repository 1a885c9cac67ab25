-- A tournament's runs belong to no player, so no board or list of players has them.
ALTER TABLE unfinished ALTER COLUMN player DROP NOT NULL;

-- Times that end in _ms are lengths, or moments on the tournament's own clock,
-- which stands still while it is paused or the server is down.
CREATE TABLE tournaments (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    -- Every map follows from it.
    secret    BLOB NOT NULL,
    same_map  INTEGER NOT NULL,
    bots      INTEGER NOT NULL,
    -- The code for the whole class. NULL with a roster.
    join_code TEXT,
    -- waiting, open, between or ended.
    phase     TEXT NOT NULL DEFAULT 'waiting',
    -- When the open round closes, or when the next opens by itself.
    due_ms    INTEGER,
    -- How many rounds have been opened.
    opened    INTEGER NOT NULL DEFAULT 0,
    clock_ms  INTEGER NOT NULL DEFAULT 0,
    -- The break between rounds, if they follow by themselves.
    break_ms  INTEGER,
    -- While the public standings are frozen, the last run that they count.
    frozen_at INTEGER
) STRICT;

CREATE TABLE rosters (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments (id) ON DELETE CASCADE,
    -- JSON. Its students have the first seats, in order.
    roster     TEXT NOT NULL
) STRICT;

CREATE TABLE rounds (
    tournament INTEGER NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    -- Rounds and seats are counted from 0.
    round      INTEGER NOT NULL,
    game       TEXT NOT NULL,
    difficulty TEXT NOT NULL,
    variant    TEXT NOT NULL,
    length_ms  INTEGER NOT NULL,
    PRIMARY KEY (tournament, round)
) STRICT, WITHOUT ROWID;

CREATE TABLE seats (
    tournament   INTEGER NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    seat         INTEGER NOT NULL,
    name         TEXT NOT NULL,
    -- In the clear, as the host prints it again.
    code         TEXT NOT NULL,
    removed      INTEGER NOT NULL,
    -- The student was there while a round was open.
    came         INTEGER NOT NULL,
    -- More time in the open round, and in every round.
    extra_ms     INTEGER NOT NULL,
    allowance_ms INTEGER NOT NULL,
    PRIMARY KEY (tournament, seat)
) STRICT, WITHOUT ROWID;

CREATE TABLE attempts (
    tournament  INTEGER NOT NULL REFERENCES tournaments (id) ON DELETE CASCADE,
    seat        INTEGER NOT NULL,
    round       INTEGER NOT NULL,
    -- 0 for the round's own attempt, and from 1 for make-ups.
    make_up     INTEGER NOT NULL,
    -- A make-up's own deadline, once it is begun.
    deadline_ms INTEGER,
    -- It was played faster than a person can.
    hasty       INTEGER NOT NULL DEFAULT 0,
    -- Its row in unfinished, and then in runs.
    unfinished  INTEGER,
    run         INTEGER,
    PRIMARY KEY (tournament, seat, round, make_up)
) STRICT, WITHOUT ROWID;

CREATE INDEX attempts_by_run ON attempts (run);
