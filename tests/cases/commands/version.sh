# The version, and the releases that the built-in tables cover.
shows 0 linkproof --version | sed -E 's/^linkproof [0-9]+\.[0-9.]+$/linkproof VERSION/'
