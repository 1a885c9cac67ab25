-- A database of format 3, with a tournament in its second round. Never edit it: it pins
-- the rules and the migrations.
PRAGMA application_id = 1114599277;
PRAGMA user_version = 3;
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
    run         INTEGER,
    PRIMARY KEY (tournament, seat, round, make_up)
) STRICT, WITHOUT ROWID;
INSERT INTO "attempts" VALUES(1,0,0,0,NULL,0,NULL,1);
INSERT INTO "attempts" VALUES(1,0,1,0,NULL,0,3,NULL);
INSERT INTO "attempts" VALUES(1,1,0,0,NULL,0,NULL,2);
CREATE TABLE players (
    id   INTEGER PRIMARY KEY,
    -- The name as it is compared: normalised and case-folded.
    key  TEXT NOT NULL UNIQUE,
    -- The name as it was first typed.
    name TEXT NOT NULL
, key_hash BLOB) STRICT;
INSERT INTO "players" VALUES(1,'bob','Bob',NULL);
CREATE TABLE rosters (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments (id) ON DELETE CASCADE,
    -- JSON. Its students have the first seats, in order.
    roster     TEXT NOT NULL
) STRICT;
INSERT INTO "rosters" VALUES(1,'{"header":["ID","Name","Email"],"names":[1],"id":0,"rows":[{"role":{"student":"Ada Lind"},"cells":["007","Ada Lind","ada@example.org"]},{"role":{"student":"José Ruiz"},"cells":["008","José Ruiz","jose@example.org"]},{"role":{"student":"李雷"},"cells":["009","李雷","li@example.org"]}]}');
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
INSERT INTO "rounds" VALUES(1,0,'boom','beginner','clues',300000);
INSERT INTO "rounds" VALUES(1,1,'boom','intermediate','clues',300000);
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
INSERT INTO "runs" VALUES(1,NULL,'boom','beginner','clues',1,0,X'2C7835CE2E3AD5C352E74823071667C2A2A97FC82E71A28742286BF329C528C8',X'00B401006C0000',0,60,0,1798192006);
INSERT INTO "runs" VALUES(2,NULL,'boom','beginner','clues',1,0,X'FEA0C68286FC66E95E547412CFCD31412A7468D4725D949E2B81CA3D6E76BE1F',X'007C950304',0,50,405,1798192007);
INSERT INTO "runs" VALUES(3,1,'boom','beginner','classic',1,0,X'CF5EE9A0494AA9613E05D5ED725B804B12F4A465EE635ACC3A311DE8740489EA',X'0094010000',0,70,0,1798192007);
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
INSERT INTO "seats" VALUES(1,0,'Ada Lind','ZWS7Z-7CWGP',0,1,0,0);
INSERT INTO "seats" VALUES(1,1,'José Ruiz','MXHBV-S4D7R',0,1,0,0);
INSERT INTO "seats" VALUES(1,2,'李雷','RPBR4-MFR3Q',0,0,0,0);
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
INSERT INTO "tournaments" VALUES(1,'7b',X'8999DA48C91C9E98A71D54ABE23B5F047585138C4A1CEA2541A9406B84D09277',0,0,NULL,'open',300833,2,2859,NULL,NULL);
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
INSERT INTO "unfinished" VALUES(3,NULL,'boom','intermediate','clues',1,0,X'7359673156C4DDCDC9C2795373C51CEE3D96AD4346E18DBFDF8824BD34469C5A',0,X'0034003C',1721,1798192009709);
INSERT INTO "unfinished" VALUES(5,1,'boom','beginner','classic',1,0,X'CF5EE9A0494AA9613E05D5ED725B804B12F4A465EE635ACC3A311DE8740489EA',0,X'005C',397,1798192008886);
CREATE TABLE unfinished_parts (
    run    INTEGER NOT NULL REFERENCES unfinished (id) ON DELETE CASCADE,
    part   INTEGER NOT NULL,
    inputs BLOB NOT NULL,
    PRIMARY KEY (run, part)
) STRICT, WITHOUT ROWID;
CREATE INDEX runs_by_player ON runs (player);
CREATE INDEX attempts_by_run ON attempts (run);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('tournaments',1);
INSERT INTO "sqlite_sequence" VALUES('runs',3);
COMMIT;
