CREATE VIEW collective_summary (
    -- One kind of collective and group size.
    layer, layer_id,
    collective, -- Such as allreduce; the kernel's name if the trace does not say.
    group_size, -- How many ranks take part.
    launches, -- How many kernels.
    bytes, -- Their input sizes summed; NULL if the trace gives none.
    gpu_ns -- Their lengths summed, in ns, which includes waiting for other ranks.
) AS
WITH sizes (size, types) AS (VALUES
    (1, ' Byte Char Bool QInt8 QUInt8 Float8_e4m3fn Float8_e4m3fnuz Float8_e5m2 Float8_e5m2fnuz '),
    (2, ' Half BFloat16 Short UInt16 '),
    (4, ' Float Int UInt32 QInt32 ComplexHalf '),
    (8, ' Double Long UInt64 ComplexFloat '),
    (16, ' ComplexDouble '))
SELECT collective, group_size, count(*), iif(count(bytes), {sum(bytes)}, NULL), {sum(duration_ns)}
FROM (
    SELECT duration_ns,
        coalesce(json_extract(args, '$."Collective name"'), kernel_name) AS collective,
        json_extract(args, '$."Group size"') AS group_size,
        json_extract(args, '$."In msg nelems"')
            * (SELECT size FROM sizes WHERE instr(types, ' ' || json_extract(args, '$.dtype') || ' ')) AS bytes
    FROM (
        SELECT k.kernel_name, k.duration_ns,
            {arguments(k)} AS args
        FROM launches k WHERE k.layer_id = :layer AND k.activity = 'communication'
        LIMIT -1))
GROUP BY collective, group_size;
