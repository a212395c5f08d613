-- {leader_of(row; own_id)}: the first layer with that row's run, repeat and format; outside a run, the layer itself.
coalesce((
    SELECT min(peer.id) FROM layers peer
    WHERE peer.run = {row}.run AND peer.repeat = {row}.repeat AND peer.format = {row}.format), {own_id})
