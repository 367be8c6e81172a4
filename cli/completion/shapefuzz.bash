# shellcheck shell=bash
# Completion for bash. The program says what may follow, so this never goes out of date.

_shapefuzz() {
  local line action word=${COMP_WORDS[COMP_CWORD]#=}
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :files) action="file" ;;
      :folders) action="directory" ;;
      *)
        COMPREPLY+=("${line%%$'\t'*}")
        continue
        ;;
    esac
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -A "$action" -- "$word")
  done < <("${COMP_WORDS[0]/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}

complete -F _shapefuzz shapefuzz
