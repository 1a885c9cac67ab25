-- The host has closed the code for the whole class before the start.
ALTER TABLE tournaments ADD COLUMN join_closed INTEGER NOT NULL DEFAULT 0;
-- The host made the seat with `admit`, so it is never cleared.
ALTER TABLE seats ADD COLUMN admitted INTEGER NOT NULL DEFAULT 0;
-- The seat was removed by `clear-seats`, so no list shows it.
ALTER TABLE seats ADD COLUMN cleared INTEGER NOT NULL DEFAULT 0;

-- Without it, deleting a player reads every unfinished run.
CREATE INDEX unfinished_by_player ON unfinished (player);
