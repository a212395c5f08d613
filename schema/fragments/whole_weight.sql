-- {whole_weight(weights)}: what shares of a SELECT of part and weight are of. As in pprof, differences count without
-- their signs, or else against the base that the profile marks.
(SELECT 1.0 * coalesce((SELECT m.base_total FROM sample_metrics m WHERE m.id = own.part), own.whole)
 FROM (SELECT max(part) AS part, total(abs(weight)) AS whole FROM ({weights})) own)
