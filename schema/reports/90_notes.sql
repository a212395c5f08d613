-- section: import_notes
-- title: Import notes
SELECT code, count, message
FROM import_notes
WHERE layer_id = {layer_id(:layer)}
ORDER BY id;

-- section: summary
-- title: Summary
-- needs: summary stalls
-- shown: sentences
{summary_remark(:layer; :is_shared; 'the longest stalls')};

-- section: summary_page
-- title: Summary
-- needs: summary
-- shown: page
{summary_remark(:layer; :is_shared; 'timelines, histograms and the flame graphs of spans')};
