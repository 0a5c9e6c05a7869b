// One model for each dynamic loader. A model says where to look and how to bind; load.cpp and bind.cpp do the
// rest.
#pragma once

#include "loader/run_path_index.h"
#include "target/target.h"

namespace linkproof {

class Loader {
 public:
  struct Traits {
    Versioning versioning = Versioning::DefaultOnly;
    bool matchesIds = true;  ///< a loaded image answers for its soname or install name
    bool caseBlind = false;
    bool depthFirst = false;
    bool skipsWrongArch = true;
    bool skipsOtherFiles = false;
    bool loadsFilters = true;
  };

  Loader(SearchPaths paths, Target target, Traits traits)
      : paths(std::move(paths)), target(std::move(target)), traits(traits) {}
  virtual ~Loader() = default;

  /// Every place where a library would be sought, in order.
  virtual std::vector<Candidate> candidates(const Process& process, size_t requester,
                                            StringRef name) const = 0;

  /// The library of the target's system that a name leads to.
  virtual const SystemLibrary* systemLibrary(const Process& process, size_t requester, StringRef name) const;

  /// The first release that rejects a library which it finds, and goes on searching. Zero if all do.
  virtual std::optional<Version> passesOverFrom(const Image& /*image*/) const { return std::nullopt; }

  /// Binds an import that names its library, and gives nothing if that works. ELF has none.
  virtual std::optional<Unbound> bindDirect(Process& /*process*/, size_t /*node*/,
                                            const Import& /*import*/) const {
    return std::nullopt;
  }

  /// Whether the program interpreter that an executable names is nowhere at hand.
  virtual bool lacksInterpreter(const Image& /*image*/) const { return false; }

  const SearchPaths paths;
  const Target target;
  const Traits traits;

 protected:
  void addRunPaths(Candidates& found, const Node& holder, const std::vector<StringRef>& runPaths,
                   StringRef name, RunPathIndex::Expand expand) const {
    index_.addEach(found, paths, holder, runPaths, name, expand);
  }

 private:
  RunPathIndex index_;
};

std::shared_ptr<const Loader> loaderFor(SearchPaths paths, Target target);

std::shared_ptr<const Loader> dyldLoader(SearchPaths paths, Target target);
std::shared_ptr<const Loader> glibcLoader(SearchPaths paths, Target target);
std::shared_ptr<const Loader> muslLoader(SearchPaths paths, Target target);
std::shared_ptr<const Loader> windowsLoader(SearchPaths paths, Target target);

}  // namespace linkproof
