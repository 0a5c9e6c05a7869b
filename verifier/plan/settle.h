// The last word on each import: the user's, then the worst of its trials'. From it come findings and counts.
#pragma once

#include <list>

#include "plan/unit.h"

namespace linkproof {

/// One entry for each import that some trial has a ruling on.
std::vector<OpenImport> settleImports(const Unit& unit);

/// The finding for an import that nothing exports, with no details yet.
Finding missingSymbol(const Unit& unit, const OpenImport& open);

Finding aboutImport(const Unit& unit, const OpenImport& open, const Fault& fault, const Strings& words = {});

/// `#7` for an import by ordinal.
std::string rawNameOf(const Import& import);

/// Counts each import of the user's images once, and one of a system library only if it is not bound.
ImportCounts countImports(const std::list<Unit>& units);

}  // namespace linkproof
