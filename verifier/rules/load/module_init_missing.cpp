// A host finds a module's entry point by a name that it makes from the file's.
#include "rules/rules.h"
#include "target/host_api.h"
#include "target/python_module.h"
#include "verdict/hosts.h"

namespace linkproof {
namespace {

constexpr Fault kMayBeNoModule = {
    kModuleInitMissing, Severity::Warning,
    "looks like a Python module, but cannot be imported under this name: it does not export {}"};
constexpr Fault kNoEntryPoint = {kModuleInitMissing, Severity::Error,
                                 "cannot be imported: it does not export its entry point, {}"};
constexpr Fault kEntryOfOtherPython = {kModuleInitMissing, Severity::Error,
                                       "cannot be imported by {}: it does not export {}"};

struct EntryPoint {
  std::string name;
  bool exported = false;
};

std::vector<EntryPoint> entryPointsLike(const Image& image, StringRef patterns) {
  std::vector<EntryPoint> found;
  image.symbols->forEach([&](const Symbol& symbol) {
    const StringRef name = undecorated(image.format, symbol.name);
    // One that lacks extern "C" is mangled as _Z<length><name>.
    if (symbol.defined &&
        inTable(patterns, name.starts_with("_Z") ? name.substr(2).ltrim("0123456789") : name)) {
      found.push_back({name.str(), symbol.exported});
    }
  });
  return found;
}

Finding missingEntry(const Fault& fault, const Verdict& verdict, const Node& node, const std::string& wanted,
                     const std::vector<EntryPoint>& others) {
  Finding finding = verdict.about(fault, node, {wanted});
  finding.symbol = wanted;
  finding.rawSymbol = decorated(node.image->format, wanted);
  finding.fix = cat(&fault == &kMayBeNoModule ? "if Python should import it, " : "", "define ", wanted,
                    " and export it");
  if (llvm::any_of(others, [&](const EntryPoint& other) { return other.name == wanted; })) {
    finding.details.push_back({"found", cat(wanted, " is defined, but hidden")});
    finding.fix = cat("declare ", wanted,
                      " with __attribute__((visibility(\"default\"))), and add it to the version script or "
                      "exported symbols list if there is one");
  } else if (!others.empty() && others.front().name.starts_with("_Z")) {
    finding.details.push_back({"found", cat(others.front().name, ", a C++ name")});
    finding.fix = cat("declare ", wanted, " as extern \"C\"");
  } else if (!others.empty()) {
    finding.details.push_back({"found", others.front().name});
    finding.fix =
        "rename the module in the source code, or rename the file, so that the two names are the same";
  }
  return finding;
}

/// The oldest Python that must import a module, if anything says.
Version oldestPython(const LoadResult& process, const Claim& claim) {
  Version oldest = claim.releases.first;
  for (const Node& node : process.nodes) {
    const std::optional<Claim> host =
        node.host && node.file != nullptr ? claimOfHost(*hostKindNamed("python"), *node.image) : std::nullopt;
    if (host && (!oldest || host->releases.first < oldest)) oldest = host->releases.first;
  }
  return oldest;
}

// Python 3.15 added a second entry point, and a module for abi3t cannot do without it.
void checkKindOfEntry(const Verdict& verdict, const LoadResult& process, const Node& node,
                      PythonEntryPoints entries, Findings& findings) {
  const auto claimed = process.target.releases.find(Runtime::Python);
  if (&node != &process.root()) return;
  const Claim claim = claimed != process.target.releases.end() ? claimed->second : Claim{};
  const std::string module = moduleName(verdict.deployment.placeOf(node).path);
  const auto report = [&](const std::string& python, StringRef prefix, const std::string& found,
                          std::string fix) {
    Finding finding = verdict.about(kEntryOfOtherPython, node, {python, cat(prefix, module)});
    finding.symbol = cat(prefix, module);
    finding.rawSymbol = decorated(node.image->format, finding.symbol);
    finding.details = {{"found", found}};
    finding.fix = std::move(fix);
    findings.push_back(std::move(finding));
  };
  const auto takesModuleDef = [&](const Import& import) {
    return inTable("PyModuleDef_Init PyModule_Create2", undecorated(node.image->format, import.name));
  };
  if (const Version oldest = entries.init ? Version{} : oldestPython(process, claim);
      oldest && oldest < kPython315) {
    report(describeRelease(Runtime::Python, oldest), "PyInit_",
           cat("PyModExport_", module, ", which Python looks for only from 3.15"),
           cat("define PyInit_", module, " too, or require Python 3.15 or later"));
  } else if (!entries.exportHook && claim.stableAbi && claim.freeThreaded &&
             llvm::any_of(process.importsOf(node), takesModuleDef)) {
    report("every Python that abi3t covers", "PyModExport_",
           cat("PyInit_", module, " with a PyModuleDef, whose layout is different in free-threaded Python"),
           cat("compile it with -DPy_TARGET_ABI3T=0x030f0000 and define PyModExport_", module,
               ", or remove abi3t from the wheel's tag and the file's name"));
  }
}

void checkPythonModule(const Verdict& verdict, const LoadResult& process, const Node& node,
                       Findings& findings) {
  const Image& image = *node.image;
  const std::string& path = verdict.deployment.placeOf(node).path;
  const StringRef name = fileName(path);
  const bool tagged = hasPythonSuffix(name);
  const bool usesPython = llvm::any_of(verdict.store().imports(image).list, [&](const Import& import) {
    return inTable("Py* _Py*", undecorated(image.format, import.name));
  });
  if (!tagged &&
      (!name.ends_with(".so") || name.starts_with("lib") || &node != &process.root() || !usesPython))
    return;

  const std::string module = moduleName(path);
  const PythonEntryPoints entries = pythonEntryPoints(image, path);
  if (entries.init || entries.exportHook) return checkKindOfEntry(verdict, process, node, entries, findings);
  if (!llvm::isASCII(module)) return;

  const std::vector<EntryPoint> others = entryPointsLike(image, "PyInit_* PyModExport_*");
  const HostKind* python = hostKindNamed("python");
  const HostKind* own = runtimeOfModule(image, path);
  // Another host's module may embed Python, and give it a module of its own.
  if (!tagged && (others.empty() || (own != nullptr && own != python))) return;
  // Such a file may be meant for ctypes. One with a plain name may be renamed when it is installed, unless
  // the input says that Python loads it as it is.
  const bool isForPython = process.entry->host.runtime == python ||
                           holdsHost(process, *python, /*amongHosts=*/true) ||
                           llvm::is_contained(verdict.deployment.preloaded.runtimes, python);
  const bool unsure = tagged ? others.empty() && !usesPython : !isForPython;
  const bool byHook = !others.empty() && llvm::none_of(others, [](const EntryPoint& other) {
    return StringRef(other.name).contains("PyInit_");
  });
  findings.push_back(missingEntry(unsure ? kMayBeNoModule : kNoEntryPoint, verdict, node,
                                  cat(byHook ? "PyModExport_" : "PyInit_", module), others));
}

// An older addon exports nothing: it registers itself from a static constructor.
void checkNodeModule(const Verdict& verdict, const Node& node, Findings& findings) {
  const Image& image = *node.image;
  if (!StringRef(verdict.deployment.placeOf(node).path).ends_with(".node") ||
      image.exports(decorated(image.format, "napi_register_module_v1")))
    return;
  if (llvm::any_of(verdict.store().imports(image).list, [&](const Import& import) {
        return inTable("napi_module_register node_module_register", undecorated(image.format, import.name));
      })) {
    return;
  }
  const std::vector<EntryPoint> others =
      entryPointsLike(image, "napi_register_module_v* node_register_module_v*");
  // It may look the function up, or delay its import with GNU dlltool, which leaves no table of them.
  if (others.empty() &&
      (image.bytes.contains("napi_module_register") || image.bytes.contains("node_module_register")))
    return;
  if (llvm::none_of(
          others, [](const EntryPoint& entry) { return entry.exported && !entry.name.starts_with("_Z"); })) {
    findings.push_back(missingEntry(kNoEntryPoint, verdict, node, "napi_register_module_v1", others));
  }
}

void checkEntryPoints(const Verdict& verdict, Findings& findings) {
  for (const auto& [process, node] : verdict.ownImages) {
    const StringRef name = fileName(verdict.deployment.placeOf(*node).path);
    if (node->image->kind == ImageKind::Executable) continue;
    if (inTable("*.so *.pyd", name) &&
        (!name.starts_with("lib") || name.count('.') > 1 || name.ends_with(".pyd"))) {
      checkPythonModule(verdict, *process, *node, findings);
    }
    checkNodeModule(verdict, *node, findings);
  }
}

}  // namespace

const Rule kModuleInitMissing = {
    .name = "module-init-missing",
    .severity = "error; warning if the file may not be meant as an extension",
    .meaning =
        "A Python or Node extension does not export the function that the interpreter calls to load it. "
        "Python makes the name of that function from the name of the file.",
    .example = "`fast.cpython-312-darwin.so` exports `PyInit__fast`, and Python looks for `PyInit_fast`.",
    .fix = "Give the module the same name in the source code and in the file name, and export the function.",
    .check = checkEntryPoints};

}  // namespace linkproof
