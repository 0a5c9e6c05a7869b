# Mistyped names of systems and hosts.
lib good.so 'int g;'
for spec in ubunut-22.04 macos11 osx-11.0 manylinux-2.28 python3.10 python-39 glibc nodejs-20 plan9; do
  shows 2 linkproof check --runs-on "$spec" good.so
done
passes linkproof check --runs-on ubuntu-22.04 good.so
