#compdef shapefuzz
# Completion for zsh. The program says what may follow, so this never goes out of date.

_shapefuzz() {
  local line paths
  local -a offers
  for line in ${(f)"$(${(Q)words[1]/#\~/$HOME} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    case $line in
      :*) paths=$line ;;
      *) offers+=("${line/$'\t'/:}") ;;
    esac
  done
  _describe shapefuzz offers
  compset -P '--*='
  case $paths in
    :files) _files ;;
    :folders) _files -/ ;;
  esac
  (( compstate[nmatches] > 0 ))
}

# It is either loaded from fpath, as the function itself, or sourced.
if [[ $funcstack[1] == _shapefuzz ]]; then
  _shapefuzz
else
  compdef _shapefuzz shapefuzz
fi
