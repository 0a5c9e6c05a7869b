// One model for each dynamic loader. A model says where to look and how to bind; load.cpp does the rest.
#pragma once

#include "loader/environment.h"
#include "loader/process.h"

namespace linkproof {

struct Binding {
  enum class State : uint8_t {
    Bound,
    NotExported,
    Unseen,
    Excused,  ///< its library is missing, which is reported once and not for each symbol
  };

  State state = State::Bound;
  std::string library;
};

class Loader {
 public:
  struct Traits {
    Platform platform = Platform::Unknown;
    Versioning versioning = Versioning::DefaultOnly;
    bool matchesIds = true;  ///< a loaded image answers for its soname or install name
    bool caseBlind = false;
    bool depthFirst = false;
    bool skipsWrongArch = true;
    bool skipsOtherFiles = false;
    bool seesWholeSystem = false;  ///< a library that is not found here is not on the target either
  };

  Loader(const Environment& environment, Traits traits) : environment(environment), traits(traits) {}
  virtual ~Loader() = default;

  /// Every place where a library would be sought, in order.
  virtual std::vector<Candidate> candidates(const Process& process, size_t requester,
                                            StringRef name) const = 0;

  /// The table entry for a library that the target system provides.
  virtual const SystemLibrary* systemLibrary(const Process& process, size_t requester,
                                             StringRef name) const = 0;

  /// Whether a library that was not found may be on the target all the same, out of sight.
  virtual bool mayBeOutOfSight(const Process& process, size_t requester, const Edge& edge) const = 0;

  /// Binds an import that names its library. ELF has none.
  virtual Binding bindDirect(Process& /*process*/, size_t /*node*/, const Import& /*import*/) const {
    return {};
  }

  /// Whether the program interpreter that an executable names is known to be absent.
  virtual bool lacksInterpreter(const Image& /*image*/) const { return false; }

  const Environment& environment;
  const Traits traits;
};

std::shared_ptr<const Loader> dyldLoader(const Environment& environment, const Image& image);
std::shared_ptr<const Loader> glibcLoader(const Environment& environment, const Image& image,
                                          Platform platform);
std::shared_ptr<const Loader> muslLoader(const Environment& environment, const Image& image);
std::shared_ptr<const Loader> windowsLoader(const Environment& environment, const Image& image);

}  // namespace linkproof
