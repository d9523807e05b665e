#compdef arrowcheck
_arrowcheck() {
  local -a candidates
  candidates=(${(f)"$(arrowcheck __complete "${(@)words[2,CURRENT]}")"})
  compset -P 1 '--[^=]*=' # of --format=json, only the value is completed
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
