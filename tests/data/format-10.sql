-- A database of format 10, with a player who has speech on and the Russian layout. Never edit it: it pins the migrations and the preferences' bits.
PRAGMA application_id = 1114599277;
PRAGMA user_version = 10;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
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
    run         INTEGER, steps INTEGER, withdrawn INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament, seat, round, make_up)
) STRICT, WITHOUT ROWID;
CREATE TABLE bans (
    -- 'name' or 'address'.
    kind   TEXT NOT NULL,
    -- A name as it was spelt, or a network like 192.0.2.0/24.
    target TEXT NOT NULL,
    reason TEXT,
    -- Seconds since 1970, UTC.
    since  INTEGER NOT NULL DEFAULT (unixepoch()),
    PRIMARY KEY (kind, target)
) STRICT, WITHOUT ROWID;
CREATE TABLE battlers (
    run      INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    slot     INTEGER NOT NULL,
    -- NULL for a guest, the computer, or a player who has been removed.
    player   INTEGER REFERENCES players (id) ON DELETE SET NULL,
    computer INTEGER NOT NULL,
    won      INTEGER NOT NULL,
    PRIMARY KEY (run, slot)
) STRICT, WITHOUT ROWID;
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
CREATE TABLE class_lessons (
    class   INTEGER NOT NULL,
    -- Students and maps are counted from 0.
    student INTEGER NOT NULL,
    lessons INTEGER NOT NULL, preferences INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (class, student)
) STRICT, WITHOUT ROWID;
CREATE TABLE classes (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    -- JSON: all that a teacher decides, such as the list, the codes and the homework.
    record TEXT NOT NULL
) STRICT;
CREATE TABLE daily (secret BLOB NOT NULL) STRICT;
INSERT INTO "daily" VALUES(X'1FA45BA1969B43F06460A4B25EE8301959786EA5EBF4E4F51699F9E03EE81582');
CREATE TABLE host_tokens (
    -- The SHA-256 of the cookie's value.
    hash       BLOB NOT NULL PRIMARY KEY,
    -- Milliseconds since 1970, UTC.
    expires_at INTEGER NOT NULL
, teacher INTEGER) STRICT, WITHOUT ROWID;
CREATE TABLE players (
    id   INTEGER PRIMARY KEY,
    -- The name as it is compared: normalised and case-folded.
    key  TEXT NOT NULL UNIQUE,
    -- The name as it was first typed.
    name TEXT NOT NULL
, key_hash BLOB, lessons INTEGER NOT NULL DEFAULT 0, preferences INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "players" VALUES(1,'ada','ada',NULL,1,15);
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
CREATE TABLE runs (
    -- Players note these down, so a number is never used twice.
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    -- NULL for a guest.
    player      INTEGER REFERENCES players (id),
    game        TEXT NOT NULL,
    difficulty  TEXT NOT NULL,
    variant     TEXT NOT NULL,
    rules       INTEGER NOT NULL,
    bot         INTEGER NOT NULL DEFAULT 0,
    seed        BLOB NOT NULL,
    inputs      BLOB NOT NULL,
    won         INTEGER NOT NULL,
    points      INTEGER NOT NULL,
    play_ms     INTEGER NOT NULL,
    -- Seconds since 1970, UTC.
    finished_at INTEGER NOT NULL
) STRICT;
INSERT INTO "runs" VALUES(1,1,'boom','beginner','logic',1,0,X'4DD3F829C9A06EC924AE98943409B9667F3ED430D43766AB16F01C29BD17AC1D',X'01540000',0,35,1,1798702758);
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
    allowance_ms INTEGER NOT NULL, admitted INTEGER NOT NULL DEFAULT 0, cleared INTEGER NOT NULL DEFAULT 0, lessons INTEGER NOT NULL DEFAULT 0, amendments TEXT NOT NULL DEFAULT '{}', preferences INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament, seat)
) STRICT, WITHOUT ROWID;
CREATE TABLE ssh_keys (
    player      INTEGER NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    -- The key's SHA-256, as `ssh-keygen -l` shows it in Base64.
    fingerprint BLOB NOT NULL,
    PRIMARY KEY (player, fingerprint)
) STRICT, WITHOUT ROWID;
CREATE TABLE teachers (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    -- The SHA-256 of the token in their link. NULL once the host has taken the access back.
    link_hash BLOB
) STRICT;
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
, join_closed INTEGER NOT NULL DEFAULT 0, class INTEGER, teacher INTEGER, created_at INTEGER NOT NULL DEFAULT 0, visibility TEXT NOT NULL DEFAULT 'all', added_ms INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE unfinished (
    id         INTEGER PRIMARY KEY,
    player     INTEGER REFERENCES players (id),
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
CREATE INDEX runs_by_player ON runs (player);
CREATE INDEX attempts_by_run ON attempts (run);
CREATE INDEX battlers_by_player ON battlers (player);
CREATE INDEX unfinished_by_player ON unfinished (player);
CREATE INDEX class_attempts_by_run ON class_attempts (run);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
COMMIT;
