#include "target/system_libraries.h"

namespace linkproof {
namespace {

using Libraries = llvm::ArrayRef<SystemLibrary>;

// What the manylinux policies allow, which every desktop and server distribution has.
constexpr SystemLibrary kGlibc[] = {
    {"libc.so.6 libc.so.6.1", "glibc-c", Runtime::Glibc, "ld.so.1"},
    {"ld-linux* ld64.so.* ld.so.1", "glibc-ld", Runtime::Glibc},
    {"libm.so.6", "glibc-m", Runtime::Glibc, "libc.so.6"},
    {"libmvec.so.1", "glibc-mvec", Runtime::Glibc, "libm.so.6"},
    {"libpthread.so.0", "glibc-pthread", Runtime::Glibc, "libc.so.6"},
    {"libdl.so.2", "glibc-dl", Runtime::Glibc, "libc.so.6"},
    {"librt.so.1", "glibc-rt", Runtime::Glibc, "libc.so.6"},
    {"libutil.so.1", "glibc-util", Runtime::Glibc, "libc.so.6"},
    {"libnsl.so.1", "glibc-nsl", Runtime::Glibc, "libc.so.6"},
    {"libanl.so.1", "glibc-anl", Runtime::Glibc, "libc.so.6"},
    {"libresolv.so.2", "glibc-resolv", Runtime::Glibc, "libc.so.6"},
};
constexpr SystemLibrary kAnyLinux[] = {
    {"libz.so.1", "libz"},
    {"libgcc_s.so.1", "libgcc_s", Runtime::Libstdcxx},
    {"libstdc++.so.6", "libstdcxx", Runtime::Libstdcxx, "libm.so.6 libgcc_s.so.1", true},
    {"libatomic.so.1", "libatomic"},
    {"libexpat.so.1", "libexpat"},
    {"libX11.so.6", "libX11"},
    {"libXext.so.6", "libXext", Runtime::None, "libX11.so.6"},
    {"libXrender.so.1", "libXrender", Runtime::None, "libX11.so.6"},
    {"libICE.so.6", "libICE"},
    {"libSM.so.6", "libSM", Runtime::None, "libICE.so.6"},
    {"libGL.so.1", "libGL"},
    {"libglib-2.0.so.0", "libglib-2.0"},
    {"libgobject-2.0.so.0", "libgobject-2.0", Runtime::None, "libglib-2.0.so.0"},
    {"libgthread-2.0.so.0", "libgthread-2.0", Runtime::None, "libglib-2.0.so.0"},
};
// musl answers for all of these names itself.
constexpr SystemLibrary kMusl[] = {
    {"libc.* libpthread.* librt.* libm.* libdl.* libutil.* libxnet.* ld-musl-*", "musl", Runtime::Musl}};

// The NDK's stable libraries. An app gets no other, and brings its own libc++_shared.so.
constexpr SystemLibrary kAndroid[] = {
    {.names = "libc.so libm.so libdl.so", .versioned = true},
    {.names = "liblog.so", .prefixes = "__android_log_*"},
    {"libandroid.so libz.so libEGL.so libGLESv1_CM.so libGLESv2.so "
     "libGLESv3.so "
     "libOpenSLES.so libOpenMAXAL.so libaaudio.so libamidi.so libbinder_ndk.so libcamera2ndk.so libicu.so "
     "libjnigraphics.so libmediandk.so libnativehelper.so libnativewindow.so libneuralnetworks.so libsync.so "
     "libvulkan.so"},
    {.names = "libstdc++.so", .cxxRuntime = true},
};
constexpr SystemLibrary kAndroidLibcxx = {
    .names = "libc++_shared.so", .cxxRuntime = true, .like = "macos-libcxx libgcc_s"};
// FreeBSD's base system. The other BSDs and Solaris use the same names, and Solaris the last four.
constexpr SystemLibrary kBsd[] = {
    {.names = "libc.so.7 libm.so.5 libthr.so.3", .versioned = true},
    {.names = "libc.so* libm.so* libdl.so* libpthread.so* librt.so*", .like = "bsd musl"},
    {.names = "libgcc_s.so.1", .like = "libgcc_s"},
    {.names = "libz.so.*", .like = "libz"},
    {"libsys.so.* libutil.so.* "
     "libexecinfo.so.* libcrypt.so.* libelf.so.* libkvm.so.* libprocstat.so.* libdevstat.so.* "
     "libmemstat.so.* libgeom.so.* libmd.so.* libsocket.so* libnsl.so* libsendfile.so* libkstat.so*"},
    {.names = "libc++.so* libc++abi.so* libcxxrt.so.1", .cxxRuntime = true, .like = "macos-libcxx libgcc_s"},
};

constexpr StringRef kLibcxx = "/usr/lib/libc++.1.dylib /usr/lib/libc++abi.dylib";
constexpr SystemLibrary kMacOs[] = {
    {"/usr/lib/libSystem.B.dylib", "macos-libsystem", Runtime::MacOs},
    {kLibcxx, "macos-libcxx", Runtime::MacOs, "", true},
    {"/usr/lib/libobjc.A.dylib", "macos-libobjc", Runtime::MacOs},
};
constexpr SystemLibrary kIos[] = {
    {"/usr/lib/libSystem.B.dylib", "ios-libsystem", Runtime::Ios},
    {kLibcxx, "ios-libcxx", Runtime::Ios, "", true},
    {"/usr/lib/libobjc.A.dylib", "ios-libobjc", Runtime::Ios},
};
constexpr SystemLibrary kAnyApple[] = {
    {"/usr/lib/libz.1.dylib", "libz"},
    {.names = "/usr/lib/libc++* /usr/lib/libstdc++.6.dylib", .cxxRuntime = true},
    {"/usr/lib/* /System/*"},
};

constexpr SystemLibrary kWindows[] = {{"api-ms-* ext-ms-*"}};

const SystemLibrary* findAmong(StringRef name, std::initializer_list<Libraries> lists) {
  for (const Libraries libraries : lists) {
    for (const SystemLibrary& library : libraries) {
      if (inTable(library.names, name)) return &library;
    }
  }
  return nullptr;
}

/// Whether a table has a mangled name but for the widths of `size_t` and the like, which differ by system.
bool hasWithOtherIntegers(const Table& table, StringRef name) {
  const auto alike = [](char left, char right) {
    const auto areAmong = [&](StringRef types) { return types.contains(left) && types.contains(right); };
    return left == right || areAmong("ilx") || areAmong("jmy");
  };
  bool found = false;
  table.forEachRowFrom(name.take_front(name.find_first_of("ijlmxy")), [&](const Row& row) {
    found = found || std::equal(row.name.begin(), row.name.end(), name.begin(), name.end(), alike);
  });
  return found;
}

}  // namespace

const Table* SystemLibrary::tableFor(const Target& target) const {
  return !table.empty() && tableNamed(table).hasCpu(tableArch(target.arch)) ? &tableNamed(table) : nullptr;
}

bool SystemLibrary::isAssumedToExport(StringRef symbol) const {
  if (!prefixes.empty()) return inTable(prefixes, symbol);
  if (cxxRuntime && !like.empty() && inTable("__cxa_* __gxx_*", symbol)) return true;
  // The NDK gives libc++ a namespace of its own.
  const std::string name = llvm::join(llvm::split(symbol, "St6__ndk1"), "St3__1");
  return llvm::any_of(piecesOf(like, ' '), [&](StringRef other) {
    return tableNamed(other).has(name) ||
           (isStandardCxx(name) && hasWithOtherIntegers(tableNamed(other), name));
  });
}

const SystemLibrary* findAppLibrary(StringRef name) {
  return name == kAndroidLibcxx.names ? &kAndroidLibcxx : nullptr;
}

const SystemLibrary* findSystemLibrary(const Target& target, StringRef name) {
  switch (runtimeOf(target.format.value_or(Format::Elf), target.platform)) {
    case Runtime::Glibc:
      return findAmong(name, {kGlibc, kAnyLinux});
    case Runtime::Musl:
      return findAmong(name, {kMusl, Libraries(kAnyLinux).take_front(target.bareSystem ? 1 : SIZE_MAX)});
    case Runtime::Android:
      return findAmong(name, {kAndroid});
    case Runtime::MacOs:
      return findAmong(name, {kMacOs, kAnyApple});
    case Runtime::Ios:
      return findAmong(name, {kIos, kAnyApple});
    case Runtime::Windows:
      return name.contains('.') && tableNamed("windows-dlls").has(name) ? kWindows
                                                                        : findAmong(name, {kWindows});
    default:
      return findAmong(name, {target.format == Format::MachO ? Libraries(kAnyApple) : Libraries(kBsd)});
  }
}

bool isOnEveryMac(StringRef path) {
  if (inTable("/usr/lib/swift/libswift* /usr/lib/system/libsystem_* /System/*", path)) return true;
  constexpr StringRef kNames =
      "System System.B c m dl pthread objc objc.A c++ c++.1 c++abi stdc++.6 archive archive.2 bsm bsm.0 bz2 "
      "bz2.1.0 "
      "charset charset.1 compression cups cups.2 curl curl.4 edit edit.3 expat expat.1 exslt exslt.0 ffi "
      "form form.5.4 "
      "iconv iconv.2 icucore icucore.A lzma lzma.5 menu menu.5.4 ncurses ncurses.5.4 network pam pam.2 panel "
      "panel.5.4 "
      "pcap pcap.A proc resolv resolv.9 sandbox sandbox.1 sasl2 sasl2.2 sqlite3 sqlite3.0 tidy tidy.A util "
      "xar xar.1 "
      "xml2 xml2.2 xslt xslt.1 z z.1 EndpointSecurity";
  return path.consume_front("/usr/lib/lib") && path.consume_back(".dylib") && inTable(kNames, path);
}

bool isNamedAsFrameworksAre(StringRef name) {
  constexpr StringRef kPrefixes =
      "AE AU AV AX Audio CA CB CF CG CI CL CM CT CV DA FS IO LM LS MD MIDI MTL NS NX QL SC Sec TIS UC UI UT "
      "VT WK";
  const bool isClass = name.starts_with("OBJC_");
  name = isClass ? name.split("$_").second : name.ltrim('_');
  name.consume_front("k");
  return llvm::any_of(llvm::split(kPrefixes, ' '), [&](StringRef prefix) {
    if (!name.starts_with(prefix)) return false;
    // Capitals follow, and then a small letter: CMAC_Init is another library's.
    const StringRef rest = name.substr(prefix.size());
    const StringRef tail = rest.drop_while(llvm::isUpper);
    return tail.size() < rest.size() && (isClass || (!tail.empty() && llvm::isLower(tail.front())));
  });
}

std::string muslFile(StringRef prefix, StringRef arch, StringRef suffix) {
  return cat(prefix, "ld-musl-", arch == "arm" ? "armhf" : kernelArch(arch), suffix);
}

bool isRedistributable(StringRef name) {
  return inTable(
      "vcruntime140.dll vcruntime140_1.dll vcruntime140_threads.dll msvcp140.dll msvcp140_1.dll "
      "msvcp140_2.dll "
      "msvcp140_atomic_wait.dll msvcp140_codecvt_ids.dll concrt140.dll vcomp140.dll vccorlib140.dll "
      "vcamp140.dll mfc140.dll mfc140u.dll",
      name.lower());
}

bool isDebugRuntime(StringRef name) {
  return inTable(
      "ucrtbased.dll vcruntime140d.dll vcruntime140_1d.dll vcruntime140_threadsd.dll msvcp140d.dll "
      "msvcp140_1d.dll msvcp140_2d.dll msvcp140d_atomic_wait.dll msvcp140d_codecvt_ids.dll concrt140d.dll "
      "vcomp140d.dll vccorlib140d.dll vcamp140d.dll mfc140d.dll mfc140ud.dll",
      name.lower());
}

bool isStandardCxx(StringRef symbol) {
  if (!symbol.consume_front("_Z") && !symbol.consume_front("__Z")) return false;
  if (inTable("nw* na* dl* da* GTt*", symbol)) return true;  // operators new and delete
  // Step over the marks of vtables, typeinfo, thunks, guards and qualifiers to the outermost scope.
  if (inTable("Tv* Th*", symbol)) symbol = symbol.substr(2).ltrim("0123456789_n");
  const bool special = inTable("T* GV*", symbol);
  symbol = symbol.substr(special ? 2 : 0).ltrim("ZNPKVRO");
  const bool builtInType = special && symbol.size() <= 5 && !symbol.empty() && !llvm::isDigit(symbol[0]);
  return builtInType || inTable("S* 9__gnu_cxx* 10__cxxabiv1* 11__gnu_debug* 14__gnu_parallel*", symbol);
}

}  // namespace linkproof
