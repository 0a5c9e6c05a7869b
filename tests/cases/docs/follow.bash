# Follows a page of the manual as its reader would, and fails if the page shows other output than its commands print.
# With UPDATE_DOCS=1 in the environment, it writes the real output into the page instead.
#
# A code block's first line says what to do with it. Any other block is only for reading.
#
#   ```c file=NAME     writes the block to that file
#   ```c append=NAME   adds it to the end of that file
#   ```console         runs each line that starts with "$ ", and compares the other lines with the output

# The manual's name for the checkout.
export LINKPROOF_SOURCE=$SOURCE_DIR

# Runs a command in this shell, so that `cd` and `export` last, and prints what the manual shows of it.
type_command() {
  local status=0 output
  eval "$1" >"$top/.output" 2>&1 </dev/null || status=$?
  output=$(<"$top/.output")
  output=${output//"$top"/\/home\/me}
  local expected=false failed=false
  [[ $'\n'$output != *$'\nerror['* ]] || expected=true
  ((status == 0)) || failed=true
  if [[ $failed != "$expected" ]]; then
    printf '%s\n%s ended with %s. A command must fail exactly if it prints an error finding\n' "$output" "$1" "$status" >&2
    exit 1
  fi
  # The lines of build tools change with their versions, so the manual leaves them out.
  if [[ $1 =~ ^(cmake|ctest|linkproof\ link)\  ]]; then output=$(findings); fi
  printf '$ %s\n' "$1"
  [[ -z $output ]] || printf '%s\n' "$output"
}

# follow PAGE
follow() {
  local page=$SOURCE_DIR/$1 top=$PWD line block='' file=''
  while IFS= read -r line; do
    if [[ $line == '```'* ]]; then
      block=${line#'```'}
      file=''
      if [[ $block =~ \ (file|append)=(.+) ]]; then
        file=${BASH_REMATCH[2]}
        mkdir -p "$(dirname "$file")"
        [[ ${BASH_REMATCH[1]} == append ]] || : >"$file"
      fi
    elif [[ $block == console ]]; then
      [[ $line != '$ '* ]] || type_command "${line#'$ '}"
      continue
    elif [[ -n $file ]]; then
      printf '%s\n' "$line" >>"$file"
    fi
    printf '%s\n' "$line"
  done <"$page" >"$top/.page"
  if [[ -n ${UPDATE_DOCS:-} ]]; then cp "$top/.page" "$page"; fi
  diff -u "$page" "$top/.page"
  echo "$1 shows what its commands print"
}
