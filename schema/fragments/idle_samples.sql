-- {idle_samples(totals; track)}: how many samples of that row of sample_totals, on that row of tracks, are idle or blocked.
iif({track}.is_idle, {totals}.samples, {totals}.blocked_samples)
