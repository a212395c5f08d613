# tsdb itself knows the candidates.
function __tsdb_candidates
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor | string unescape)
    tsdb __complete $words[2..-1] "$typed" 2>/dev/null
end

complete --command tsdb --condition '__tsdb_candidates | string length --quiet' --no-files --arguments '(__tsdb_candidates)'
