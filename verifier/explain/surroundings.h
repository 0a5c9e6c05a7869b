// Which files stand in which relation to one that fails. Groups that several failures share are made once.
#pragma once

#include <deque>

#include "explain/evidence.h"
#include "explain/failed_link.h"
#include "verdict/verdict.h"

namespace linkproof {

/// For one format and architecture.
class Surroundings {
 public:
  Surroundings(const Store& store, const Build* build, Format format, StringRef arch)
      : index(format), store_(store), build_(build), format_(format), arch_(arch) {}

  Evidence ofLoad(const Verdict& verdict, const LoadResult& process, size_t user, const Strings& linkInputs,
                  std::vector<StringRef> missing);
  Evidence ofLink(const FailedLink& failed, std::vector<StringRef> missing);

  SymbolIndex index;

 private:
  struct Directory {
    Place place;
    bool ofSystem = false;
    Providers::Kinds kinds = Providers::Kinds::Any;
    bool holdsFrameworks = false;
    auto operator<=>(const Directory&) const = default;
  };
  struct Loaded {
    const Providers* group = nullptr;
    const Providers* shadowed = nullptr;
    std::vector<Directory> searched;
  };

  Providers& newGroup() { return groups_.emplace_back(store_, build_, format_, arch_); }
  const Loaded& loadedIn(const Verdict& verdict, const LoadResult& process);
  Evidence::Groups unlinkedIn(const std::vector<Directory>& directories);

  const Store& store_;
  const Build* build_;
  Format format_;
  StringRef arch_;
  std::deque<Providers> groups_;
  std::map<const LoadResult*, Loaded> loaded_;
  std::map<Directory, Evidence::Groups> directories_;
  const Providers* targets_ = nullptr;
};

}  // namespace linkproof
