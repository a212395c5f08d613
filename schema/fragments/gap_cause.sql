-- {gap_cause(opened; called; length)}: why a GPU ran nothing from `opened` on, given when the next launch's call began.
CASE WHEN {called} > {opened} THEN 'host' WHEN {length} < 30000 THEN 'launch' ELSE 'other' END
