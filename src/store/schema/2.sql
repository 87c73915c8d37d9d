-- How the supplier's stock files are read, as JSON.
ALTER TABLE suppliers ADD COLUMN stock_reading TEXT NOT NULL DEFAULT '{}';
-- The counts that `status` last showed, with what they were made from. A cache.
ALTER TABLE suppliers ADD COLUMN summary TEXT NOT NULL DEFAULT '';

ALTER TABLE lists DROP COLUMN fingerprint;
-- The list's dates and the files behind it, as JSON.
ALTER TABLE lists ADD COLUMN details TEXT NOT NULL DEFAULT '{}';

-- A list's keys, rows, proposals and so on, each cut into parts. A part is compressed with Zstandard.
CREATE TABLE list_parts (
    list    INTEGER NOT NULL REFERENCES lists ON DELETE CASCADE,
    kind    TEXT NOT NULL,
    part    INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (list, kind, part)
) STRICT;

-- Single facts about the project, each as JSON.
CREATE TABLE facts (
    name    TEXT PRIMARY KEY,
    content TEXT NOT NULL
) STRICT;

INSERT INTO facts VALUES ('id', json_quote(hex(randomblob(8))));

-- A hash of what was typed into each sheet whose decisions are stored.
CREATE TABLE sheets (hash TEXT PRIMARY KEY) STRICT;

DROP INDEX decisions_by_batch;
CREATE INDEX decisions_by_batch ON decisions (batch, undone_by);
