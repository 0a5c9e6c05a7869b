# Packages that cannot be unpacked, or that have nothing to check.
lib stage/x/libx.so 'int x;'
wheel py3-none-linux_x86_64
passes linkproof check x-1.0-py3-none-linux_x86_64.whl
truncate -s -30 x-1.0-py3-none-linux_x86_64.whl
shows 2 linkproof check x-1.0-py3-none-linux_x86_64.whl

zip -qrP secret encrypted.zip stage/x/libx.so
shows 2 linkproof check encrypted.zip
tar c stage | zstd -q --long=30 >window.tar.zst
shows 2 linkproof check window.tar.zst
tar cPf outside.tar ../work/stage/x/libx.so
shows 2 linkproof check outside.tar

lib package/x.node 'int x;'
put package/package.json '{"name": "x",'
tar czf npm.tgz package
shows 2 linkproof check npm.tgz

rm stage/x/libx.so
wheel cp312-cp312-win_amd64
shows 2 linkproof check x-1.0-cp312-cp312-win_amd64.whl
