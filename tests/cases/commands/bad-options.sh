# Mistakes on the command line.
lib good.so 'int g;'
put script '#!/bin/sh'
shows 2 linkproof
shows 2 linkproof chekc good.so
shows 2 linkproof check
shows 2 linkproof why good.so
shows 2 linkproof explain archive-order extra
shows 2 linkproof check good.so --arch
for option in --stritc --strict=maybe '--jobs x' '--jobs 5000' '--arch arm46' '--arch vax11780' '--format jsno' '--min-os x' \
  '--ignore symbol-unresolve' '--allow-undefined [' '--sysroot none' '--destdir none' '--library-path none' \
  '--host pyton' '--host script' '--output ./good.so' '--output none/report.txt'; do
  read -ra words <<<"$option"
  shows 2 linkproof check "${words[@]}" good.so
done
passes linkproof check good.so
