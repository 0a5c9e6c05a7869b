#include "consumers/diagnosis.h"

#include <llvm/ADT/StringSet.h>

#include "explain/causes.h"
#include "explain/surroundings.h"

namespace linkproof {
namespace {

/// The libraries that the shared build of an archive needs. They are the best evidence of what the archive
/// needs, where several libraries have a symbol or none has its development files installed.
std::vector<std::pair<Place, const Image*>> neededBySharedBuild(const std::vector<Place>& wholes,
                                                                const Link& link, const Store& store) {
  std::vector<std::pair<Place, const Image*>> libraries;
  for (const Place& archive : wholes) {
    if (link.format != Format::Elf || !archive.path.ends_with(".a")) continue;
    const Image* shared = store.open(onDisk(cat(StringRef(archive.path).drop_back(2), ".so")))
                              .binary.slice(link.arches.front());
    for (const Dependency& dependency :
         shared != nullptr ? shared->dependencies : std::vector<Dependency>()) {
      for (const std::string& directory : link.line.libraryDirectories) {
        const Place place = onDisk(foldedPath(joinPath(directory, dependency.name)));
        const Image* image = store.open(place).binary.slice(link.arches.front());
        if (image == nullptr) continue;
        libraries.emplace_back(place, image);
        break;
      }
    }
  }
  return libraries;
}

/// Whether a library is another build of one that is checked: it has that name, or most of its symbols.
bool isOtherBuild(const Provider& provider, const std::vector<Place>& wholes, const Store& store) {
  llvm::StringSet<> defined;
  forEachDefinition(store.open(onDisk(provider.file)),
                    [&](const Image&, const Symbol& symbol) { defined.insert(symbol.name); });
  return llvm::any_of(wholes, [&](const Place& place) {
    size_t all = 0;
    size_t shared = 0;
    forEachDefinition(store.open(place), [&](const Image&, const Symbol& symbol) {
      if (symbol.weak) return;
      ++all;
      if (defined.contains(symbol.name) || provider.image->exports(symbol.name)) ++shared;
    });
    return 2 * shared > all || fileStem(place.path) == fileStem(provider.file);
  });
}

}  // namespace

bool isFromHost(const Preloaded& hosts, Format format, StringRef symbol) {
  const auto inRuntime = [&](const HostKind* host) {
    return host->exports(format, symbol) || host->mayExport(format, symbol);
  };
  return llvm::any_of(hosts.runtimes, inRuntime) || llvm::any_of(hosts.files, [&](const HostFile& host) {
           return llvm::any_of(host.file->binary.images,
                               [&](const Image& image) { return image.exports(symbol); });
         });
}

void Diagnosis::describe(Finding& finding) const {
  finding.rawSymbol = undefined->symbol;
  finding.symbol = name;
  Strings users;
  for (const auto& [user, path] : undefined->users) addOnce(users, user);
  finding.details = {{"needs", name}, {"from", abridged(users)}};
  if (!found.empty()) finding.details.push_back({"found", found});
  if (!reason.empty())
    finding.details.push_back({"cause", cause.empty() ? reason : cat(reason, " [", cause, "]")});
  finding.cause = cause;
  finding.fix = fix;
  finding.group = cat(finding.file, finding.arch, finding.aspect, fix);
}

std::vector<Diagnosis> diagnose(llvm::ArrayRef<const LeftUndefined*> symbols, const Link& link,
                                const std::vector<Place>& wholes, const BuildTarget* target,
                                const Build* build, const Store& store) {
  std::vector<Diagnosis> all;
  if (symbols.empty()) return all;
  const std::string& arch = link.arches.front();
  Surroundings surroundings(store, build, link.format, arch);
  std::vector<StringRef> names;
  for (const LeftUndefined* undefined : symbols)
    surroundings.index.want(names.emplace_back(undefined->symbol));
  const FailedLink failed(link, arch, build, store);
  const Evidence evidence = surroundings.ofLink(failed, std::move(names));
  const auto needed = neededBySharedBuild(wholes, link, store);
  const Memo<std::string, bool> twins;
  const auto isTwin = [&](const Definition& other) {
    return twins.get(other.provider->file, [&] { return isOtherBuild(*other.provider, wholes, store); });
  };

  for (const LeftUndefined* undefined : symbols) {
    const StringRef raw = undefined->symbol;
    const Name& name = evidence.nameOf(raw);
    Diagnosis& diagnosis = all.emplace_back(Diagnosis{undefined, name.text, name.flag().has_value()});
    if (const Answer answer = findCause({.raw = raw,
                                         .evidence = evidence,
                                         .format = link.format,
                                         .build = build,
                                         .target = target,
                                         .arch = arch})) {
      diagnosis.cause = answer->cause;
      diagnosis.found = answer->found;
      diagnosis.reason = answer->reason;
      diagnosis.fix = answer->fix.text;
    }
    const auto known =
        llvm::find_if(needed, [&](const auto& library) { return library.second->exports(raw); });
    if (known != needed.end()) {
      diagnosis.library = {known->first.path, nullptr, known->first.display()};
    } else if (diagnosis.cause == kLibraryNotLinked.name) {
      const Found found = evidence.exact(raw, Relation::Unlinked, [&](const Definition& other) {
        return (other.exported || other.external) && !isTwin(other);
      });
      if (found)
        diagnosis.library = {absolutePath(found->provider->file), found->provider->target,
                             found->provider->describe()};
    }
    if (const Found twin = diagnosis.library ? std::nullopt : evidence.exact(raw, Relation::Unlinked, isTwin))
      diagnosis.twin = twin->provider->describe();
  }
  return all;
}

}  // namespace linkproof
