-- A database of format 8, with logic runs, a daily one, a lesson and a tie that steps break. Never edit it: it pins the migrations and the prover.
PRAGMA application_id = 1114599277;
PRAGMA user_version = 8;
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
    run         INTEGER, steps INTEGER,
    PRIMARY KEY (tournament, seat, round, make_up)
) STRICT, WITHOUT ROWID;
INSERT INTO "attempts" VALUES(1,0,0,0,NULL,0,NULL,5,3);
INSERT INTO "attempts" VALUES(1,1,0,0,NULL,0,NULL,6,1);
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
CREATE TABLE daily (secret BLOB NOT NULL) STRICT;
INSERT INTO "daily" VALUES(X'45E1EE11F5D43DF7C8DCCCB983F32439E5903D0C9AB359C15E1BCAE56CB9A130');
CREATE TABLE host_tokens (
    -- The SHA-256 of the cookie's value.
    hash       BLOB NOT NULL PRIMARY KEY,
    -- Milliseconds since 1970, UTC.
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE players (
    id   INTEGER PRIMARY KEY,
    -- The name as it is compared: normalised and case-folded.
    key  TEXT NOT NULL UNIQUE,
    -- The name as it was first typed.
    name TEXT NOT NULL
, key_hash BLOB, lessons INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "players" VALUES(1,'ada','ada',NULL,1);
CREATE TABLE rosters (
    tournament INTEGER PRIMARY KEY REFERENCES tournaments (id) ON DELETE CASCADE,
    -- JSON. Its students have the first seats, in order.
    roster     TEXT NOT NULL
) STRICT;
INSERT INTO "rosters" VALUES(1,'{"header":["Name"],"names":[0],"id":null,"rows":[{"role":{"student":"Al"},"cells":["Al"]},{"role":{"student":"Bo"},"cells":["Bo"]}]}');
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
INSERT INTO "rounds" VALUES(1,0,'boom','beginner','logic',300000);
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
INSERT INTO "runs" VALUES(1,1,'boom','beginner','logic',1,0,X'B046C027DDB058EC3DBA0E53BBAF26203C0C6B0438E31038E265028CCCE8EF15',X'00F83D013C0044004400C043033C00440344043C01944503340144003C004400F04604340034003400340034013400340034003400340134003400340034003401340034003400340134003400340034003401340034003400340134003400340034003401340034003400340034033C003C003C013C003C013C003C003C003C013C003C003C003C003C013C',1,526,34,1798556272);
INSERT INTO "runs" VALUES(2,1,'boom','intermediate','logic',1,0,X'B803EC023F539C2689032AFF2D1EB2E8320E9CB473C3401A5FEDD690E52058C7',X'00F83D003C0144004400FC41023400440444003C00D04304340044003C014400A84503340034003401340334003400340134003400340034013400340034023400340034013400340034003403340034013400340034033400340134003403340134003400340034013400340034033C003C003C003C013C003C013C003C003C003C013C003C003C003C003C013C',1,274,44,1798556272);
INSERT INTO "runs" VALUES(3,1,'boom','advance','logic',1,0,X'682B38D8139BFF82D3BDFF65F692E25C38AEB78C1FB767A43C6901206B70041C',X'01F83D003C0044004401C043013C00440444043C04FC410538003000380044003C004404D043043400340034013403340034003401340334003400340134033400340034013400340034003403340034013400340034003401340234003401340034033404340134003400340334043401340034003403340134023C003C003C013C003C003C003C013C003C013C003C033C013C003C043C043C003C',1,136,86,1798556272);
INSERT INTO "runs" VALUES(4,1,'boom','intermediate','daily',1,0,X'B55A8D954F5226D0BAE9E52DEA32947E546B4142E19427DBFEEFFC6E50510000',X'10F83D003C0144004400FC41013400440044043C00D44304340044043C044404A84504340034013400340334003401340034003400340134003402340034043401340034003401340034003400340234013400340034003401340034003400340234013400340034003401340034033C003C013C003C013C003C003C003C013C003C003C003C003C013C003C003C',1,168,71,1798556272);
INSERT INTO "runs" VALUES(5,NULL,'boom','beginner','logic',1,0,X'881FF30B1A4A1136F17C363842034038185E20A1CB6F413CC66C2C2D00DC20EC',X'0034003000340000',0,11,0,1798556273);
INSERT INTO "runs" VALUES(6,NULL,'boom','beginner','logic',1,0,X'B87C0B7CD6D3723EB2B4BF7E2F86D5D0F1C3C4010946934F143FEC8292CA01E5',X'00340000',0,11,0,1798556273);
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
    allowance_ms INTEGER NOT NULL, admitted INTEGER NOT NULL DEFAULT 0, cleared INTEGER NOT NULL DEFAULT 0, lessons INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (tournament, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO "seats" VALUES(1,0,'Al','TVR79-4HKV9',0,1,0,0,0,0,0);
INSERT INTO "seats" VALUES(1,1,'Bo','NQD93-CWGBK',0,1,0,0,0,0,0);
CREATE TABLE ssh_keys (
    player      INTEGER NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    -- The key's SHA-256, as `ssh-keygen -l` shows it in Base64.
    fingerprint BLOB NOT NULL,
    PRIMARY KEY (player, fingerprint)
) STRICT, WITHOUT ROWID;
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
, join_closed INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "tournaments" VALUES(1,'7b',X'3DEAD2215CFF00C0F93EA59B91ABF69B7F4DCEC8C8D5DFF596607FEFC95C1D59',0,0,NULL,'ended',NULL,1,700,NULL,NULL,0);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',6);
INSERT INTO "sqlite_sequence" VALUES('tournaments',1);
COMMIT;
