# Each rule and cause has a case of its name, whose output shows it.
names=$(linkproof explain | awk '/^  [a-z]/ { print $1 }')
for name in $names; do
  grep -q "\[$name\]" "$SOURCE_DIR"/tests/cases/{rules,causes,refusals}/"$name.out" 2>/dev/null || echo "$name has no case"
done
echo "$(wc -w <<<"$names") rules and causes"
