# Each link between the manual's pages leads to a file, and to a heading in it.
cd "$SOURCE_DIR" || exit
for page in README.md CHANGELOG.md docs/*.md examples/README.md; do
  while IFS='#' read -r file anchor; do
    path=$(dirname "$page")/${file:-${page##*/}}
    if [[ ! -e $path ]]; then
      echo "$page: there is no $file"
    elif [[ -n $anchor ]] && ! grep -qx -- "$anchor" <<<"$(sed -n 's/^#\+ //p' "$path" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-')"; then
      echo "$page: there is no $file#$anchor"
    fi
  done < <(grep -oP '\]\(\K[^):]+(?=\))' "$page")
done
echo 'all links were followed'
