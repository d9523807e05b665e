# bash completion for arrowcheck
_arrowcheck() {
  local candidate file word words=()
  # bash makes three words of --format=json, which means the same as --format json.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  local current=${COMP_WORDS[COMP_CWORD]#=}
  COMPREPLY=()
  while IFS= read -r candidate; do
    if [[ $candidate == :files ]]; then
      compopt -o filenames 2>/dev/null
      while IFS= read -r file; do
        COMPREPLY+=("$file")
      done < <(compgen -f -- "$current")
    elif [[ -n $candidate ]]; then
      COMPREPLY+=("$candidate")
    fi
  done < <(arrowcheck __complete "${words[@]}" "$current")
}
complete -F _arrowcheck arrowcheck
