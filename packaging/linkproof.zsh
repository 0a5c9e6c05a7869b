#compdef linkproof
# Options, rules and causes come from the program itself, so they cannot go stale.

local program=$words[1]
case $words[CURRENT-1] in
  --arch) compadd arm64 x86_64 universal2 ;;
  --runs-on) compadd macos-11.0 ios-15.0 android-24 windows-10 glibc-2.28 manylinux_2_28 musllinux_1_2 ubuntu-22.04 debian-12 rhel-8 python-3.9 node-18 ;;
  --format) compadd text json sarif junit github ;;
  --ignore) compadd -- $($program explain | awk '/^Causes/ { exit } /^  / { print $1 }') ;;
  explain) compadd -- $($program explain | awk '/^  / { print $1 }') ;;
  *)
    if ((CURRENT == 2)); then
      compadd -- check consumers accept needs link why tree explain --help --version --cmake-dir
    elif [[ $words[CURRENT] == -* ]]; then
      compadd -- $($program $words[2] --help 2>/dev/null | awk '/^  --/ { print $1 }')
    else
      _files
    fi
    ;;
esac
