# shellcheck shell=bash disable=SC2016,SC2154
# The benchmarks of runs that fail, for benchmarks/run. Each first makes sure that its run fails as it is meant to.

# expect TEXT COMMAND...
expect() {
  "${@:2}" >report 2>&1 || true
  grep -qF -- "$1" report || { echo "'${*:2}' did not report '$1'" >&2 && exit 1; }
}

torch_failing() {
  local library
  library=$(find "$conda/linux-64" -type f -name libtorch_python.so -print -quit)
  # Its run path starts with its own directory.
  mkdir -p torch && cp "$library" torch
  lib torch/libtorch_cpu.so ''
  patchelf --force-rpath --set-rpath "\$ORIGIN:${library%/*}:$conda/linux-64/lib" torch/libtorch_python.so
  expect '[shadowed-library]' linkproof check torch/libtorch_python.so
  race 10 3 'linkproof check torch/libtorch_python.so' 'ldd -r torch/libtorch_python.so'
  row 'libtorch_python, failing / ldd -r' \
    "$(peak_megabytes linkproof check torch/libtorch_python.so) MB, $(tail -n 1 report)"
}

llvm_link() {
  local without flags
  read -ra flags <<<"$(llvm-config-19 --cxxflags)"
  X=c++ obj main.o '#include <llvm/Passes/PassBuilder.h>
    #include <llvm/Support/TargetSelect.h>
    int main() {
      llvm::InitializeAllTargets();
      llvm::InitializeAllTargetMCs();
      llvm::PassBuilder().buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2);
    }' "${flags[@]}"
  for without in Demangle Support; do
    { echo "main.o -o llvm -L$(llvm-config-19 --libdir)" && llvm-config-19 --link-static --libs all-targets passes &&
      echo -lz -lzstd; } | sed "s/-lLLVM$without\b//" >line
    expect "link $(llvm-config-19 --libdir)/libLLVM$without.a" linkproof link -- clang++-19 -fuse-ld=lld @line
    race 3 2 'linkproof link -- clang++-19 -fuse-ld=lld @line' 'clang++-19 -fuse-ld=lld @line'
    row "LLVM without $without / lld alone" "$(tail -n 1 report)"
  done
}

# copies COUNT TEMPLATE NAME: in each copy and its name, NNNNN is its number and MMMMM the one before.
copies() {
  perl -e 'my ($count, $template, $name) = @ARGV; local $/; open my $in, "<", $template or die; my $bytes = <$in>;
    for my $number (1 .. $count) {
      my ($copy, $path) = map { s/NNNNN/sprintf "%05d", $number/ger =~ s/MMMMM/sprintf "%05d", $number - 1/ger } $bytes, $name;
      mkdir $1 if $path =~ m|(.*)/|;
      open my $out, ">", $path or die; print $out $copy;
    }' "$@"
}

# Each of these makes its input in the working directory at SIZE 1 or 10, and leaves the arguments in `arguments`.
# A link's linker fails at once, so that only the verifier is timed.

methods() {
  X=c++ lib libd.so "$(seq $(($1 * 500)) | sed 's/.*/struct D& { int get(); }; int D&::get() { return 0; }/')"
  X=c++ lib libu.so "$(seq $(($1 * 500)) | sed 's/.*/struct C& { static int get(); }; auto p& = C&::get;/')" ./libd.so -Wl,-rpath,'$ORIGIN'
  arguments=(check libu.so)
}

overloads() {
  X=c++ lib libd.so "$(seq $(($1 * 500)) | sed 's/.*/void f(struct D&*) {}/')"
  X=c++ lib libu.so "$(seq $(($1 * 500)) | sed 's/.*/void f(struct C&*); void (*p&)(C&*) = f;/')" ./libd.so -Wl,-rpath,'$ORIGIN'
  arguments=(check libu.so)
}

unbuilt_targets() {
  local index
  mkdir src
  printf 'cmake_minimum_required(VERSION 3.22)\nproject(P C)\n' >src/CMakeLists.txt
  for ((index = 0; index < $1 * 20; index++)); do
    seq -f 'int f%g(void) { return 0; }' $((index * 50)) $((index * 50 + 49)) >src/$index.c
    echo "add_library(t$index STATIC EXCLUDE_FROM_ALL $index.c)"
  done >>src/CMakeLists.txt
  seq 0 10 $(($1 * 1000 - 1)) | sed 's/.*/int f&(void); void* p& = f&;/' >src/app.c
  echo 'add_executable(app app.c)' >>src/CMakeLists.txt
  eval "cmake -S src -B . $(verify_all)" >/dev/null
  expect 'is not linked, but its source file' cmake --build .
  arguments=(cmake-step CMakeFiles/LinkProof/requests link any app -- ../ld CMakeFiles/app.dir/app.c.o -o app)
}

