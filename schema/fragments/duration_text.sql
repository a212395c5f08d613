-- {duration_text(ns)}: a length of time for a sentence, such as 18.77 ms.
CASE
    WHEN {ns} >= 999950000 THEN printf('%.2f s', {ns} / 1e9)
    WHEN {ns} >= 999950 THEN printf('%.4g ms', {ns} / 1e6)
    ELSE printf('%.4g us', {ns} / 1e3)
END
