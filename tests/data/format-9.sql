-- A database of format 9, with a class, its teacher, its tournament, a homework and a solver assignment. Never edit it: it pins the migrations and the class's record.
PRAGMA application_id = 1114599277;
PRAGMA user_version = 9;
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
INSERT INTO "attempts" VALUES(1,0,0,0,NULL,0,NULL,1,1,0);
INSERT INTO "attempts" VALUES(1,0,0,1,NULL,0,NULL,NULL,NULL,1);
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
INSERT INTO "class_attempts" VALUES(1,0,1,0,0,0,NULL,1798566199002,0,NULL,2,1);
INSERT INTO "class_attempts" VALUES(1,0,1,0,1,0,NULL,1798566199903,0,3,NULL,NULL);
INSERT INTO "class_attempts" VALUES(1,0,2,0,0,0,79,1798566201304,0,NULL,3,1);
CREATE TABLE class_lessons (
    class   INTEGER NOT NULL,
    -- Students and maps are counted from 0.
    student INTEGER NOT NULL,
    lessons INTEGER NOT NULL,
    PRIMARY KEY (class, student)
) STRICT, WITHOUT ROWID;
CREATE TABLE classes (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    -- JSON: all that a teacher decides, such as the list, the codes and the homework.
    record TEXT NOT NULL
) STRICT;
INSERT INTO "classes" VALUES(1,'{"name":"7b","zone":"Europe/Berlin","archived":false,"teachers":[1],"roster":{"header":["Name","ID"],"names":[0],"id":1,"rows":[{"role":{"student":"Ada Lind"},"cells":["Ada Lind","71"]},{"role":{"student":"Bo Berg"},"cells":["Bo Berg","72"]},{"role":{"student":"Cy Fox"},"cells":["Cy Fox","73"]}],"semicolons":true},"students":[{"name":"Ada Lind","code":"C73XZ-WRVFG","admitted":false,"not_enrolled":[]},{"name":"Bo Berg","code":"BH4T3-ZSBCQ","admitted":false,"not_enrolled":[]},{"name":"Cy Fox","code":"DZPRW-77HHD","admitted":false,"not_enrolled":[[1798566202177,null]]}],"homework":[{"id":1,"name":"one","created_at":1798566198081,"kind":{"game":"boom","variant":"logic","difficulty":"beginner"},"maps":2,"extra_maps":1,"opens":1798566198081,"due":4733593199000,"late":{"penalty":10.0,"until":4733765999000},"solver":null,"weight":1.0,"exceptions":{"0":{"due":4733765999000,"retries":0,"excused":false,"mark":null},"1":{"due":null,"retries":0,"excused":false,"mark":{"score":80.0,"reason":"On paper","by":"the host"}},"2":{"due":null,"retries":0,"excused":true,"mark":null}}},{"id":2,"name":"bots","created_at":1798566198097,"kind":{"game":"boom","variant":"logic","difficulty":"beginner"},"maps":2,"extra_maps":0,"opens":1798566198097,"due":4733593199000,"late":null,"solver":{"submissions":3,"time_limit":{"secs":30,"nanos":0}},"weight":1.0,"exceptions":{"0":{"due":null,"retries":1,"excused":false,"mark":null}}}],"last_homework":2,"tournament_weights":{"1":2.0},"log":[[null,{"at":1798566196204,"by":"the host","text":"Made the class 7b."}],[null,{"at":1798566196235,"by":"the host","text":"Ms Holm can now see and change 7b, with all its activities."}],[null,{"at":1798566198066,"by":"the host","text":"quiz now has the weight 2 in the total."}],[null,{"at":1798566198082,"by":"the host","text":"Set one for 7b.\nEach student plays 2 maps of boom beginner logic, and may play 1 more.\nIt opens Tue 2026-12-29 18:43 CET, and is due Mon 2120-01-01 23:59 CET (Europe/Berlin).\nLate work is accepted until Wed 2120-01-03 23:59 CET. A map with a late move loses 10% of its score."}],[null,{"at":1798566198097,"by":"the host","text":"Set bots for 7b.\nA program plays 2 maps of boom beginner logic, with 0:30 for each, in at most 3 submissions.\nIt opens Tue 2026-12-29 18:43 CET, and is due Mon 2120-01-01 23:59 CET (Europe/Berlin)."}],[1,{"at":1798566202117,"by":"the host","text":"Bo Berg (seat 2) has 80.00 for one: On paper"}],[2,{"at":1798566202131,"by":"the host","text":"Excused Cy Fox (seat 3) from one. Their mark is blank, and no part of their total."}],[0,{"at":1798566202147,"by":"the host","text":"For Ada Lind (seat 1), one is now due Wed 2120-01-03 23:59 CET."}],[0,{"at":1798566202162,"by":"the host","text":"Ada Lind (seat 1) has 1 submission more for bots. Their best work counts, so the mark cannot fall."}],[2,{"at":1798566202177,"by":"the host","text":"Removed Cy Fox (seat 3). Their marks stay, and they can be restored."}]]}');
CREATE TABLE daily (secret BLOB NOT NULL) STRICT;
INSERT INTO "daily" VALUES(X'45E48505D50876B5EA0A784ABADF84C9BEDEB99B0779033148A11B9793D9FEA3');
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
, key_hash BLOB, lessons INTEGER NOT NULL DEFAULT 0) STRICT;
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
INSERT INTO "runs" VALUES(1,NULL,'boom','beginner','logic',1,0,X'CB8256C0F4DF93BCF15F56EA0C8ACCC4513319DD4FA47FF33D1ABF4EAA1EDE2A',X'AC0234AC0200',0,11,600,1798566197);
INSERT INTO "runs" VALUES(2,NULL,'boom','beginner','logic',1,0,X'DA4080716D9A034042369AF0905D3912D2D10D73D831CA5DD8CC7815ABEDFC93',X'AC0234AC0200',0,11,600,1798566199);
INSERT INTO "runs" VALUES(3,NULL,'boom','beginner','logic',1,1,X'160F7EB8930279DF241149044B249D5A3043C91B8865C333096639F2473847C3',X'AC0234AC0200',0,11,600,1798566201);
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
    allowance_ms INTEGER NOT NULL, admitted INTEGER NOT NULL DEFAULT 0, cleared INTEGER NOT NULL DEFAULT 0, lessons INTEGER NOT NULL DEFAULT 0, amendments TEXT NOT NULL DEFAULT '{}',
    PRIMARY KEY (tournament, seat)
) STRICT, WITHOUT ROWID;
INSERT INTO "seats" VALUES(1,0,'Ada Lind','C73XZ-WRVFG',0,1,0,0,0,0,0,'{"correction":{"email":null,"id":null,"name":null},"log":[{"at":1798566198035,"by":"the host","text":"Ada Lind (seat 1) has a make-up for round 1, on a new map. Its clock starts when they type play, and its result replaces any earlier one."},{"at":1798566198051,"by":"the host","text":"Withdrew the make-up of Ada Lind (seat 1) for round 1. Their earlier result of 11 points counts again."}],"make_up_added_ms":0,"marks":{}}');
INSERT INTO "seats" VALUES(1,1,'Bo Berg','BH4T3-ZSBCQ',0,0,0,0,0,0,0,'{"correction":{"email":null,"id":null,"name":null},"log":[{"at":1798566198004,"by":"the host","text":"Bo Berg (seat 2) has 50.00 for every round so far: Oral"}],"make_up_added_ms":0,"marks":{"0":{"by":"the host","reason":"Oral","score":50.0}}}');
INSERT INTO "seats" VALUES(1,2,'Cy Fox','DZPRW-77HHD',1,0,0,0,0,0,0,'{"correction":{"email":null,"id":null,"name":null},"log":[],"make_up_added_ms":0,"marks":{}}');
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
INSERT INTO "teachers" VALUES(1,'Ms Holm',X'63D1EAC8C248503AE4316B04ACDB009783FBA8F9BA9AFFA2D190790CD7764BE5');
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
INSERT INTO "tournaments" VALUES(1,'quiz',X'F116EBD70939F18AAC83E2F6295CCDB90B928F6F409F4E5EFFCD41F6B6B4419D',0,0,NULL,'ended',NULL,1,5900,NULL,NULL,0,1,NULL,1798566196265,'none',0);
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
INSERT INTO "unfinished" VALUES(3,NULL,'boom','beginner','logic',1,0,X'27A2289FE7F7DC67E725DC8A68B4CFBA51E2EF275DC11B3478416F43A410C379',0,X'AC0234',600,1798566200308);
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
INSERT INTO "sqlite_sequence" VALUES('classes',1);
INSERT INTO "sqlite_sequence" VALUES('teachers',1);
INSERT INTO "sqlite_sequence" VALUES('tournaments',1);
INSERT INTO "sqlite_sequence" VALUES('runs',3);
COMMIT;
