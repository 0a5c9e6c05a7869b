name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git bzip2 curl
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$PWD" && .ci/run
      - uses: ./
        with:
          release: dist
          paths: dist/*.whl
          arguments: --strict

  # What users get on a Mac and on Windows, which the jobs below run there.
  release:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git bzip2 curl
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$PWD" && scripts/release macos-universal windows-x64
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist

  # Both CPUs, and both releases of dyld whose rules differ. A step runs even if the one before it failed.
  macos:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - run: mkdir prefix && tar -xzf dist/linkproof-*-macos-universal.tar.gz -C prefix --strip-components 1
      - run: brew install lld ninja python@3.13 gflags
      # On a Mac this action installs python.org's own build.
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.13"
      - run: |
          echo "PYTHONS=/usr/bin/python3 $(brew --prefix python@3.13)/bin/python3.13 $PYTHON_ORG" >>"$GITHUB_ENV"
        env:
          PYTHON_ORG: ${{ steps.python.outputs.python-path }}
      - name: The rules of dyld
        run: tests/native/dyld/run prefix build/dyld "$(brew --prefix lld)/bin/ld64.lld"
      - name: Ninja, with Apple's, Homebrew's and python.org's Python
        if: ${{ !cancelled() }}
        run: xargs tests/native/project/run prefix build/ninja Ninja <<<"$PYTHONS"
      - name: Xcode, with the same
        if: ${{ !cancelled() }}
        run: xargs tests/native/project/run prefix build/xcode Xcode <<<"$PYTHONS"
      - name: The examples
        if: ${{ !cancelled() }}
        run: examples/run prefix build/examples
      - name: The npm package
        if: ${{ !cancelled() }}
        run: |
          npm install --prefix build/npm --offline ./dist/linkproof-[0-9]*.tgz ./dist/linkproof-darwin-*.tgz
          build/npm/node_modules/.bin/linkproof check prefix/bin/linkproof

  # A build from source, and random graphs of libraries against a real dyld.
  macos-from-source:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15-intel, macos-26]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: brew install llvm libarchive cli11 tomlplusplus pugixml openssl googletest ninja
      - run: cmake -B build/release -G Ninja && cmake --build build/release
      - run: ctest --test-dir build/release --output-on-failure --no-tests=error -R '^Differential.Dyld$'
        env:
          LINKPROOF_TEST_SCALE: 40

  # On Arm the x64 verifier is emulated.
  windows:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2022, windows-11-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - run: unzip -q dist/linkproof-*-windows-x64.zip && mv linkproof-*-windows-x64 prefix
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.13"
      - name: Visual Studio, with python.org's Python
        run: |
          generator=$(cmake --help | sed -n 's/^[*] \(Visual Studio [0-9]* [0-9]*\).*/\1/p')
          tests/native/project/run prefix build/studio "${generator:?}" "$(cygpath -m "$PYTHON_ORG")"
        env:
          PYTHON_ORG: ${{ steps.python.outputs.python-path }}
      - name: The npm package
        if: ${{ !cancelled() }}
        run: |
          npm install --prefix build/npm --offline ./dist/linkproof-[0-9]*.tgz ./dist/linkproof-win32-*.tgz
          node build/npm/node_modules/linkproof/linkproof.js check prefix/bin/linkproof.exe

  windows-from-source:
    runs-on: windows-latest
    timeout-minutes: 60
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          pacboy: gcc:p cmake:p ninja:p llvm:p libarchive:p cli11:p tomlplusplus:p pugixml:p openssl:p
      - run: cmake -B build -G Ninja -DBUILD_TESTING=OFF && cmake --build build
      - run: build/bin/linkproof check --library-path "$(cygpath -m "$MINGW_PREFIX/bin")" build/bin/linkproof.exe
