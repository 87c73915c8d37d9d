-- What earlier versions had written since the shop's export is one pending update, whose old values are not known.
UPDATE facts SET content = json_set(json_remove(content, '$.written', '$.made_at'), '$.updates', json_array(json_object(
    'made_at', content ->> 'made_at',
    'changes', json((
        SELECT json_group_object(item.key, json((
            SELECT json_group_array(json_array(field.key, NULL, field.value)) FROM json_each(item.value) AS field
        ))) FROM json_each(content, '$.written') AS item
    ))
))) WHERE name = 'last_update';

-- What was sent to a connected shop. A rollback names the push that it undoes.
CREATE TABLE pushes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made_at TEXT NOT NULL,
    undoes INTEGER,
    is_undone INTEGER NOT NULL DEFAULT 0
);
-- Each change and its outcome, as JSON. Both are written before the change is sent.
CREATE TABLE pushed_changes (
    push INTEGER NOT NULL REFERENCES pushes ON DELETE CASCADE,
    place INTEGER NOT NULL,
    change TEXT NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (push, place)
) WITHOUT ROWID;
-- The drafts that were sent to a connected shop, by the batch that marked a row new and that row's key.
CREATE TABLE pushed_drafts (
    batch INTEGER NOT NULL,
    key TEXT NOT NULL,
    handle TEXT NOT NULL,
    is_created INTEGER NOT NULL,
    PRIMARY KEY (batch, key)
) WITHOUT ROWID;
