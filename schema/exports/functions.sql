-- The functions of the layers whose ids are the JSON array ?1, and whether each matches the GLOB ?2.
SELECT f.name, {is_named(f.name; ?2)}
FROM json_each(?1) listed CROSS JOIN _functions f ON f.layer_id = listed.value
