-- The public keys that open a protected name over SSH.
CREATE TABLE ssh_keys (
    player      INTEGER NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    -- The key's SHA-256, as `ssh-keygen -l` shows it in Base64.
    fingerprint BLOB NOT NULL,
    PRIMARY KEY (player, fingerprint)
) STRICT, WITHOUT ROWID;

-- The browsers that are signed in to the host's console.
CREATE TABLE host_tokens (
    -- The SHA-256 of the cookie's value.
    hash       BLOB NOT NULL PRIMARY KEY,
    -- Milliseconds since 1970, UTC.
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
