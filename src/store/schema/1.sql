CREATE TABLE suppliers (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    -- How the supplier's files are read, as JSON.
    reading  TEXT NOT NULL DEFAULT '{}',
    -- Rises with every change to the supplier's lists or decisions.
    revision INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The last two lists of each supplier.
CREATE TABLE lists (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    supplier    INTEGER NOT NULL REFERENCES suppliers,
    file        TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    recorded_at TEXT NOT NULL
) STRICT;

CREATE TABLE rows (
    -- The list's id times 2^32, plus the row's position in it.
    id       INTEGER PRIMARY KEY,
    key      TEXT NOT NULL,
    record   TEXT NOT NULL,
    -- What the matcher said, before any decision.
    proposal TEXT NOT NULL
) STRICT;

CREATE TABLE batches (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    supplier INTEGER REFERENCES suppliers,
    made_at  TEXT NOT NULL,
    made_by  TEXT NOT NULL,
    summary  TEXT NOT NULL
) STRICT;

-- Never deleted. Of those that are not undone, a later one overrules an earlier one.
CREATE TABLE decisions (
    id        INTEGER PRIMARY KEY,
    batch     INTEGER NOT NULL REFERENCES batches,
    -- A row's key, a supplier's category, or an item's id.
    subject   TEXT NOT NULL,
    decision  TEXT NOT NULL,
    undone_by INTEGER REFERENCES batches
) STRICT;

CREATE INDEX decisions_by_batch ON decisions (batch);
