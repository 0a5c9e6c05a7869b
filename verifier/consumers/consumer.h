// One way to use an installed library: an exported target, or a `.pc` file with or without `--static`. The
// real tool has turned it into flags.
#pragma once

#include "consumers/installation.h"
#include "consumers/toolchain.h"
#include "deployment/deployment.h"
#include "finding/finding.h"
#include "finding/policy.h"

namespace linkproof {

struct Consumer {
  enum class Kind : uint8_t { CMakeTarget, PkgConfig };

  Kind kind = Kind::CMakeTarget;
  const Installation* installation = nullptr;
  std::string file;  ///< the config file or `.pc` file
  std::string name;  ///< of the target, or the arguments for pkg-config
  Strings flags;
  Strings allArchives;  ///< the flags with the installation's other libraries as archives too, if they differ
  Strings declared;     ///< the flags or link items that it names itself, and not through another
  std::vector<Place> wholes;  ///< its own libraries
  Language language = Language::C;
  bool isStatic = false;  ///< pkg-config was asked for static linking
  std::string doubt;      ///< why a link that fails may still work for its users

  /// A finding about it. Its name fills the fault's headline.
  Finding about(const Fault& fault) const;
};

/// What a run has at its disposal.
struct ConsumerContext {
  const Workspace& workspace;
  const Deployment& system;  ///< the target system, with no files
  const Policy& policy;
  const Build* build = nullptr;  ///< the one that installed it, if that is known
  std::string sysroot;
  Strings libraryPath;
  Strings prefixPath;  ///< where the build found its dependencies
  Strings localTrees;  ///< directories that users will not have

  const Store& store() const { return system.store(); }
};

/// What one `.pc` file or config file offers, and what is wrong with it before any link.
struct Offer {
  std::vector<Consumer> consumers;
  Findings findings;
};

/// With each path that the installation or the sysroot holds leading there.
Strings relocated(const Strings& flags, const Installation& installation, const ConsumerContext& context);

/// The absolute path in a flag such as `-L/opt/lib`, or an empty string.
StringRef pathInFlag(StringRef flag);

/// A dependency that is declared, and that this machine lacks. Nothing if the user says that users have it.
std::optional<Finding> dependencyNotInstalled(const Consumer& consumer, StringRef name, const Policy& policy);
/// It could not be tried, for a reason that is no fault of the package.
Finding notTried(const Consumer& consumer, std::string reason, std::string fix);

/// The faults that several files report.
extern const Fault kCannotBeLinked;
extern const Fault kCannotBeFound;

}  // namespace linkproof
