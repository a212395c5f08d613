# shellcheck shell=bash
# tsdb itself knows the candidates. They are never expanded, since a layer's name can be any text.
_tsdb() {
    local word candidate words=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        [[ $word == = ]] || words+=("${word/#\~\//$HOME/}") # Bash splits --db=FILE in three.
    done
    [[ ${COMP_WORDS[COMP_CWORD]} == = ]] && words+=('')
    COMPREPLY=()
    while IFS= read -r candidate; do
        COMPREPLY+=("$(printf %q "$candidate")")
    done < <(tsdb __complete "${words[@]//\\/}" 2>/dev/null)
}
complete -o default -F _tsdb tsdb
