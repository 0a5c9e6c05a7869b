// Signals, files that change under the verifier, resources that run out, and bounds.
#include "support/sandbox.h"

namespace linkproof {
namespace {

class Hardship : public Sandbox {
 protected:
  /// Prints how a command ended, which a shell's status cannot tell.
  static constexpr const char* kEnding =
      R"(perl -e 'system @ARGV; print $? & 127 ? "signal " . ($? & 127) : "exit " . ($? >> 8)' -- )";

  /// Root may enter any directory, unless it gives that up.
  static constexpr const char* kAsUser =
      "$([ $(id -u) != 0 ] || echo setpriv --bounding-set=-dac_override,-dac_read_search) ";
};

TEST_F(Hardship, ASignalToTheVerifierAloneIsPassedOnToTheLink) {
  write("linker", "trap 'echo >stopped; exit 7' TERM HUP; echo >started; while sleep 0.05; do :; done");
  for (const std::string signal : {"TERM", "HUP"}) {
    EXPECT_THAT(run("rm -f started stopped; linkproof link -- sh linker & until [ -f started ]; do sleep "
                    "0.05; done; kill -" +
                    signal + " $!; wait $!"),
                Exits(7));
    sh("test -f stopped");
  }
}

TEST_F(Hardship, ALinkThatIsKilledKillsTheVerifierAlike) {
  EXPECT_EQ(sh(std::string(kEnding) + "linkproof link -- sh -c 'kill -KILL $$'"), "signal 9");
  EXPECT_EQ(sh(std::string(kEnding) + "linkproof link -- sh -c 'exit 137'"), "exit 137");
}

TEST_F(Hardship, TheLinkIgnoresAndBlocksTheSignalsThatItWouldAlone) {
  const std::string show = "grep -E 'Sig(Ign|Blk)' /proc/self/status";
  for (const std::string before : {"", "trap '' HUP PIPE XFSZ; "})
    EXPECT_EQ(sh(before + "linkproof link -- " + show), sh(before + show));
}

TEST_F(Hardship, AnInputThatIsCutShortIsNamedAndTheLinksStatusStays) {
  const auto link = [&](const std::string& status) {
    return run("obj big.o 'char big[99999] = {1}; int f(void); void* p = f;'; echo ': >big.o; exit " +
               status + "' >ld; chmod +x ld; sed -i '1i #!/bin/sh' ld; linkproof link -- ./ld big.o -o out");
  };
  EXPECT_THAT(link("3"), Exits(3,
                               "big.o: the file was truncated while it was being read, probably by another "
                               "program; the link is unverified"));
  EXPECT_THAT(link("0"), Exits(0));
}

// The `Preloaded` tests put a library into the verifier, so it must be one for this machine's C library.
TEST_F(Hardship, PreloadedAFileThatIsCutShortUnderACheckIsNamed) {
  sh(R"(lib libbig.so 'char big[99999] = {1};'
    lib cut.so '#include <sys/mman.h>
      #include <sys/syscall.h>
      #include <unistd.h>
      void* mmap(void* at, size_t size, int access, int flags, int file, off_t offset) {
        void* mapped = (void*)syscall(SYS_mmap, at, size, access, flags, file, offset);
        if (file >= 0 && size > 99999) truncate("libbig.so", 0);
        return mapped;
      }'; cp libbig.so whole.so)");
  const std::string cutting =
      "cp whole.so libbig.so; ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./cut.so linkproof ";
  EXPECT_THAT(run(cutting + "check libbig.so"), Exits(2, "libbig.so: the file was truncated"));
  // Here the link has not started yet.
  EXPECT_THAT(run(cutting + "link -- echo linked libbig.so"),
              Exits(0, "libbig.so: the file was truncated", "linked libbig.so"));
  EXPECT_THAT(run(cutting + "link --strict -- echo linked libbig.so"), Exits(2, "linked libbig.so"));
}

TEST_F(Hardship, TheLinkRunsThoughTheVerifierCannot) {
  write("bad.toml", "strict = ");
  for (const std::string options :
       {"link --settings bad.toml", "cmake-step /dev/null/requests link any app"}) {
    EXPECT_THAT(run("linkproof " + options + " -- sh -c 'echo linked; exit 5'"),
                Exits(5, "linked", "the link is unverified"));
    EXPECT_THAT(run("linkproof " + options + " -- echo linked"), Exits(2, "linked"));
  }
}

TEST_F(Hardship, ManyPackagesNeedFewDescriptors) {
  sh(R"(lib stage/x/libx.so 'int x;'; wheel py3-none-linux_x86_64; mkdir dist
    seq -f dist/p%g-1.0-py3-none-linux_x86_64.whl 1100 | xargs -n 20 sh -c 'tee "$@" <x-1.0-py3-none-linux_x86_64.whl >/dev/null' sh)");
  EXPECT_EQ(sh("(ulimit -n 64; linkproof check --format json dist >report); jq .summary.files report"),
            "1100\n");
}

TEST_F(Hardship, RunningOutIsNeverAPass) {
  sh(R"(for n in $(seq 3); do lib d/$n/libfine.so 'int x;'; done
    lib libgone.so ''; lib d/2/libbad.so '' libgone.so
    mkdir package; echo '{}' >package/package.json; lib package/big.so 'char big[999999] = {1};'; tar czf p.tgz package)");
  EXPECT_THAT(check("d"), Exits(1));
  for (const std::string limit : {"-n 4", "-n 5", "-n 6"})
    EXPECT_THAT(run("(ulimit " + limit + "; exec linkproof check --jobs 8 d 3</dev/null)"), Fails()) << limit;
  EXPECT_THAT(check("p.tgz"), IsSilent());
  EXPECT_THAT(run("ulimit -f 100; linkproof check p.tgz"), Exits(2, "cannot write a temporary file"));
}

TEST_F(Hardship, PreloadedADescriptorThatCannotBeHadEndsTheRun) {
  sh(R"(lib d/libfine.so 'int x;'; lib d/sub/libother.so 'int y;'
    lib starve.so '#include <errno.h>
      #include <string.h>
      void* dlsym(void*, const char*);
      void* opendir(const char* path) {
        if (!strstr(path, "/sub")) return ((void* (*)(const char*))dlsym((void*)-1, "opendir"))(path);
        return errno = EMFILE, NULL;
      }')");
  EXPECT_THAT(run("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./starve.so linkproof check d"),
              Exits(2, "d/sub: Too many open files"));
}

TEST_F(Hardship, AnObstacleOnTheWayIsTheCause) {
  sh(R"(lib locked/libd.so ''; lib libu.so '' locked/libd.so -Wl,-rpath,'$ORIGIN/locked'; chmod 0 locked; ln -s loop loop)");
  const std::string check = std::string(kAsUser) + "linkproof check ";
  EXPECT_THAT(run(check + "locked/libd.so"),
              Exits(2, "locked/libd.so: no permission to enter one of its parent directories"));
  EXPECT_THAT(run(check + "libu.so"),
              Exits(1, "no permission to enter", "give this user permission to enter each directory"));
  EXPECT_THAT(run(check + "loop"), Exits(2, "its symlinks form a loop"));
  sh("chmod 755 locked");
  EXPECT_THAT(run(check + "libu.so"), IsSilent());
}

TEST_F(Hardship, ABoundThatIsPassedIsTheCause) {
  sh(R"(long=$(printf 'x%.0s' $(seq 5000)); lib libd.so '' -Wl,-soname,$long; lib libu.so '' libd.so
    { printf 'extern int '; head -c 1100000 /dev/zero | tr '\0' n; echo ';'; } >long.c
    sed 's/extern int \(.*\);/& int* p = \&\1;/' -i long.c; lib liblong.so '' long.c)");
  EXPECT_THAT(check("libu.so"), Exits(1, "its name is longer than LinkProof's limit of 4096 bytes"));
  EXPECT_THAT(check("liblong.so"),
              AllOf(Fails("too long, past the limit of 1048576 bytes"), Lacks("corrupt")));
}

}  // namespace
}  // namespace linkproof
