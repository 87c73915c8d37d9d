-- Every file that a supplier has sent. The recent ones have parts: their own rows, and the list that they made.
ALTER TABLE lists RENAME TO deliveries;
ALTER TABLE list_parts RENAME COLUMN list TO delivery;
-- A hash of the file's bytes. Earlier versions kept none.
ALTER TABLE deliveries ADD COLUMN content INTEGER;
ALTER TABLE deliveries ADD COLUMN fate TEXT NOT NULL DEFAULT 'recent' CHECK (fate IN ('recent', 'past', 'taken back'));
-- The dates, the columns and the doubts of the list that it made, as JSON.
ALTER TABLE deliveries ADD COLUMN state TEXT NOT NULL DEFAULT '{}';
CREATE INDEX deliveries_by_supplier ON deliveries (supplier, fate);

-- What the newest list's proposals rest on, as JSON.
ALTER TABLE suppliers ADD COLUMN matched TEXT NOT NULL DEFAULT '{}';
-- Whether its newest file could not be recorded.
ALTER TABLE suppliers ADD COLUMN has_failed INTEGER NOT NULL DEFAULT 0;
-- Whether the settings said what its amounts mean.
ALTER TABLE suppliers ADD COLUMN had_terms INTEGER NOT NULL DEFAULT 0;
-- How often one of its confirmed rows has stopped being what it was confirmed as.
ALTER TABLE suppliers ADD COLUMN withdrawals INTEGER NOT NULL DEFAULT 0;

-- What each supplier's confirmed rows lend to their items, with what that was made from. A cache.
CREATE TABLE loans (
    supplier INTEGER PRIMARY KEY REFERENCES suppliers ON DELETE CASCADE,
    basis    TEXT NOT NULL,
    content  BLOB NOT NULL
) STRICT;
CREATE INDEX batches_by_supplier ON batches (supplier, id);

-- A decision about a supplier as a whole has no subject.
CREATE INDEX decisions_on_suppliers ON decisions (batch) WHERE subject = '';
