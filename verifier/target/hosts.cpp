#include "target/hosts.h"

#include "base/memo.h"
#include "base/path.h"

namespace linkproof {
namespace {

constexpr HostKind kHostKinds[] = {
    {.name = "python",
     .api = "Py* _Py* PY_TIMEOUT_MAX HPy*",
     .marks = "Py_* _Py_* PyArg_* _PyArg_* PyErr_* PyModule* PyObject_* PyType_* PyLong_* PyUnicode_* "
              "PyExc_* PyPy*",
     .entryPrefix = "PyInit_",
     .witness = "Py_Initialize",
     .dlls = "python3*.dll libpython3*.dll libpypy3*.dll vcruntime140.dll vcruntime140_1.dll"},
    {.name = "node",
     // Node exports V8 and libuv, and the OpenSSL and zlib that it bundles.
     .api = "napi_* node_* uv_* _ZN2v8* _ZNK2v8* _ZTVN2v8* _ZN4node* _ZNK4node* _ZTVN4node* _ZN5cppgc* "
            "_ZNK5cppgc* "
            "_ZN12v8_inspector* _Z*V8_* ASN1_* BIO_* BN_* CRYPTO_* EC_* ECDSA_* ERR_* EVP_* HMAC* OBJ_* "
            "OPENSSL_* "
            "OpenSSL_* PEM_* PKCS* RAND_* RSA_* SHA* SSL_* TLS_* X509* d2i_* i2d_* adler32* crc32* deflate* "
            "inflate*",
     .marks = "napi_* node_api_* node_module_register _ZN2v8* _ZN4node*",
     .entries = "napi_register_module_v1",
     .witness = "napi_module_register",
     .dlls = "node.exe libnode.dll",
     .loadsCxxRuntime = true},
    {.name = "lua",
     .api = "lua_* luaL_* luaopen_* luaJIT_*",
     .marks = "lua_* luaL_*",
     .entryPrefix = "luaopen_",
     .witness = "lua_gettop",
     .dlls = "lua5*.dll lua.dll"},
    {.name = "ruby",
     .api = "rb_* rbimpl_* ruby_* st_* onig* Onig*",
     .marks = "rb_define_* rb_intern* rb_raise rb_cObject ruby_xmalloc",
     .entries = "ruby_abi_version",
     .witness = "ruby_init",
     .dlls = "x64-ucrt-ruby*.dll x64-msvcrt-ruby*.dll msvcrt-ruby*.dll"},
    {.name = "r",
     .api = "R_* Rf_* Rprintf REprintf Rvprintf REvprintf REAL* INTEGER* LOGICAL* RAW* COMPLEX* STRING_* "
            "VECTOR_* SET* "
            "LENGTH XLENGTH TYPEOF ATTRIB ALTREP* DATAPTR* CAR CDR CAAR CAD* CDD* TAG PRINTNAME GetRNGstate "
            "PutRNGstate "
            "S_alloc S_realloc exp_rand norm_rand unif_rand vmaxget vmaxset",
     .marks = "Rf_* R_registerRoutines R_NilValue",
     .entryPrefix = "R_init_",
     .witness = "Rf_eval",
     .dlls = "r.dll rblas.dll rlapack.dll",
     .openEnded = true},
    {.name = "postgres",
     .api = "palloc* pfree repalloc* pstrdup psprintf errstart* errfinish errmsg* errcode* errdetail* "
            "errhint* pg_* "
            "SPI_* MemoryContext* CurrentMemoryContext cstring_to_text* text_to_cstring*",
     .entries = "Pg_magic_func",
     .witness = "palloc",
     .dlls = "postgres.exe",
     .openEnded = true},
};

std::vector<StringRef> runtimeNames(Format format, Platform platform, bool withCxxRuntime) {
  std::vector<StringRef> names;
  if (format == Format::MachO) {
    // libSystem loads the Objective-C runtime, and that loads libc++.
    names = {"/usr/lib/libSystem.B.dylib", "/usr/lib/libc++.1.dylib"};
  } else if (format == Format::Elf) {
    names = {"libc.so"};
    if (platform != Platform::Musl && platform != Platform::OtherElf) {
      names = {"libc.so.6", "libm.so.6", "libpthread.so.0", "libdl.so.2"};
    }
    if (withCxxRuntime) names.insert(names.end(), {"libstdc++.so.6", "libgcc_s.so.1"});
  }
  return names;
}

}  // namespace

bool HostKind::exports(Format format, StringRef symbol) const {
  return inTable(api, undecorated(format, symbol));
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

std::string moduleName(StringRef path) {
  std::string name = (fileStem(path) == "__init__" ? fileName(parentPath(path)) : fileStem(path)).str();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

bool isModuleOf(const HostKind& kind, const Image& image, StringRef path) {
  if (!kind.entryPrefix.empty() &&
      image.exports(decorated(image.format, cat(kind.entryPrefix, moduleName(path)))))
    return true;
  if (!kind.entries.empty() && image.exports(decorated(image.format, kind.entries))) return true;
  return image.format == Format::Pe && llvm::any_of(image.dependencies, [&](const Dependency& dependency) {
           const std::string name = dependency.name.lower();
           return !name.starts_with("vcruntime") && inTable(kind.dlls, name);
         });
}

const Image& hostRuntime(const Target& target) {
  const Format format = target.format.value_or(Format::Elf);
  const Platform platform = target.platform;
  const bool withCxxRuntime = llvm::any_of(target.hosts, std::mem_fn(&HostKind::loadsCxxRuntime));
  static const Memo<std::tuple<Format, Platform, bool>, Image> runtimes;
  return runtimes.get({format, platform, withCxxRuntime}, [&] {
    Image runtime{.format = format, .kind = ImageKind::Library};
    for (const StringRef name : runtimeNames(format, platform, withCxxRuntime)) {
      runtime.dependencies.push_back({.name = name, .optional = true});
    }
    return runtime;
  });
}

bool isInstrumentation(Format format, StringRef symbol) {
  return inTable(
      "__asan_* __hwasan_* __lsan_* __msan_* __tsan_* __ubsan_* __dfsan_* __sanitizer_* __sancov_* "
      "__start___sancov_* "
      "__stop___sancov_*",
      undecorated(format, symbol));
}

}  // namespace linkproof
