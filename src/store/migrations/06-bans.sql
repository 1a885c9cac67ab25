-- The names and addresses that the host keeps out.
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
