// A build system that gives each library a directory of its own, as Bazel and Spack do, writes thousands of
// run paths. To list each directory once is then far quicker than to try each library in each.
#pragma once

#include "loader/candidates.h"

namespace linkproof {

class RunPathIndex {
 public:
  /// Adds the places that a file's path, which starts with a run path, may mean.
  using Expand = llvm::function_ref<void(Candidates& found, StringRef path)>;

  /// Adds what `name` means in each of a holder's run paths, in order. Of a long list, those that cannot have
  /// it are left out, unless none has it: then the report tells where it was sought.
  void addEach(Candidates& found, const SearchPaths& paths, const Node& holder,
               const std::vector<StringRef>& runPaths, StringRef name, Expand expand) const;

 private:
  struct Listing {
    llvm::StringMap<std::vector<size_t>> byLowerName;
    std::vector<size_t> unlisted;  ///< the system's, and those that may be entered and not read
  };

  static Listing list(const SearchPaths& paths, const std::vector<StringRef>& runPaths, Expand expand);

  Memo<std::pair<Place, const std::vector<StringRef>*>, Listing> listings_;
};

}  // namespace linkproof
