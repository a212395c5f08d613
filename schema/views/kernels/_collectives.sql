CREATE VIEW _collectives (
    -- One collective kernel, and what its arguments say of it, or else those of its op.
    layer, layer_id, device, start_ns, duration_ns, kernel_name, op_name,
    collective, process_group, sequence, group_size, bytes, largest_bytes
) AS
WITH sizes (size, types) AS (VALUES
    (1, ' Byte Char Bool QInt8 QUInt8 Float8_e4m3fn Float8_e4m3fnuz Float8_e5m2 Float8_e5m2fnuz '),
    (2, ' Half BFloat16 Short UInt16 '),
    (4, ' Float Int UInt32 QInt32 ComplexHalf '),
    (8, ' Double Long UInt64 ComplexFloat '),
    (16, ' ComplexDouble '))
SELECT device, start_ns, duration_ns, kernel_name, op_name, json_extract(args, '$."Collective name"'),
    json_extract(args, '$."Process Group Name"'), json_extract(args, '$.Seq'), json_extract(args, '$."Group size"'),
    json_extract(args, '$."In msg nelems"') * size,
    max(json_extract(args, '$."In msg nelems"'), coalesce(json_extract(args, '$."Out msg nelems"'), 0)) * size
FROM (
    SELECT *, (SELECT size FROM sizes WHERE instr(types, ' ' || json_extract(args, '$.dtype') || ' ')) AS size
    FROM (
        SELECT k.device, k.start_ns, k.duration_ns, k.kernel_name, op.name AS op_name,
            CASE
                WHEN {names_collective(k)} THEN {arguments(k)}
                WHEN {names_collective(op)} THEN {arguments(op)}
                ELSE {arguments(outer_op)}
            END AS args
        FROM launches k LEFT JOIN intervals op ON op.id = k.op_interval_id
        LEFT JOIN intervals outer_op ON outer_op.id = op.parent_op_id
        WHERE k.layer_id = :layer AND k.activity = 'communication'
        LIMIT -1));
