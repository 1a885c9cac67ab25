-- The teachers who may use the console for their own classes.
CREATE TABLE teachers (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    -- The SHA-256 of the token in their link. NULL once the host has taken the access back.
    link_hash BLOB
) STRICT;

-- NULL for the host's own sign-in.
ALTER TABLE host_tokens ADD COLUMN teacher INTEGER;

CREATE TABLE classes (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    -- JSON: all that a teacher decides, such as the list, the codes and the homework.
    record TEXT NOT NULL
) STRICT;

CREATE TABLE class_lessons (
    class   INTEGER NOT NULL,
    -- Students and maps are counted from 0.
    student INTEGER NOT NULL,
    lessons INTEGER NOT NULL,
    PRIMARY KEY (class, student)
) STRICT, WITHOUT ROWID;

-- The runs of homework and of a student's own practice. They belong to no player.
CREATE TABLE class_attempts (
    class      INTEGER NOT NULL,
    student    INTEGER NOT NULL,
    -- The homework's id in the class's record, or 0 for the student's own practice.
    homework   INTEGER NOT NULL,
    -- Numbers a solver's passes over the maps, and a student's practice runs. Otherwise 0.
    pass       INTEGER NOT NULL,
    map        INTEGER NOT NULL,
    -- The run counts for no mark.
    practice   INTEGER NOT NULL,
    -- The steps for which a solver gets full marks on this map.
    par        INTEGER,
    -- The student's last move, in milliseconds since 1970. It decides whether the map is late.
    played_at  INTEGER NOT NULL,
    -- These four are as in attempts.
    hasty      INTEGER NOT NULL,
    unfinished INTEGER,
    run        INTEGER,
    steps      INTEGER,
    PRIMARY KEY (class, student, homework, pass, map)
) STRICT, WITHOUT ROWID;

CREATE INDEX class_attempts_by_run ON class_attempts (run);

-- The class whose students have the seats, in the same order.
ALTER TABLE tournaments ADD COLUMN class INTEGER;
-- The teacher who made it. NULL for the host.
ALTER TABLE tournaments ADD COLUMN teacher INTEGER;
-- Milliseconds since 1970, UTC.
ALTER TABLE tournaments ADD COLUMN created_at INTEGER NOT NULL DEFAULT 0;
-- What the class sees of the standings: all, leaders or none.
ALTER TABLE tournaments ADD COLUMN visibility TEXT NOT NULL DEFAULT 'all';
-- The time that everybody has been given on top in the open round.
ALTER TABLE tournaments ADD COLUMN added_ms INTEGER NOT NULL DEFAULT 0;
-- JSON: the marks that were set by hand, the corrections to the list, and the log of both.
ALTER TABLE seats ADD COLUMN amendments TEXT NOT NULL DEFAULT '{}';
-- The make-up was withdrawn, so its result does not count.
ALTER TABLE attempts ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
