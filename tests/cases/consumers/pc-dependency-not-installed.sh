# The .pc file lists a dependency that this machine does not have.
. "$SOURCE_DIR/tests/cases/consumers/library.bash"
archive nav 'int absent(void); int nav(void) { return absent(); }'
for field in 'Requires.private: absent' 'Requires: zlib >= 99' 'Libs.private: -labsent'; do
  pc nav 'Libs: -L@lib@ -lnav' "$field"
  echo "# $field"
  finds 0 linkproof consumers prefix
done

passes linkproof consumers prefix --provided 'libabsent*'
lib other/libabsent.so 'int absent(void) { return 0; }'
passes linkproof consumers prefix --library-path other
