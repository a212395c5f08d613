-- The layers that count, of those whose ids are the JSON array ?1.
SELECT id, position, divisor, copies FROM ({counted_layers({listed_layers(?1)})}) ORDER BY position, id
