-- {is_work(sample; track)}: whether that row of samples, on that row of tracks, is not idle.
NOT {track}.is_idle AND coalesce({sample}.state, 'Running') = 'Running'