reversed_archive() {
  obj template.o 'int fMMMMM(void); int fNNNNN(void) { return fMMMMM(); }'
  copies $(($1 * 2000)) template.o members/NNNNN.o
  (cd members && printf '%s\n' *.o >../list && llvm-ar-19 qc ../libr.a @../list)
  obj main.o "$(printf 'int f%05d(void); int main(void) { return f%05d(); }' $(($1 * 2000)) $(($1 * 2000)))"
  arguments=(link -- ../ld main.o libr.a)
}

chained_libraries() {
  lib libMMMMM.so '' -nostdlib
  lib libNNNNN.so 'int missingNNNNN(void); void* p = missingNNNNN;' ./libMMMMM.so -nostdlib -Wl,-rpath,'$ORIGIN'
  copies $(($1 * 200)) libNNNNN.so chain/libNNNNN.so
  lib chain/lib00000.so '' -nostdlib
  arguments=(check "$(printf 'chain/lib%05d.so' $(($1 * 200)))")
}

named_libraries() {
  lib libgoneNNNNN.so ''
  lib a 'int missingNNNNN(void); void* p = missingNNNNN;' -Wl,-soname,libaNNNNN.so
  lib b '' ./libgoneNNNNN.so -Wl,-soname,libbNNNNN.so
  copies $(($1 * 100)) a named/libaNNNNN.so
  copies $(($1 * 100)) b named/libbNNNNN.so
  arguments=(check named/*)
}

plugins() {
  exe host 'int api; int main(void) { return 0; }' -rdynamic
  lib plugin 'extern int api, missingNNNNN; int *p = &api, *q = &missingNNNNN;'
  copies $(($1 * 100)) host all/hostNNNNN
  copies $(($1 * 100)) plugin all/pluginNNNNN.so
  arguments=(check all)
}

chained_dylibs() {
  ARCH=x86_64 dylib libMMMMM.dylib 'int m;'
  ARCH=x86_64 dylib libNNNNN.dylib 'int n;' libMMMMM.dylib -rpath @loader_path/../lib -rpath @loader_path
  copies $(($1 * 200)) libNNNNN.dylib chain/libNNNNN.dylib
  arguments=(check "$(printf 'chain/lib%05d.dylib' $(($1 * 200)))")
}

library_pairs() {
  lib libNNNNN.so 'int present;' -nostdlib
  copies $(($1 * 100)) libNNNNN.so dNNNNN/libNNNNN.so
  obj main.o "$(seq $(($1 * 100)) | sed 's/.*/int f&(void); void* p& = f&;/')"
  seq -f %05g $(($1 * 100)) | sed 's/.*/-Ld& -l&/' >line
  arguments=(link -- ../ld main.o @line)
}

duplicates() {
  seq -f 'int v%g;' $(($1 * 1000)) >all.h
  echo '#include "all.h"' | tee a.c >b.c
  gcc -c a.c b.c
  arguments=(link -- ../ld a.o b.o)
}

duplicated_objects() {
  obj template.o 'int vNNNNN = 1, vMMMMM = 1;'
  copies $(($1 * 200)) template.o objects/NNNNN.o
  printf '%s\n' objects/*.o >line
  arguments=(link -- ../ld @line)
}

# Here the peer is the same work at ten times the size.
failing_growth() {
  local kind size arguments commands memory
  for kind in ${KINDS:-methods overloads unbuilt_targets reversed_archive chained_libraries named_libraries plugins chained_dylibs library_pairs duplicates duplicated_objects}; do
    commands=() memory=()
    for size in 1 10; do
      mkdir -p "$kind/$size" && ln -sf /bin/false "$kind/ld" && cd "$kind/$size" || exit
      "$kind" $size
      expect ']: ' linkproof "${arguments[@]}"
      commands+=("env -C $PWD linkproof ${arguments[*]}")
      memory+=("$(peak_megabytes linkproof "${arguments[@]}" 2>/dev/null) MB")
      cd ../..
    done
    race 3 2 "${commands[@]}"
    row "${kind//_/ } / ten times" "${memory[0]}, ${memory[1]}"
  done
}
