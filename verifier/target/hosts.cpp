#include "target/hosts.h"

#include "base/path.h"
#include "image/demangle.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

constexpr HostKind kHostKinds[] = {
    {.name = "python",
     .tables = "python python-free-threaded python-abi3",
     .runtime = Runtime::Python,
     .marks = "Py* _Py*",
     .entryPrefix = "PyInit_ PyModExport_",
     .witness = "Py_Initialize",
     .libraries = "python3*.dll libpython3*.dll libpypy3*.dll vcruntime140.dll vcruntime140_1.dll",
     .mobileLibraries = "libpython3*.so @rpath/Python.framework/Python",
     .embeddingLibraries = "libpython3* Python Python3"},
    {.name = "node",
     .tables = "node node-bundled node-macos",
     .runtime = Runtime::Node,
     .marks = "napi_* node_* _ZN2v8* _ZN4node*",
     .entry = "napi_register_module_v1",
     .witness = "napi_module_register",
     .libraries = "node.exe libnode.dll node.dll",
     .mobileLibraries = "libnode.so libc++_shared.so @rpath/NodeMobile.framework/NodeMobile",
     .loadsCxxRuntime = true,
     .loadsFramework = true},
    {.name = "lua",
     .tables = "lua",
     .marks = "lua_* luaL_*",
     .entryPrefix = "luaopen_",
     .witness = "lua_gettop",
     .libraries = "lua5*.dll lua.dll"},
    {.name = "ruby",
     .tables = "ruby",
     .marks = "rb_* ruby_*",
     .entry = "ruby_abi_version",
     .witness = "ruby_init",
     .libraries = "x64-ucrt-ruby*.dll x64-msvcrt-ruby*.dll msvcrt-ruby*.dll"},
    {.name = "r",
     .tables = "r",
     .marks = "Rf_* R_*",
     .entryPrefix = "R_init_",
     .witness = "Rf_eval",
     .libraries = "r.dll rblas.dll rlapack.dll",
     .openEnded = true},
    {.name = "postgres",
     .tables = "postgres",
     .entry = "Pg_magic_func",
     .witness = "palloc",
     .libraries = "postgres.exe",
     .openEnded = true},
    {.name = "java",
     .tables = "java",
     .entry = "JNI_OnLoad",
     .methodPrefix = "Java_",
     .witness = "JNI_CreateJavaVM",
     .libraries = "libjvm.so @rpath/libjvm.dylib jvm.dll",
     .mayLoadCxxRuntime = true},
};

constexpr HostKind kSanitizedProgram = {.name = "sanitizers", .tables = "sanitizers", .marks = "__*"};

StringRef librariesOf(const Target& target, const HostKind* kind) {
  // An Android app's libraries see nothing of what their host has loaded.
  if (kind == &kSanitizedProgram || target.format == Format::Pe || target.platform == Platform::Android)
    return "";
  // libSystem loads the Objective-C runtime, and that loads libc++.
  if (target.format == Format::MachO)
    return "/usr/lib/libSystem.B.dylib /usr/lib/libobjc.A.dylib /usr/lib/libc++.1.dylib";
  const bool withCxx = kind != nullptr && kind->loadsCxxRuntime;
  if (!isLinux(target.platform)) return "libc.so libm.so";
  if (target.platform == Platform::Musl) return withCxx ? "libc.so libstdc++.so.6 libgcc_s.so.1" : "libc.so";
  return withCxx ? "libc.so.6 libm.so.6 libpthread.so.0 libdl.so.2 libstdc++.so.6 libgcc_s.so.1"
                 : "libc.so.6 libm.so.6 libpthread.so.0 libdl.so.2";
}

}  // namespace

bool HostKind::exports(Format format, StringRef symbol) const {
  return llvm::any_of(llvm::split(tables, ' '),
                      [&](StringRef table) { return tableNamed(table).has(undecorated(format, symbol)); });
}

bool HostKind::mayExport(Format format, StringRef symbol) const {
  if (mayLoadCxxRuntime && (isStandardCxx(symbol) || inTable("_Unwind_* __cxa_* __gxx_*", symbol)))
    return true;
  return (openEnded && !isMangled(symbol)) || llvm::any_of(llvm::split(tables, ' '), [&](StringRef table) {
           return tableNamed(table).hasFamilyOf(undecorated(format, symbol));
         });
}

