# shellcheck source=tests/cases/docs/follow.bash
. "$SOURCE_DIR/tests/cases/docs/follow.bash"
follow docs/library-authors.md
