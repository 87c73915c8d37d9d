-- What earlier versions had written since the shop's export is one pending update, whose old values are not known.
UPDATE facts SET content = json_set(json_remove(content, '$.written', '$.made_at'), '$.updates', json_array(json_object(
    'made_at', content ->> 'made_at',
    'changes', json((
        SELECT json_group_object(item.key, json((
            SELECT json_group_array(json_array(field.key, NULL, field.value)) FROM json_each(item.value) AS field
        ))) FROM json_each(content, '$.written') AS item
    ))
))) WHERE name = 'last_update';
