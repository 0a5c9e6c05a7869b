# Text on which the TOML parser alone would crash, or run for hours.
lib good.so 'int g;'
refused() {
  cat >linkproof.toml
  echo "# $1"
  shows 2 timeout 60 linkproof check good.so
}
{ printf a && printf '.a%.0s' {1..50000} && echo ' = 1'; } | refused 'a deep key'
{ printf 'a = ' && printf '[%.0s' {1..50000}; } | refused 'a deep list'
seq -f 'a%g.b = 1' 30000 | refused 'many dotted keys'
seq -f '[[a%g]]' 30000 | refused 'many arrays of tables'
printf '# \303\n' | refused 'half of a letter'
echo '[=a=]' | refused 'a table with no name'
echo 'a = [}]' | refused 'a list with no value'
echo 'a = """\é"""' | refused 'a letter after a backslash'
echo 'a = """x""""é' | refused 'a letter after a string'

# Every letter may be in a string or a comment, and is read as it was written.
lib good.so 'extern int é1, é2, é3, é4; int* p[] = {&é1, &é2, &é3, &é4};'
cat >linkproof.toml <<'TOML'
# It's "é
allow-undefined = ["é1", 'é2', '''é3''', """\
  é4""", "\"é\\\\", 'é\\', """"é""""] # é
TOML
passes linkproof check good.so
