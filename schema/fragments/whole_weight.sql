-- {whole_weight(weights)}: the denominator of percentages, for a SELECT of part and weight. As in pprof, it is the total
-- of the base if a profile of differences marks one, and else the sum of the absolute weights.
(SELECT 1.0 * coalesce((SELECT m.base_total FROM sample_metrics m WHERE m.id = own.part), own.whole)
 FROM (SELECT max(part) AS part, total(abs(weight)) AS whole FROM ({weights})) own)
