-- Where layer ?1 starts and ends, and where the times that people read count from.
SELECT l.start_ns, l.end_ns, {origin(l)} FROM layers l WHERE l.id = ?1
