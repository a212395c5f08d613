-- Adds: each run's place in history, and the versions of the readers and rules behind each layer

ALTER TABLE layers ADD COLUMN history_place INTEGER
    /* Orders the runs in history. The layers of a run share it; NULL outside a run. */;
ALTER TABLE layers ADD COLUMN reader_version INTEGER NOT NULL DEFAULT 1
    /* Version of the readers that took it. The view stale_layers says if that matters. */;
ALTER TABLE layers ADD COLUMN derived_version INTEGER NOT NULL DEFAULT 0
    /* Version of the rules that made its derived tables; 0 if it has none yet. */;
ALTER TABLE layers ADD COLUMN reader_rules TEXT
    /* Which of the readers' changed rules applied to it, separated by spaces; NULL if not recorded. */;
ALTER TABLE sample_metrics ADD COLUMN base_total INTEGER
    /* In a profile of differences that marks its base, that base's total. */;

CREATE TABLE _metric_totals (
    -- What one metric's weights summed to. Most cannot be derived again, so this is how `tsdb check` sees a change.
    id INTEGER PRIMARY KEY, -- Row id.
    layer_id INTEGER NOT NULL REFERENCES layers, -- The layer.
    metric_id INTEGER NOT NULL REFERENCES sample_metrics, -- The metric.
    total INTEGER NOT NULL -- In its unit.
);
CREATE INDEX _metric_totals_by_layer ON _metric_totals (layer_id);

UPDATE layers SET history_place = (SELECT min(peer.id) FROM layers peer WHERE peer.run = layers.run);

-- Only the second release recorded absolute paths. A layer from standard input has none, and may be from either.
UPDATE layers SET derived_version = iif(explanations, 2, 0),
    reader_version = iif(source_path IS NULL AND format IN ('chrome', 'xctrace', 'metal', 'etw', 'stalls'), 1, 2);
