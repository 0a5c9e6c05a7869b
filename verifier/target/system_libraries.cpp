#include "target/system_libraries.h"

#include "image/demangle.h"

namespace linkproof {
namespace {

constexpr StringRef kCommonLibc =
    "__* _exit _Exit _IO_* abort abs access asprintf atexit ato* bsearch calloc clock* close errno environ "
    "exit "
    "fclose fcntl fdopen feof ferror fflush fget* fileno fopen* fork fprintf fput* fread free fscanf fseek* "
    "fstat* "
    "ftell* fwrite getc getchar getcwd getenv getpid gettimeofday gmtime* ioctl isalnum isalpha isdigit "
    "isspace "
    "localtime* longjmp lseek* malloc memchr memcmp memcpy memmove memset mktime mmap* munmap nanosleep open "
    "open64 "
    "perror posix_* printf putc putchar puts qsort raise rand read realloc setenv setjmp setlocale sigaction "
    "signal "
    "sleep snprintf sprintf srand sscanf stat stat64 stderr stdin stdout strcasecmp strcat strchr strcmp "
    "strcpy "
    "strdup strerror* strftime strlen strn* strrchr strstr strto* sysconf time tolower toupper unlink usleep "
    "vfprintf vsnprintf wcs* write";

constexpr StringRef kMath =
    "__* acos* asin* atan* cabs* cacos* carg* casin* catan* cbrt* ccos* ceil* cexp* clog* copysign* cos cosf "
    "cosh* "
    "cosl cpow* csin* csqrt* ctan* erf* exp exp10* exp2* expf expl expm1* fabs* fdim* feclearexcept feget* "
    "feset* "
    "feholdexcept feraiseexcept fetestexcept feupdateenv floor* fma fmaf fmal fmax* fmin* fmod* frexp* "
    "hypot* "
    "ilogb* j0* j1* jn* ldexp* lgamma* llrint* llround* log log10* log1p* log2* logb* logf logl lrint* "
    "lround* modf* "
    "nan nanf nearbyint* nextafter* pow powf powl remainder* remquo* rint* round roundf roundl scalb* "
    "signgam sin "
    "sincos* sinf sinh* sinl sqrt* tan tanf tanh* tanl tgamma* trunc truncf truncl y0* y1* yn*";

// Also whatever kCommonLibc and kMath have.
constexpr StringRef kLibSystem =
    "dyld_stub_binder bzero dispatch_* dlclose dlerror dlopen dlsym mach_* memset_pattern* pthread_* "
    "_Unwind_*";

constexpr StringRef kCxxSupport = "__cxa_* __gxx_* __dynamic_cast __once_proxy _Unwind_*";
constexpr StringRef kZlib =
    "adler32* compress* crc32* deflate* get_crc_table gz* inflate* uncompress* zError zlib*";

// musl answers for all of these names itself.
constexpr SystemLibrary kMuslLibc = {
    .format = Format::Elf,
    .names = "libc.* libpthread.* librt.* libm.* libdl.* libutil.* libxnet.* ld-musl-*",
    .inMuslWheels = true};

constexpr SystemLibrary kOtherElf = {.format = Format::Elf, .names = "*", .cxxRuntime = true};

// The ELF rows are the libraries that the manylinux policies allow.
constexpr SystemLibrary kSystemLibraries[] = {
    {Format::Elf, "libc.so.6 libc.so.6.1", kCommonLibc, false, true},
    {Format::Elf, "ld-linux* ld64.so.* ld.so.1", "_dl_* _rtld_* __*", false, true},
    {Format::Elf, "libm.so.6 libmvec.so.1", kMath, false, true},
    {Format::Elf, "libpthread.so.0", "pthread_* sem_*", false, true},
    {Format::Elf, "libdl.so.2", "dladdr* dlclose dlerror dlinfo dlopen dlsym dlvsym", false, true},
    {Format::Elf, "librt.so.1", "aio_* clock_* mq_* shm_* timer_*", false, true},
    {Format::Elf, "libutil.so.1", "forkpty login* openpty", false, true},
    {Format::Elf, "libnsl.so.1 libanl.so.1 libresolv.so.2", "__* gai_* getaddrinfo_a ns_* res_* yp*", false,
     true},
    {Format::Elf, "libgcc_s.so.1", "__* _Unwind_*", false, true},
    {Format::Elf, "libatomic.so.1", "__atomic_* atomic_*", false, true},
    {Format::Elf, "libstdc++.so.6", kCxxSupport, true, true},
    {Format::Elf, "libz.so.1", kZlib, false, false, true},
    {Format::Elf, "libexpat.so.1", "XML_*"},
    {Format::Elf, "libX11.so.6 libXext.so.6 libXrender.so.1 libICE.so.6 libSM.so.6", "X* _X* Ice* Sm* DPMS*"},
    {Format::Elf, "libGL.so.1", "gl*"},
    {Format::Elf, "libglib-2.0.so.0 libgobject-2.0.so.0 libgthread-2.0.so.0", "g_* glib_*"},

    {Format::MachO, "/usr/lib/libc++.1.dylib /usr/lib/libc++abi.dylib /usr/lib/libstdc++.6.dylib",
     kCxxSupport, true},
    {Format::MachO, "/usr/lib/libz.1.dylib", kZlib},
    {Format::MachO, "/usr/lib/libSystem.B.dylib", kLibSystem},
    {Format::MachO, "/usr/lib/* /System/*"},

    {Format::Pe, "api-ms-* ext-ms-*"},
    {Format::Pe,
     "activeds.dll advapi32.dll authz.dll avicap32.dll avifil32.dll avrt.dll bcrypt.dll bcryptprimitives.dll "
     "bluetoothapis.dll bthprops.cpl cabinet.dll cfgmgr32.dll combase.dll comctl32.dll comdlg32.dll "
     "coremessaging.dll "
     "credui.dll crypt32.dll cryptbase.dll cryptui.dll d2d1.dll d3d9.dll d3d10.dll d3d10_1.dll d3d11.dll "
     "d3d12.dll "
     "d3dcompiler_47.dll dbgcore.dll dbgeng.dll dbghelp.dll dcomp.dll ddraw.dll dhcpcsvc.dll dinput8.dll "
     "directml.dll "
     "dnsapi.dll dsound.dll dwmapi.dll dwrite.dll dxcore.dll dxgi.dll dxva2.dll esent.dll evr.dll fltlib.dll "
     "fontsub.dll fwpuclnt.dll gdi32.dll gdiplus.dll glu32.dll hid.dll httpapi.dll icu.dll icuin.dll "
     "icuuc.dll "
     "imagehlp.dll imm32.dll iphlpapi.dll kernel32.dll kernelbase.dll ksuser.dll ktmw32.dll mf.dll "
     "mfplat.dll "
     "mfreadwrite.dll mmdevapi.dll mpr.dll msacm32.dll mscms.dll mscoree.dll msdmo.dll msi.dll msimg32.dll "
     "msvcp_win.dll msvcrt.dll msvfw32.dll mswsock.dll ncrypt.dll netapi32.dll newdev.dll normaliz.dll "
     "ntdll.dll "
     "ntdsapi.dll odbc32.dll odbccp32.dll ole32.dll oleacc.dll oleaut32.dll oledlg.dll opengl32.dll pdh.dll "
     "powrprof.dll propsys.dll psapi.dll qwave.dll rasapi32.dll rpcrt4.dll rstrtmgr.dll sechost.dll "
     "secur32.dll "
     "sensapi.dll setupapi.dll shcore.dll shell32.dll shfolder.dll shlwapi.dll sspicli.dll tbs.dll tdh.dll "
     "ucrtbase.dll uiautomationcore.dll urlmon.dll user32.dll userenv.dll usp10.dll uxtheme.dll version.dll "
     "virtdisk.dll websocket.dll wer.dll wevtapi.dll win32u.dll windowscodecs.dll winhttp.dll wininet.dll "
     "winmm.dll "
     "winscard.dll winspool.drv wintrust.dll winusb.dll wlanapi.dll wldap32.dll ws2_32.dll wsock32.dll "
     "wtsapi32.dll "
     "xaudio2_9.dll xinput1_4.dll xinput9_1_0.dll xmllite.dll"},
};

}  // namespace

bool SystemLibrary::mayExport(StringRef symbol) const {
  if (isMangled(symbol)) return cxxRuntime && isStandardCxx(symbol);
  symbol = undecorated(format, symbol);
  return inTable(exports, symbol) ||
         (exports == kLibSystem && (inTable(kCommonLibc, symbol) || inTable(kMath, symbol)));
}

std::string muslFile(StringRef prefix, StringRef arch, StringRef suffix) {
  return cat(prefix, "ld-musl-", arch == "arm" ? "armhf" : kernelArch(arch), suffix);
}

const SystemLibrary* findSystemLibrary(const Target& target, StringRef name) {
  const Platform platform = target.platform;
  if (platform == Platform::Musl && inTable(kMuslLibc.names, name)) return &kMuslLibc;
  if (platform == Platform::OtherElf) {
    return inTable("libc.so* libm.so* libdl.so* liblog.so libandroid.so libthr.so* libc++.so*", name)
               ? &kOtherElf
               : nullptr;
  }
  for (const SystemLibrary& library : kSystemLibraries) {
    if (library.format == target.format && (!target.bareSystem || library.inMuslWheels) &&
        inTable(library.names, name))
      return &library;
  }
  return nullptr;
}

bool isRecentInMusl(StringRef symbol) {
  return inTable(
      "_Fork gettid posix_getdents preadv2 pthread_getname_np pwritev2 qsort_r reallocarray renameat2 statx "
      "tcgetwinsize tcsetwinsize",
      symbol);
}

bool isRedistributable(StringRef name) {
  return inTable(
      "vcruntime140.dll vcruntime140_1.dll vcruntime140_threads.dll msvcp140.dll msvcp140_1.dll "
      "msvcp140_2.dll "
      "msvcp140_atomic_wait.dll msvcp140_codecvt_ids.dll concrt140.dll vcomp140.dll vccorlib140.dll",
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
