// Links a program that uses every symbol of some libraries. The real linker gives the verdict, and the link's
// inputs then say what is missing. The program is never run.
#pragma once

#include "consumers/workspace.h"
#include "deployment/deployment.h"
#include "link/inputs.h"

namespace linkproof {

struct WholeLinkRequest {
  Strings command;            ///< it links an empty program
  std::string mainObject;     ///< one of its words, which is left out if a library has `main`
  Link shape;                 ///< gives the format and the architectures
  std::vector<Place> wholes;  ///< the libraries and objects that are on trial
  Strings loadDirectories;    ///< where the libraries that shared libraries need may be
};

struct LeftUndefined {
  struct User {
    std::string name;
    std::string path;
  };

  std::string symbol;
  std::vector<User> users;  ///< at least one
};

struct FailedSlice {
  Link link;
  std::vector<LeftUndefined> undefined;
};

struct WholeLink {
  ToolRun run;
  Strings unreadable;  ///< inputs whose symbols only the compiler can list. Then nothing is blamed
  // The rest is only for a link that failed.
  Strings notFound;   ///< inputs, as the command names them
  Strings notLoaded;  ///< libraries that a shared library needs, and this machine lacks
  std::vector<FailedSlice> slices;
};

/// `system` describes the target system, and has no files.
Expected<WholeLink> linkWhole(const WholeLinkRequest& request, const Workspace& workspace,
                              const Deployment& system);

/// Calls `visit` with each symbol that the objects of a file define for others.
void forEachDefinition(const File& file, llvm::function_ref<void(const Image&, const Symbol&)> visit);

}  // namespace linkproof
