# Completion for bash. It asks the program for its commands, flags and systems, and otherwise offers files.
_weft() {
  local weft=$1 typed=$2 before=$3 words=
  if ((COMP_CWORD == 1)); then
    words=$("$weft" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
  elif [[ $typed == -* ]]; then
    words=$("$weft" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE '^ +-[^ ]+' | tr , ' ')
  elif [[ $before == --format ]]; then
    words='svg pdf png'
  elif [[ $before == import ]]; then
    words=booksim
  elif [[ $before == describe || $before == reproduce ]]; then
    words=$("$weft" describe | sed -n '2,/^$/s/^ *\([a-z][^ ]*\).*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _weft weft
