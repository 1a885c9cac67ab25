-- A database of format 11, with a race of Ada against three computers. Never edit it: it pins the migrations and the holds.
PRAGMA application_id = 1114599277;
PRAGMA user_version = 11;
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
INSERT INTO "battlers" VALUES(1,0,1,0,0);
INSERT INTO "battlers" VALUES(2,0,NULL,1,0);
INSERT INTO "battlers" VALUES(3,0,NULL,1,0);
INSERT INTO "battlers" VALUES(4,0,NULL,1,0);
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
INSERT INTO "daily" VALUES(X'294E2900E1BC89B6754A1E9E596DB59238C2E79113A13317232050B0A14E0DA7');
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
INSERT INTO "players" VALUES(1,'ada','ada',NULL,0,0);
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
INSERT INTO "racers" VALUES(1,1,4,4,NULL,NULL);
INSERT INTO "racers" VALUES(2,1,2,4,NULL,NULL);
INSERT INTO "racers" VALUES(3,1,2,4,NULL,NULL);
INSERT INTO "racers" VALUES(4,1,1,4,NULL,NULL);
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
INSERT INTO "runs" VALUES(1,NULL,'boom','intermediate','race',1,0,X'CF5EE9A0494AA9613E05D5ED725B804B12F4A465EE635ACC3A311DE8740489EA',X'023433343334323433348620343334323434343334F54ECC400100',0,80,14613,1798715860);
INSERT INTO "runs" VALUES(2,NULL,'boom','intermediate','race',1,0,X'CF5EE9A0494AA9613E05D5ED725B804B12F4A465EE635ACC3A311DE8740489EA',X'C205349E0334D70434EC0234E11D3CB11230EA0534CD063C890B30D31230CD0704',0,70,14613,1798715860);
INSERT INTO "runs" VALUES(3,NULL,'boom','intermediate','race',1,0,X'CF5EE9A0494AA9613E05D5ED725B804B12F4A465EE635ACC3A311DE8740489EA',X'B30134800334E90234DB023487073CFE0E308A0234AC033CAF0630E81130BD1038B5013CFC0230DE1F04',0,70,14613,1798715860);
INSERT INTO "runs" VALUES(4,NULL,'boom','intermediate','race',1,0,X'CF5EE9A0494AA9613E05D5ED725B804B12F4A465EE635ACC3A311DE8740489EA',X'B3013476347034AF013486093CDD0330B40134FE013CD00630D10730B106388C023CAD0230C80B5490013C870E34800134A801348702347C349E02349E0234A101346E348E0234A0043C870830E00134F0013CDD0430A20134AE013C8D0134900134890204',0,258,14613,1798715860);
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
CREATE INDEX racers_by_race ON racers (race);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',4);
COMMIT;
