ALTER TABLE suppliers DROP COLUMN reading;
ALTER TABLE suppliers DROP COLUMN stock_reading;

UPDATE suppliers SET has_failed = 1 WHERE (name, (SELECT coalesce(max(id), 0) FROM deliveries WHERE supplier = suppliers.id AND fate = 'recent'))
    IN (SELECT value ->> 0, value ->> 1 FROM facts, json_each(content) WHERE facts.name = 'failures');
DELETE FROM facts WHERE name = 'failures';

-- Version 2 kept no content, so a list that was taken back is known by its name, up to the second when that was done.
INSERT INTO deliveries (supplier, file, recorded_at, fate, details)
    SELECT supplier, substr(summary, 20), made_at, 'taken back',
        json_object('modified', strftime('%Y-%m-%dT%H:%M:%SZ', made_at, '+1 second'))
    FROM batches WHERE supplier IS NOT NULL AND summary LIKE 'took back the list %';
