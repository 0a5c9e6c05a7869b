#include "explain/explain.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <map>

#include "checks/phrases.h"
#include "explain/causes.h"
#include "explain/providers.h"
#include "image/demangle.h"
#include "plan/settle.h"
#include "plan/standing.h"

namespace linkproof {
namespace {

using Users = llvm::StringMap<std::vector<SymbolUser>>;

Users usersAmong(const Strings& inputs, StringRef arch, const std::vector<Name>& names, const Store& store) {
  Users users;
  for (const Name& name : names) users[name.raw];
  for (const std::string& path : inputs) {
    for (const Image& image : store.open(onDisk(path)).binary.images) {
      if (image.kind != ImageKind::Object || image.arch != arch || !image.symbols) continue;
      image.symbols->forEach([&](const Symbol& symbol) {
        const auto entry = symbol.defined ? users.end() : users.find(symbol.name);
        if (entry != users.end()) entry->second.push_back({objectName(onDisk(path), image), path});
      });
    }
  }
  return users;
}

void nameUsers(const std::vector<SymbolUser>& users, Finding& finding) {
  Strings names;
  for (const SymbolUser& user : users) addOnce(names, user.name);
  if (!names.empty()) finding.details.insert(finding.details.begin() + 1, {"from", abridged(names)});
}

void explainOne(Question question, const std::vector<SymbolUser>& users, Finding& finding) {
  nameUsers(users, finding);
  question.arch = finding.arch;
  if (question.build != nullptr && !users.empty()) {
    const BuildTarget* owner = question.build->ownerOf(users.front().path);
    if (owner != nullptr && owner->type == "STATIC_LIBRARY") question.userTarget = owner;
  }
  if (const Answer answer = findCause(question)) {
    finding.cause = answer->cause;
    finding.definer = answer->definer;
    if (!answer->found.empty()) finding.details.push_back({"found", answer->found});
    finding.details.push_back({"cause", cat(answer->reason, " [", answer->cause, "]")});
    finding.fix = answer->fix;
  }
  finding.group = cat(finding.file, finding.arch, finding.cause, finding.fix);
}

const BuildTarget* compiledOwner(const Build* build, const std::string& path) {
  const BuildTarget* owner = build != nullptr && !path.empty() ? build->ownerOf(path) : nullptr;
  return owner != nullptr && owner->isCompiled() ? owner : nullptr;
}

void addLinkInputs(const Store& store, const Image& user, const Strings& linkInputs, Providers& providers) {
  for (const std::string& path : linkInputs) {
    const Binary& binary = store.open(onDisk(path)).binary;
    if (binary.slice(user.arch) == nullptr) providers.addFile(onDisk(path), Relation::OtherArch);
    if (binary.archive)
      providers.addFile(onDisk(path),
                        user.format == Format::Elf ? Relation::EarlierArchive : Relation::Linked);
    // --as-needed drops a library that gave nothing, and it is still the one that was meant.
    if (!binary.archive && !binary.images.empty() && binary.images.front().isLoadable())
      providers.addFile(onDisk(path), Relation::Linked);
  }
}

/// Adds the later files of the same name as each loaded library, and returns every place that was looked at.
std::vector<Candidate> addShadowed(const Unit& unit, const Trial& trial, size_t user, Providers& providers) {
  std::vector<Candidate> searched;
  for (size_t index = 0; index < trial.nodes.size(); ++index) {
    for (const Edge& edge : trial.nodes[index].edges) {
      if (!edge.node || trial.nodes[*edge.node].file == nullptr ||
          (trial.nodes[index].system && index != user))
        continue;
      // A library that this build makes is the one that was meant, whatever the machine has under its name.
      const bool isMeant = compiledOwner(unit.build, trial.nodes[*edge.node].place.path) != nullptr;
      for (const Candidate& candidate : trial.loader->candidates(trial, index, edge.name)) {
        if (candidate.route == Route::WorkingDirectory) continue;
        if (!isMeant)
          providers.addFile(candidate.place, Relation::Shadowed,
                            unit.placeOf(trial.nodes[*edge.node]).display());
        searched.push_back(candidate);
      }
    }
  }
  return searched;
}

/// Adds the files of the unit that lost to a library of the system, for want of a run path.
void addOffPath(const Unit& unit, const Trial& trial, const Node& user, Providers& providers) {
  for (const Edge& edge : user.edges) {
    if (!edge.node || !trial.nodes[*edge.node].system || user.image->format == Format::Pe) continue;
    const UnitFile* own = findInUnit(unit, user, edge.name);
    if (own == nullptr || own->place.tree != unit.placeOf(user).tree) continue;
    providers.addOffPath(own->place, trial.nodes[*edge.node].place.display(),
                         runPathBetween(user.image->format, unit.placeOf(user).path, own->place.path));
  }
}

/// From the nearest relation to the farthest, because a file keeps its first.
std::vector<Provider> providersAround(const Unit& unit, const Trial& trial, size_t user,
                                      const Strings& linkInputs) {
  const Node& self = trial.nodes[user];
  Providers providers(unit.store(), unit.build, self.image->format, self.image->arch);
  providers.addFile(unit.placeOf(self), Relation::Self);
  for (const Node& node : trial.nodes) {
    if (node.file != nullptr) providers.addFile(unit.placeOf(node), Relation::Linked);
  }
  addLinkInputs(unit.store(), *self.image, linkInputs, providers);
  std::vector<Candidate> searched = addShadowed(unit, trial, user, providers);
  addOffPath(unit, trial, self, providers);
  providers.addBuildTargets();
  providers.addDirectory(self.place.parent(), self.system);
  for (const Place& directory : unit.environment.libraryPath) providers.addDirectory(directory, false);
  // A file with no dependency at all has searched nothing yet.
  llvm::append_range(searched, trial.loader->candidates(
                                   trial, user, self.image->format == Format::MachO ? "@rpath/-" : "-"));
  for (const Candidate& candidate : searched) {
    if (candidate.route != Route::WorkingDirectory)
      providers.addDirectory(candidate.place.parent(), candidate.route == Route::System);
  }
  return providers.take();
}

void explainImage(const Unit& unit, const Trial& trial, size_t user, llvm::ArrayRef<Finding*> findings) {
  const Image& image = *trial.nodes[user].image;
  const std::string& path = findings.front()->diskPath;
  const Strings linkInputs =
      unit.build != nullptr && !path.empty() ? recordedLinkInputs(*unit.build, path) : Strings();
  std::vector<Name> names;
  names.reserve(findings.size());
  for (const Finding* finding : findings) names.push_back(parseSymbol(image.format, finding->rawSymbol));
  Users users = usersAmong(linkInputs, image.arch, names, unit.store());
  // What is too new has its cause already.
  if (findings.front()->rule() != Rule::SymbolUnresolved) {
    for (Finding* finding : findings) nameUsers(users[finding->rawSymbol], *finding);
    return;
  }
  const Evidence evidence(providersAround(unit, trial, user, linkInputs), names);
  const BuildTarget* target = compiledOwner(unit.build, path);
  for (const auto& [name, finding] : llvm::zip(names, findings)) {
    const bool leftToLoader = image.format == Format::MachO &&
                              unit.openImports[*finding->import].import->library == Import::kAnywhere;
    explainOne({name, evidence, image.format, unit.build, target, nullptr, leftToLoader}, users[name.raw],
               *finding);
  }
}

/// Explains each symbol as if it were missing, and lends the warning the objects and the first cause.
void explainUnderlinked(const Unit& unit, Finding& warning) {
  constexpr size_t kSample = 32;
  const OpenImport& first = unit.openImports[warning.leftToHost.front()];
  Findings each;
  for (const size_t index : llvm::ArrayRef(warning.leftToHost).take_front(kSample)) {
    each.push_back(aboutImport(unit, unit.openImports[index], Fault::SymbolMissing));
    each.back().details = {{"needs", ""}};
    each.back().import = index;
  }
  explainImage(unit, *first.trial, first.node,
               llvm::map_to_vector<0>(each, [](Finding& finding) { return &finding; }));
  Strings objects;
  for (const Finding& finding : each) {
    if (finding.details.size() > 1 && finding.details[1].label == "from")
      addOnce(objects, finding.details[1].text);
  }
  if (!objects.empty()) warning.details.push_back({"from", abridged(objects)});
  const auto explained = llvm::find_if(each, [](const Finding& finding) { return !finding.cause.empty(); });
  if (explained == each.end()) return;
  warning.cause = explained->cause;
  warning.details.push_back({"cause", cat("for ", explained->symbol, ", ", explained->details.back().text)});
  warning.fix = warning.group = cat(explained->fix, "; or name the program that loads it with --host");
}

std::vector<Provider> providersOfLink(const Link& link, StringRef arch, const Build* build,
                                      const Store& store) {
  Providers providers(store, build, link.format, arch);
  for (const LinkInput& input : link.inputs) {
    const Binary& binary = input.file->binary;
    const bool object =
        !binary.archive && !binary.images.empty() && binary.images.front().kind == ImageKind::Object;
    providers.addFile(input.place, object ? Relation::Self
                                   : binary.archive && searchesArchivesInOrder(link)
                                       ? Relation::EarlierArchive
                                       : Relation::Linked);
  }
  for (const LinkInput& input : link.passedOver) providers.addFile(input.place, Relation::OtherArch);
  providers.addBuildTargets();
  const auto add = [&](const Place& directory) {
    providers.addDirectory(directory, inTable("/lib* /usr/lib*", foldedPath(directory.path)));
  };
  for (const LinkInput& input : link.inputs) add(input.place.parent());
  for (const std::string& directory : link.line.libraryDirectories) add(onDisk(directory));
  return providers.take();
}

}  // namespace

void explainLoadFailures(const Unit& unit, Findings& findings) {
  std::map<std::tuple<const Trial*, size_t, Rule>, std::vector<Finding*>> byImage;
  for (Finding& finding : findings) {
    if (unit.build != nullptr && !finding.leftToHost.empty()) explainUnderlinked(unit, finding);
    if (!finding.import) continue;
    const OpenImport& open = unit.openImports[*finding.import];
    byImage[{open.trial, open.node, finding.rule()}].push_back(&finding);
  }
  for (const auto& [image, ofImage] : byImage)
    explainImage(unit, *std::get<0>(image), std::get<1>(image), ofImage);
}

Findings explainLinkFailure(const Link& link, const std::string& user, const Build* build,
                            const Store& store) {
  Findings findings;
  const std::string output = link.line.output.empty() ? "" : absolutePath(link.line.output);
  for (const std::string& arch : link.arches) {
    Resolution resolution = resolveLink(link, arch);
    // Where symbols may stay undefined, the link still fails on one that no other file can define.
    llvm::erase_if(resolution.undefined, [&](const Undefined& undefined) {
      return allowsUndefined(link) && !undefined.mustBeLocal && !hasInternalLinkage(undefined.symbol);
    });
    std::vector<Name> names;
    names.reserve(resolution.undefined.size());
    for (const Undefined& undefined : resolution.undefined)
      names.push_back(parseSymbol(link.format, undefined.symbol));
    if (names.empty()) continue;
    const Evidence evidence(providersOfLink(link, arch, build, store), names);
    for (const auto& [name, undefined] : llvm::zip(names, resolution.undefined)) {
      Finding finding(Fault::SymbolUndefined, user, arch);
      finding.rawSymbol = name.raw;
      finding.symbol = name.text;
      finding.details = {{"needs", finding.symbol}};
      finding.fix = "define it, or link the library that does";
      finding.diskPath = output;
      explainOne({name, evidence, link.format, build, compiledOwner(build, output)}, undefined.users,
                 finding);
      // An input that could not be read may define the rest.
      if (resolution.complete || !finding.cause.empty()) findings.push_back(std::move(finding));
    }
  }
  return findings;
}

}  // namespace linkproof
