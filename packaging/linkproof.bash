# shellcheck shell=bash
# Options, rules and causes come from the program itself, so they cannot go stale.

_linkproof() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
  case $previous in
    --arch) words='arm64 x86_64 universal2' ;;
    --runs-on) words='macos-11.0 ios-15.0 android-24 windows-10 glibc-2.28 manylinux_2_28 musllinux_1_2 ubuntu-22.04 debian-12 rhel-8 python-3.9 node-18' ;;
    --format) words='text json sarif junit github' ;;
    --ignore) words=$("$1" explain | awk '/^Causes/ { exit } /^  / { print $1 }') ;;
    explain) words=$("$1" explain | awk '/^  / { print $1 }') ;;
    *)
      if ((COMP_CWORD == 1)); then
        words='check consumers accept needs link why tree explain --help --version --cmake-dir'
      elif [[ $current == -* ]]; then
        words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '/^  --/ { print $1 }')
      else
        return
      fi
      ;;
  esac
  COMPREPLY=()
  local word
  for word in $words; do
    [[ $word != "$current"* ]] || COMPREPLY+=("$word")
  done
}

complete -o default -F _linkproof linkproof
