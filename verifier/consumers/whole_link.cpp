#include "consumers/whole_link.h"

#include <llvm/ADT/StringSet.h>

#include "consumers/toolchain.h"
#include "link/resolution.h"
#include "verdict/verdict.h"

namespace linkproof {
namespace {

/// Bitcode, or GCC's kind of it.
bool holdsCompilerCode(const File& file) {
  bool found = llvm::any_of(file.binary.images, [](const Image& image) {
    return image.kind == ImageKind::Object && !image.symbols;
  });
  forEachDefinition(
      file, [&](const Image&, const Symbol& symbol) { found = found || symbol.name == "__gnu_lto_slim"; });
  return found;
}

/// The symbols that every slice has.
Strings definitionsOf(const WholeLinkRequest& request, const Store& store) {
  std::map<std::string, Strings> archesOf;
  for (const Place& place : request.wholes) {
    forEachDefinition(store.open(place), [&](const Image& image, const Symbol& symbol) {
      for (const std::string& arch : request.shape.arches) {
        if (archServes(image.arch, arch)) addOnce(archesOf[symbol.name.str()], arch);
      }
    });
  }
  Strings names;
  for (const auto& [name, arches] : archesOf) {
    if (arches.size() == request.shape.arches.size()) names.push_back(name);
  }
  return names;
}

// Asking for each symbol is what a user's code does. --whole-archive would prove less: the linker does not
// report what it has dropped as unused, as it does with --gc-sections and -dead_strip.
std::string demandsFor(const Strings& symbols, const Link& shape) {
  std::string text;
  for (const StringRef name : symbols) {
    if (name.find_first_of("\"\\\r\n") != StringRef::npos) continue;
    text += cat(shape.line.microsoft ? "\"/include:" : "-u \"", name, "\"\n");
  }
  return text;
}

Strings linkerWords(const Strings& command, const Strings& words) {
  if (isLinker(command.front())) return words;
  Strings wrapped;
  // The compiler itself would open a response file that is a word of its own.
  for (const std::string& word : words)
    llvm::append_range(wrapped,
                       word.starts_with("@") ? Strings{cat("-Wl,", word)} : Strings{"-Xlinker", word});
  return wrapped;
}

/// An ELF linker also binds what the shared libraries import, as the loader will.
void addImports(const WholeLinkRequest& request, Deployment deployment, FailedSlice& slice,
                Strings& notLoaded) {
  const Store& store = deployment.store();
  std::vector<Place>& libraryPath = deployment.layers.complete.libraryPath;
  for (const std::string& directory : request.loadDirectories) libraryPath.push_back(onDisk(directory));
  for (const LinkInput& input : slice.link.inputs) {
    if (!input.file->binary.holds(ImageKind::Library)) continue;
    if (llvm::any_of(request.wholes, [&](const Place& place) { return &store.open(place) == input.file; }))
      deployment.files.push_back({input.place, input.file});
  }
  if (deployment.files.empty()) return;
  llvm::StringSet<> inArchives;
  for (const LinkInput& input : slice.link.inputs)
    forEachDefinition(*input.file,
                      [&](const Image&, const Symbol& symbol) { inArchives.insert(symbol.name); });
  const auto isLinked = [&](StringRef name) {
    return inArchives.contains(name) || llvm::any_of(slice.link.inputs, [&](const LinkInput& input) {
             return input.file->binary.holds(ImageKind::Library) &&
                    input.file->binary.images.front().exports(name);
           });
  };

  const Verdict verdict(std::move(deployment));
  for (const LoadResult& process : verdict.processes) {
    for (const Node& node : process.nodes) {
      for (const Edge& edge : node.edges) {
        if (!edge.node && !edge.optional && edge.system == nullptr) addOnce(notLoaded, edge.name);
      }
    }
    for (const Unbound& unbound : process.unbound) {
      if (unbound.import->weak || isLinked(unbound.import->name)) continue;
      const std::string& path = verdict.deployment.placeOf(process.nodes[unbound.node]).path;
      slice.undefined.push_back({unbound.import->name.str(), {{fileName(path).str(), path}}});
    }
  }
}

FailedSlice examine(const WholeLinkRequest& request, Link link, const Deployment& system, WholeLink& result) {
  for (const Place& place : request.wholes) {
    const File* file = &system.store().open(place);
    const auto input = llvm::find_if(link.inputs, [&](const LinkInput& other) { return other.file == file; });
    if (input != link.inputs.end()) input->wholeArchive = true;
  }
  if (link.arches.empty()) link.arches = request.shape.arches;
  for (const std::string& name : link.notFound) {
    // The linker has directories of its own, and the empty program linked.
    if (!llvm::is_contained(request.shape.notFound, name)) addOnce(result.notFound, name);
  }
  FailedSlice slice{std::move(link)};
  if (slice.link.arches.empty()) return slice;
  for (const Undefined& undefined : resolveLink(slice.link, slice.link.arches.front()).undefined) {
    LeftUndefined left{undefined.symbol};
    for (const LinkedImage& user : undefined.users) left.users.push_back({user.name(), user.path});
    if (!left.users.empty()) slice.undefined.push_back(std::move(left));
  }
  if (slice.link.format == Format::Elf) addImports(request, system, slice, result.notLoaded);
  return slice;
}

}  // namespace

void forEachDefinition(const File& file, llvm::function_ref<void(const Image&, const Symbol&)> visit) {
  for (const Image& image : file.binary.images) {
    if (image.kind != ImageKind::Object || !image.symbols) continue;
    image.symbols->forEach([&](const Symbol& symbol) {
      if (symbol.defined && symbol.external) visit(image, symbol);
    });
  }
}

Expected<WholeLink> linkWhole(const WholeLinkRequest& request, const Workspace& workspace,
                              const Deployment& system) {
  const Store& store = system.store();
  const Link& shape = request.shape;
  WholeLink result;
  for (const Place& place : request.wholes) {
    if (holdsCompilerCode(store.open(place))) addOnce(result.unreadable, place.display());
  }
  if (!result.unreadable.empty()) return result;
  const Strings symbols = definitionsOf(request, store);
  Strings command = request.command;
  if (llvm::is_contained(symbols, decorated(shape.format, "main"))) llvm::erase(command, request.mainObject);

  Strings options;
  if (shape.format == Format::Elf) {
    // The program calls nothing, and a shared library that is dropped is not examined.
    options.emplace_back("--no-as-needed");
    for (const std::string& directory : request.loadDirectories)
      options.push_back(cat("-rpath-link=", directory));
  }
  if (!symbols.empty()) {
    Expected<std::string> demands = workspace.write(".rsp", demandsFor(symbols, shape));
    if (!demands) return demands.takeError();
    options.push_back(cat("@", *demands));
  }
  Strings whole = command;
  const Strings added = linkerWords(command, options);
  const auto place = llvm::find(request.command, request.mainObject) - request.command.begin();
  whole.insert(whole.begin() + std::min(place, std::ssize(whole)), added.begin(), added.end());
  if (Error error = workspace.run(whole, Patience::Long).moveInto(result.run)) return error;
  if (result.run.ok() || result.run.timedOut) return result;

  Expected<std::vector<Link>> links = linksOf(command, workspace, store);
  if (!links) return links.takeError();
  for (const LinkInput& input : links->front().inputs) {
    if (holdsCompilerCode(*input.file)) addOnce(result.unreadable, input.place.display());
  }
  if (!result.unreadable.empty()) return result;
  for (Link& link : *links) result.slices.push_back(examine(request, std::move(link), system, result));
  return result;
}

}  // namespace linkproof
