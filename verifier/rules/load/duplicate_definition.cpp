// One global that lives in two images of a process is built and destroyed twice, or splits in two.
// gflags aborts at start when both copies of a flag reach the same registry.
#include <llvm/ADT/DenseSet.h>

#include <set>

#include "base/parallel.h"
#include "image/demangle.h"
#include "rules/rules.h"

namespace linkproof {
namespace {

constexpr Fault kFlagTwice = {
    kDuplicateDefinition, Severity::Error,
    "will abort the program at start: it registers the gflags flag {}, and so does {}"};
constexpr Fault kGlobalTwice = {kDuplicateDefinition, Severity::Warning,
                                "defines the global variable {}, and so does {} in the same process"};

bool isRegisterer(StringRef symbol) {
  symbol = symbol.substr(symbol.starts_with("__") ? 1 : 0);
  return symbol.starts_with("_ZN6google14FlagRegistererC") ||
         symbol.starts_with("_ZN6gflags14FlagRegistererC");
}

// An executable exports only the constructors that its libraries use: one for each type of flag.
bool exportsRegisterer(const Image& image) {
  for (const StringRef scope : {"6google", "6gflags"}) {
    const auto exportsFor = [&](StringRef type) {
      return image.exports(decorated(image.format, cat("_ZN", scope, "14FlagRegistererC1I", type)));
    };
    if (exportsFor("NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEEPKcS9_S9_PT_SB_")) return true;
    for (const StringRef type : {"b", "i", "j", "l", "m", "x", "y", "d"}) {
      if (exportsFor(cat(type, "EEPKcS3_S3_PT_S5_"))) return true;
    }
  }
  return false;
}

bool isFlag(StringRef symbol) {
  return inTable("ZN3fL* ZN4fL* ZN5fL*", symbol.ltrim('_')) && symbol.contains("FLAGS_") &&
         !symbol.contains("FLAGS_no");
}

struct Globals {
  std::vector<std::pair<uint32_t, StringRef>> names;  ///< with their hashes
  bool registersFlags = false;                        ///< with a registry that other images can reach
};

Globals globalsOf(const Store& store, const Image& image) {
  std::vector<StringRef> names = image.symbols->globals();
  Globals globals;
  globals.registersFlags =
      exportsRegisterer(image) ||
      llvm::any_of(store.imports(image).list, [](const Import& import) { return isRegisterer(import.name); });
  if (globals.registersFlags) {
    // A hidden flag registers itself all the same, and only the linker's symbol table shows it.
    llvm::DenseSet<StringRef> copies;
    for (const Import& import : store.imports(image).list) copies.insert(import.name);
    image.symbols->forEach([&](const Symbol& symbol) {
      if (symbol.defined && !symbol.exported && isFlag(symbol.name) && !copies.contains(symbol.name))
        names.push_back(symbol.name);
    });
  }
  for (const StringRef name : names) {
    // Reserved C names belong to start-up files and compilers, which put them into every image.
    // Vtables, guards and the statics of inline functions are meant to be merged.
    const StringRef plain = undecorated(image.format, name);
    if (isMangled(name)
            ? !inTable("_ZT* _ZG* _ZZ*", plain)
            : !plain.starts_with("_") && plain != "NXArgc" && plain != "NXArgv" && plain != "environ") {
      globals.names.emplace_back(gnuHash(name), name);
    }
  }
  llvm::sort(globals.names);
  globals.names.erase(llvm::unique(globals.names), globals.names.end());
  return globals;
}

struct Holder {
  const Node* node;
  const Globals* globals;
};

std::optional<Finding> duplicate(const Verdict& verdict, StringRef name, const Holder& first,
                                 const Holder& second) {
  const bool aborts = isFlag(name) && first.globals->registersFlags && second.globals->registersFlags;
  // An executable may replace a library's global on purpose, and a hidden one is no one else's.
  const bool deliberate =
      first.node->image->kind == ImageKind::Executable || first.node->system || second.node->system;
  if (!aborts && (deliberate || !first.node->image->exports(name) || !second.node->image->exports(name)))
    return std::nullopt;
  const std::string symbol = sourceName(second.node->image->format, name);
  const std::string other = verdict.deployment.placeOf(*first.node).display();
  Finding finding = verdict.about(aborts ? kFlagTwice : kGlobalTwice, *second.node, {symbol, other});
  finding.rawSymbol = name;
  finding.symbol = symbol;
  finding.library = other;
  finding.culprit = cat(other, " and ", finding.file);
  if (!aborts)
    finding.details = {
        {"cause",
         "the variable may be constructed and destroyed twice, or each library may use its own copy"}};
  finding.fix =
      cat("keep its definition in only one of the two, and link the other to that one: for example, remove "
          "the source file or static library that defines it from ",
          fileName(second.node->system ? other : finding.file));
  finding.group = aborts ? cat(finding.file, finding.library) : "duplicates";
  return finding;
}

// Of the system's libraries only a gflags user matters, and those need it by name.
bool mayClash(const Node& node) {
  const auto isGflags = [](const Dependency& dependency) { return dependency.name.contains("gflags"); };
  return node.file != nullptr && node.image->symbols &&
         (!node.system || node.image->id.contains("gflags") ||
          llvm::any_of(node.image->dependencies, isGflags));
}

// Few names occur twice in the whole input, so those are found first, and each process asks only for them.
std::vector<std::vector<StringRef>> sharedNames(const std::vector<Globals>& globals) {
  std::vector<std::tuple<uint32_t, StringRef, size_t>> all;
  for (size_t index = 0; index < globals.size(); ++index) {
    for (const auto& [hash, name] : globals[index].names) all.emplace_back(hash, name, index);
  }
  llvm::sort(all);
  std::vector<std::vector<StringRef>> shared(globals.size());
  for (size_t index = 0; index < all.size(); ++index) {
    const auto same = [&](size_t other) {
      return other < all.size() && std::get<1>(all[other]) == std::get<1>(all[index]);
    };
    if (same(index - 1) || same(index + 1))
      shared[std::get<2>(all[index])].push_back(std::get<1>(all[index]));
  }
  return shared;
}

void checkDefinitions(const Verdict& verdict, Findings& findings) {
  llvm::DenseMap<const Image*, size_t> indexOfImage;
  std::vector<const Image*> images;
  for (const LoadResult& process : verdict.processes) {
    for (const Node& node : process.nodes) {
      if (mayClash(node) && indexOfImage.try_emplace(node.image, images.size()).second)
        images.push_back(node.image);
    }
  }
  if (images.size() < 2) return;
  std::vector<Globals> globals(images.size());
  forEachIndex(images.size(), 16,
               [&](size_t index) { globals[index] = globalsOf(verdict.store(), *images[index]); });

  const std::vector<std::vector<StringRef>> shared = sharedNames(globals);

  std::set<std::pair<Deployment::ImageKey, StringRef>> reported;
  for (const LoadResult& process : verdict.processes) {
    llvm::DenseMap<StringRef, Holder> holders;
    for (const Node& node : process.nodes) {
      const auto index = indexOfImage.find(node.image);
      if (index == indexOfImage.end()) continue;
      const Holder holder{&node, &globals[index->second]};
      for (const StringRef name : shared[index->second]) {
        const auto [first, isNew] = holders.try_emplace(name, holder);
        if (isNew || node.host || reported.contains({verdict.deployment.keyOf(node), name})) continue;
        if (std::optional<Finding> finding = duplicate(verdict, name, first->second, holder)) {
          reported.emplace(verdict.deployment.keyOf(node), name);
          findings.push_back(std::move(*finding));
        }
      }
    }
  }
}

}  // namespace

const Rule kDuplicateDefinition = {
    .name = "duplicate-definition",
    .severity =
        "warning; error in a failed link, and for a second gflags flag of one name, a second OpenMP runtime, "
        "a second Python or a second version of a library",
    .meaning =
        "The same global variable, runtime or library is in one process twice. Or two inputs of a link "
        "define the same symbol.",
    .example = "Static gflags is linked into two shared libraries, and the program aborts at start.",
    .fix = "Put the definition into one shared library, and link the other files to that library.",
    .check = checkDefinitions};

}  // namespace linkproof
