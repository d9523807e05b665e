#compdef arrowcheck
_arrowcheck() {
  local -a candidates
  candidates=(${(f)"$(arrowcheck __complete "${(@)words[2,CURRENT]}")"})
  compadd -- ${candidates:#:files}
  if (( ${candidates[(Ie):files]} )); then
    _files
  fi
}
if [[ $funcstack[1] == _arrowcheck ]]; then
  _arrowcheck "$@"
else
  compdef _arrowcheck arrowcheck
fi
