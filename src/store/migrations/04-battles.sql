-- Who played in a battle. The battle itself is a run with no player, so no board has it.
CREATE TABLE battlers (
    run      INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    slot     INTEGER NOT NULL,
    -- NULL for a guest, the computer, or a player who has been removed.
    player   INTEGER REFERENCES players (id) ON DELETE SET NULL,
    computer INTEGER NOT NULL,
    won      INTEGER NOT NULL,
    PRIMARY KEY (run, slot)
) STRICT, WITHOUT ROWID;

CREATE INDEX battlers_by_player ON battlers (player);
