CREATE VIEW _layer_peaks (
    -- The peaks of the first device that a layer uses: all NULL if it is unknown, or only a slice of one.
    layer, layer_id, tb_per_s, fp64, fp32, tf32, fp16, bf16, fp8, int8
) AS
SELECT p.tb_per_s, 1.0 * p.fp64, 1.0 * p.fp32, 1.0 * p.tf32, 1.0 * p.fp16, 1.0 * p.bf16, 1.0 * p.fp8, 1.0 * p.int8
FROM (
    SELECT coalesce(
        json_extract(metadata, printf('$.deviceProperties[%d].name', (SELECT max(0, min(device)) FROM device_totals WHERE layer_id = :layer))),
        json_extract(metadata, '$.deviceProperties[0].name')) AS name
    FROM layers WHERE id = :layer) own
LEFT JOIN device_peaks p ON own.name GLOB p.device AND (p.is_added OR own.name NOT GLOB '* MIG *')
ORDER BY p.is_added DESC, length(p.device) DESC LIMIT 1;
