# Mistakes in the settings file. Each is on line 3.
lib good.so 'int g;'
while IFS= read -r line; do
  printf '# first\nwarn-only = false\n%s\n' "$line" >linkproof.toml
  attempt 2 linkproof check good.so
  printf '%s\n  %s\n' "$line" "$output"
done <<'LINES'
run-on = ['macos-11.0']
Strict = true
strict = 'yes'
strict = True
warn_only = true
warn-only = true
provided = “libcuda.so.1”
provided = libcuda.so.1
provided = [['libcuda.so.1']]
provided = {name = 'libcuda.so.1'}
exclude = "C:\work"
runs-on = ['macos11']
arch = 'arm46'
ignore = 'underlinkd'
format = ['json', 'text']
jobs = -1
sysroot = 'sdk'
library-path = ['.', 'deps/lib']
host = 'bin/app'
version = 2
versioű = 2
strict = trúe
[[accept]
[[accepts]]
[[accept]]
accept = 'underlinked'
accept = [{rule = 'underlinked', symbols = 'x'}]
accept = [{rule = 'underlinked', symbol = []}]
accept = [{rule = 'underlinked', exact = 'yes'}]
accept = [{rule = 'underlinked', severity = 'warn'}]
accept = [{rule = 'underlinked', strict = true}]
LINES

rm linkproof.toml
shows 2 linkproof check --settings none.toml good.so
put pyproject.toml '[tool.link-proof]'
shows 2 linkproof check good.so
put pyproject.toml '[tool.linkproof]'
passes linkproof check good.so
