-- The language models that have been asked, each with its exam as JSON.
CREATE TABLE models (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    host TEXT NOT NULL,
    exam TEXT NOT NULL,
    UNIQUE (name, host)
);

-- The hashes of the exam's questions that a model has answered, so that none counts twice.
CREATE TABLE examined (
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    question INTEGER NOT NULL,
    PRIMARY KEY (model, question)
) WITHOUT ROWID;

-- The last answer about each row, by the hash of what describes it.
CREATE TABLE opinions (
    supplier INTEGER NOT NULL REFERENCES suppliers ON DELETE CASCADE,
    row INTEGER NOT NULL,
    model INTEGER NOT NULL REFERENCES models ON DELETE CASCADE,
    answer TEXT NOT NULL,
    PRIMARY KEY (supplier, row)
) WITHOUT ROWID;
