#compdef linkproof
# Options, rules and causes come from the program itself, so they cannot go stale.

local program=$words[1]
case $words[CURRENT-1] in
  --arch) compadd arm64 x86_64 universal2 ;;
  --format) compadd text json sarif junit github ;;
  --ignore) compadd -- $($program explain | awk '/^Causes/ { exit } /^  / { print $1 }') ;;
  explain) compadd -- $($program explain | awk '/^  / { print $1 }') ;;
  *)
    if ((CURRENT == 2)); then
      compadd -- check link why tree explain --help --version --cmake-dir
    elif [[ $words[CURRENT] == -* ]]; then
      compadd -- $($program $words[2] --help 2>/dev/null | awk '/^  --/ { print $1 }')
    else
      _files
    fi
    ;;
esac
