#include "plan/ruling.h"

#include <llvm/ADT/StringSet.h>

#include "image/demangle.h"
#include "loader/bind.h"
#include "plan/own_classes.h"
#include "target/hosts.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

/// A library that is not in the process here, and may be on the target.
struct Gap {
  const Edge* edge = nullptr;
  const Image* atLinkTime =
      nullptr;  ///< the copy that the linker was given, if it tells all that the name brings
};

class Judge {
 public:
  Judge(const Unit& unit, const Trial& trial) : unit_(unit), trial_(trial) {
    llvm::StringSet<> names;
    for (const Node& node : trial.nodes) {
      for (const Edge& edge : node.edges) {
        const Standing standing = trial.standingOf(edge);
        if (standing == Standing::Missing && trial.judges(node) && missing_ == nullptr) missing_ = &edge;
        const bool ignored = standing == Standing::Ignored && trial.judges(node);
        if ((ignored || standing == Standing::Unseen) && names.insert(edge.name).second)
          gaps_.push_back({&edge, linkedCopy(node, edge)});
      }
    }
  }

  Ruling rule(const Unbound& unbound) {
    const Node& user = trial_.nodes[unbound.node];
    const Import& import = *unbound.import;
    if (hasInternalLinkage(import.name)) return {Reason::Incurable, unbound.library};
    if (lacksVersion(unbound)) return {Reason::VersionMissing};
    if (!isFlat(*user.image, import)) return ruleOnDirect(unbound);
    if (isHostsApi(import)) return {Reason::HostUnseen};
    if (missing_ != nullptr) return {Reason::LibraryMissing, missing_->name};
    if (classes_.owns(*user.image, import.name)) return {Reason::Incurable};
    return ruleOnFlat(user, import);
  }

 private:
  const Image* linkedCopy(const Node& user, const Edge& edge) const {
    if (unit_.build == nullptr || edge.system != nullptr) return nullptr;
    const auto isKnown = [&](const Dependency& dependency) {
      return trial_.nodeOfName.contains(dependency.name) ||
             findSystemLibrary(trial_.target, dependency.name) != nullptr;
    };
    for (const std::string& path : recordedLinkInputs(*unit_.build, unit_.placeOf(user).path)) {
      const Image* image = unit_.store().open(onDisk(path)).binary.slice(user.image->arch);
      if (image != nullptr && image->id == edge.name)
        return llvm::all_of(image->dependencies, isKnown) ? image : nullptr;
    }
    return nullptr;
  }

  bool lacksVersion(const Unbound& unbound) const {
    return llvm::any_of(trial_.missingVersions, [&](const MissingVersion& missing) {
      return missing.node == unbound.node && missing.need->version == unbound.import->version;
    });
  }

  bool isHostsApi(const Import& import) const {
    const Format format = trial_.root().image->format;
    if (trial_.executable() == nullptr && isInstrumentation(format, import.name)) return true;
    return llvm::any_of(trial_.target.hosts,
                        [&](const HostKind* host) { return host->exports(format, import.name); });
  }

  /// For an import that names a library which is not in the process.
  Ruling ruleOnAbsent(const Edge& edge) const {
    switch (trial_.standingOf(edge)) {
      case Standing::Waived:
        return {Reason::OptionalLibrary, edge.name};
      case Standing::Hosted:
        return {Reason::LinkerSawIt, edge.name};
      case Standing::Unseen:
        return {edge.system != nullptr && edge.system->exports == "*" ? Reason::LinkerSawIt
                                                                      : Reason::LibraryUnseen,
                edge.name};
      case Standing::Ignored:
        return {Reason::LibraryIgnored, edge.name};
      default:
        return {Reason::LibraryMissing, edge.name};
    }
  }

  Ruling ruleOnDirect(const Unbound& unbound) const {
    if (unbound.ofExecutable) return {Reason::HostUnseen};
    Ruling best{Reason::NotExported, unbound.library};
    for (const EdgeId id : unbound.deadEnds) {
      const Edge& edge = trial_.edge(id);
      if (edge.reexported && edge.system != nullptr && edge.system->cxxRuntime &&
          !edge.system->mayExport(unbound.import->name))
        continue;
      Ruling ruling = ruleOnAbsent(edge);
      // The linker saw it in the library that the import names, which says nothing of what that re-exports.
      if (ruling.reason == Reason::LinkerSawIt && edge.reexported) ruling.reason = Reason::LibraryUnseen;
      if (ruling.reason < best.reason) best = std::move(ruling);
    }
    return best;
  }

  // Had the linker found the symbol in a library that it was given, the import would say so: by its
  // ordinal in a two-level image, or by its version where the library versions every symbol.
  bool linkerRuledOut(const Node& user, const Import& import, const Gap& gap) const {
    if (gap.atLinkTime != nullptr && !gap.atLinkTime->exports(import.name)) return true;
    if (llvm::none_of(user.edges, [&](const Edge& edge) { return edge.name == gap.edge->name; }))
      return false;
    if (user.image->format == Format::MachO)
      return !user.image->macho.flatNamespace && import.library == Import::kAnywhere;
    return gap.edge->system != nullptr && gap.edge->system->versionsEverySymbol && import.version.empty() &&
           trial_.loader->traits.versioning == Versioning::Glibc && !user.image->elf.versionNeeds.empty();
  }

  bool mayExport(const Gap& gap, const Node& user, const Import& import) const {
    const SystemLibrary* system = gap.edge->system;
    // In a flat namespace no import names its library, and the lists of C names are partial.
    const bool open = system == nullptr || (user.image->macho.flatNamespace && !isMangled(import.name));
    return (open || system->mayExport(import.name)) && !linkerRuledOut(user, import, gap);
  }

  Ruling ruleOnFlat(const Node& user, const Import& import) const {
    // A version names the library that had the symbol when the file was linked.
    if (import.library >= 0) {
      const Edge& edge = user.edges[static_cast<size_t>(import.library)];
      if (!edge.node && trial_.standingOf(edge) != Standing::Waived) return ruleOnAbsent(edge);
    }
    for (const Gap& gap : gaps_) {
      if (!mayExport(gap, user, import)) continue;
      return {
          trial_.standingOf(*gap.edge) == Standing::Ignored ? Reason::LibraryIgnored : Reason::LibraryUnseen,
          gap.edge->name};
    }
    if (trial_.target.platform == Platform::Musl && !unit_.environment.seesWholeSystem(trial_.target) &&
        isRecentInMusl(import.name))
      return {Reason::LibraryUnseen, "a newer musl"};
    const auto isOpenEnded = [](const HostKind* host) { return host->openEnded; };
    if (llvm::any_of(trial_.target.hosts, isOpenEnded) && !isMangled(import.name))
      return {Reason::HostUnseen};
    return {Reason::NotExported,
            import.library >= 0 ? user.edges[static_cast<size_t>(import.library)].name : ""};
  }

  const Unit& unit_;
  const Trial& trial_;
  const Edge* missing_ = nullptr;
  std::vector<Gap> gaps_;
  OwnClasses classes_;
};

}  // namespace

void ruleOnImports(const Unit& unit, Trial& trial) {
  if (trial.unbound.empty()) return;
  Judge judge(unit, trial);
  for (const Unbound& unbound : trial.unbound) trial.rulings.push_back(judge.rule(unbound));
}

}  // namespace linkproof
