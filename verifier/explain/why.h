// `linkproof why`: who needs a symbol, and who has it or something near it.
#pragma once

#include "image/name.h"
#include "verdict/verdict.h"

namespace linkproof {

/// A symbol as people paste it: mangled, with Mach-O's underscore, demangled, with @VERSION, in
/// quotes, or a bare flag name.
class Query {
 public:
  explicit Query(StringRef pasted);

  const Name& name() const { return name_; }
  bool matches(const Name& symbol) const;
  /// The names to look for: the symbol itself, and the flag that a bare word may mean.
  std::vector<Name> spellings() const;

 private:
  Name name_;
};

struct Sighting {
  StringRef label;  ///< "needs", "has", "hides", "near"
  std::string file;
  std::string symbol;
  std::string note;

  auto operator<=>(const Sighting& other) const {
    return std::tuple(label.str(), file, symbol) <=> std::tuple(other.label.str(), other.file, other.symbol);
  }
  bool operator==(const Sighting& other) const = default;
};

/// Looks through the input's files and all that they load.
std::vector<Sighting> findSightings(const Query& query, const Verdict& verdict);

}  // namespace linkproof