bool HostKind::isMarkedBy(Format format, StringRef symbol) const {
  return inTable(marks, undecorated(format, symbol)) && exports(format, symbol);
}

const HostKind& sanitizedProgram() {
  return kSanitizedProgram;
}

llvm::ArrayRef<HostKind> hostKinds() {
  return kHostKinds;
}

const HostKind* hostKindNamed(StringRef name) {
  const auto* kind =
      llvm::find_if(kHostKinds, [&](const HostKind& other) { return name.equals_insensitive(other.name); });
  return kind == std::end(kHostKinds) ? nullptr : kind;
}

std::string hostKindNames() {
  return llvm::join(llvm::map_range(kHostKinds, std::mem_fn(&HostKind::name)), ", ");
}

const HostKind* hostKindOfCommand(StringRef path) {
  StringRef name = fileName(path);
  name.consume_back_insensitive(".exe");
  const StringRef word = name.take_while(llvm::isAlpha);
  const StringRef version = name.substr(word.size()).rtrim('t');
  return version.find_first_not_of("0123456789.") == StringRef::npos ? hostKindNamed(word) : nullptr;
}

bool isLauncherOf(const HostKind& kind, const Image& image) {
  constexpr size_t kSmallestInterpreter = size_t{1} << 20;  // of Python and Node
  const auto isHostsLibrary = [&](const Dependency& library) {
    return fileName(library.name).contains_insensitive(kind.name);
  };
  if (kind.runtime == Runtime::None || image.kind != ImageKind::Executable ||
      image.bytes.size() >= kSmallestInterpreter || llvm::any_of(image.dependencies, isHostsLibrary))
    return false;
  bool hasApi = false;
  image.symbols->forEach([&](const Symbol& symbol) {
    hasApi = hasApi || inTable(kind.marks, undecorated(image.format, symbol.name));
  });
  return !hasApi;
}

std::string moduleName(StringRef path) {
  std::string name = (fileStem(path) == "__init__" ? fileName(parentPath(path)) : fileStem(path)).str();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

const HostKind* runtimeOfEntryPoint(const Image& image, StringRef path) {
  const auto exports = [&](const std::string& name) { return image.exports(decorated(image.format, name)); };
  for (const HostKind& kind : kHostKinds) {
    const auto isEntry = [&](StringRef prefix) { return exports(cat(prefix, moduleName(path))); };
    if (llvm::any_of(piecesOf(kind.entryPrefix, ' '), isEntry) ||
        (!kind.entry.empty() && exports(kind.entry.str())))
      return &kind;
  }
  return nullptr;
}

const HostKind* runtimeOfModule(const Image& image, StringRef path) {
  if (const HostKind* kind = runtimeOfEntryPoint(image, path)) return kind;
  const auto* kind =
      llvm::find_if(kHostKinds, [&](const HostKind& other) { return needsLibraryOf(other, image); });
  return kind == std::end(kHostKinds) ? nullptr : kind;
}

bool exportsNativeMethods(const HostKind& kind, const Image& image) {
  bool found = false;
  if (kind.methodPrefix.empty() || !image.symbols) return found;
  image.symbols->forEach([&](const Symbol& symbol) {
    found = found || (symbol.defined && symbol.exported &&
                      undecorated(image.format, symbol.name).starts_with(kind.methodPrefix));
  });
  return found;
}

bool needsLibraryOf(const HostKind& kind, const Image& image) {
  // A DLL that names a program has no other host: it embeds the Python that it links.
  const auto isProgram = [](const Dependency& needed) { return needed.name.ends_with_insensitive(".exe"); };
  const bool namesProgram = llvm::any_of(image.dependencies, isProgram);
  // Python brings Visual C++'s runtime, and Node on Android the NDK's. Any library may need those.
  return llvm::any_of(image.dependencies, [&](const Dependency& dependency) {
    return namesProgram == isProgram(dependency) && kind.hasLoaded(dependency.name, image.platform()) &&
           !dependency.name.starts_with_insensitive("vcruntime") &&
           findAppLibrary(dependency.name) == nullptr;
  });
}

const Image& hostImage(const Target& target, const HostKind* kind) {
  return standIn(target, kind != nullptr ? kind->tables : "", librariesOf(target, kind));
}

}  // namespace linkproof
