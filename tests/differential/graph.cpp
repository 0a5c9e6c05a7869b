#include "differential/graph.h"

#include "base/text.h"

namespace linkproof {

std::vector<Library> randomLibraries(Dice& dice) {
  const size_t count = 2 + dice.below(4);
  std::vector<Library> all(count + 1);
  for (size_t index = 0; index < count; ++index) {
    Library& library = all[index];
    library.name = cat("x", index);
    library.directory = dice.percent(80) ? "a" : "b";
    for (size_t other = 0; other < count; ++other) {
      if (other != index && dice.percent(other > index ? 45 : 8)) library.needs.push_back(other);
    }
    if (dice.percent(9)) library.damage = static_cast<Damage>(1 + dice.below(5));
    library.movedTo = (index + 1 + dice.below(count - 1)) % count;
    if (index == 0 || dice.percent(25)) all.back().needs.push_back(index);
  }
  all.back().name = "app";
  all.back().directory = "bin";
  return all;
}

std::string sourceOf(const std::vector<Library>& all, size_t index, bool deployed, Dice* weakly) {
  const Library& self = all[index];
  const Damage damage = deployed ? self.damage : Damage::None;
  std::string source = damage == Damage::DataGone ? "" : cat("int d_", self.name, " = 0;\n");
  std::string uses;
  for (const size_t other : deployed ? self.needs : std::vector<size_t>()) {
    const std::string& name = all[other].name;
    const std::string weak = weakly != nullptr && weakly->percent(15) ? "__attribute__((weak)) " : "";
    if (all[other].damage != Damage::Moved || all[other].movedTo != index)
      source += cat(weak, "int f_", name, "(void);\n");
    source += cat("IMPORTED extern int d_", name, ";\n");
    uses += cat(" + f_", name, "() + d_", name);
  }
  for (const Library& other : all) {
    if (deployed && other.damage == Damage::Moved && other.movedTo == index)
      source += cat("int f_", other.name, "(void) { return 0; }\n");
  }
  const bool gone = damage == Damage::FunctionGone || damage == Damage::Moved;
  return cat(source, damage == Damage::Hidden ? "HIDDEN " : "", "int ", gone ? "old_" : "f_", self.name,
             "(void) { static int entered; return entered++ ? 0 : 0", uses, "; }\n");
}

}  // namespace linkproof
