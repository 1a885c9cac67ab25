-- The course's lessons that are finished: bit 0 for lesson 1, and so on.
ALTER TABLE players ADD COLUMN lessons INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN lessons INTEGER NOT NULL DEFAULT 0;

-- The steps of a finished logic run, which break a tie. NULL for any other run.
ALTER TABLE attempts ADD COLUMN steps INTEGER;

-- One row. Every daily map follows from it.
CREATE TABLE daily (secret BLOB NOT NULL) STRICT;
INSERT INTO daily VALUES (randomblob(32));
