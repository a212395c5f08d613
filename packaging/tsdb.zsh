#compdef tsdb
# tsdb itself knows the candidates.
local -a candidates
candidates=(${(f)"$(tsdb __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#candidates )); then
    compadd -a candidates
else
    _files
fi
