# bash completion for arrowcheck
_arrowcheck() {
  local candidate file
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [[ $candidate == :files ]]; then
      compopt -o filenames 2>/dev/null
      while IFS= read -r file; do
        COMPREPLY+=("$file")
      done < <(compgen -f -- "${COMP_WORDS[COMP_CWORD]}")
    elif [[ -n $candidate ]]; then
      COMPREPLY+=("$candidate")
    fi
  done < <(arrowcheck __complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -F _arrowcheck arrowcheck
