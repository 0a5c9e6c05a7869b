# shellcheck shell=bash
# What a script in tests/cases can call, besides tools.sh. A command that ends in another way than the script says
# fails the case.

# attempt STATUS COMMAND...: leaves the command's output in $output. The status `error` is any that a tool itself reports.
attempt() {
  local status=0
  output=$("${@:2}" 2>&1) || status=$?
  [[ $1 == "$status" || ($1 == error && $status -gt 0 && $status -lt 126) ]] && return
  printf '%s\n%s ended with %s, not %s\n' "$output" "${*:2}" "$status" "$1" >&2
  exit 1
}

# The findings in $output, without the lines of compilers, linkers and build tools, which change with their versions.
findings() { awk '/^(error|warning|unverified)\[/ { shown = 1; print; next } shown && /^  / { print; next } { shown = 0 }' <<<"$output"; }

# shows STATUS COMMAND...: prints the command and all of its output.
shows() {
  attempt "$@"
  printf '$ %s\n%s\n' "${*:2}" "$output"
}

# finds STATUS COMMAND...: prints the command and its findings. There must be one.
finds() {
  attempt "$@"
  [[ -n $(findings) ]] || { printf '%s\n%s has no finding\n' "$output" "${*:2}" >&2 && exit 1; }
  printf '$ %s\n%s\n' "${*:2}" "$(findings)"
}

# passes COMMAND...: it succeeds with no finding.
passes() {
  attempt 0 "$@"
  [[ -z $(findings) ]] || { printf '%s\n%s has a finding\n' "$output" "$*" >&2 && exit 1; }
}

# says STATUS TEXT COMMAND...: a real linker, loader or program ends so, and its output has the text.
says() {
  attempt "$1" "${@:3}"
  [[ $output == *"$2"* ]] || { printf '%s\n%s does not say: %s\n' "$output" "${*:3}" "$2" >&2 && exit 1; }
}

# fails_to_link COMMAND...: prints the findings for a link that fails.
fails_to_link() { finds error linkproof link -- "$@"; }

# links COMMAND...: the link has no finding, and its program runs and returns 0.
links() {
  passes linkproof link -- "$@"
  ./a.out
}

# put FILE TEXT
put() {
  [[ $1 != */* ]] || mkdir -p "${1%/*}"
  printf '%s\n' "$2" >"$1"
}

# project LANGUAGES CODE: writes a CMakeLists.txt that has found LinkProof. CODE starts on line 4.
project() { put CMakeLists.txt "cmake_minimum_required(VERSION 3.22)
project(Demo $1)
find_package(LinkProof REQUIRED)
$2"; }

# build CMAKE-ARGUMENT...: configures and builds that project in `out`, one job at a time so that the order is fixed.
build() { cmake -S . -B out "-DCMAKE_PREFIX_PATH=$BINARY_DIR" "$@" && cmake --build out -j1; }

# The same for an arm64 Mac.
build_for_mac() {
  build --toolchain "$SOURCE_DIR/examples/toolchain/macos.cmake" -DCMAKE_OSX_DEPLOYMENT_TARGET=11.0 \
    -DCMAKE_OSX_ARCHITECTURES=arm64 "$@"
}
