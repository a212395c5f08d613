-- {idle_samples}: how many samples of the row n of sample_totals, on the track t, are no work.
iif(t.is_idle, n.samples, n.blocked_samples)
