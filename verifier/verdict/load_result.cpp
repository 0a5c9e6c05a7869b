#include "verdict/load_result.h"

namespace linkproof {

Fate fateOf(ImportStatus status) {
  switch (status) {
    case ImportStatus::Bound:
      return Fate::Bound;
    case ImportStatus::Assumed:
      return Fate::Assumed;
    case ImportStatus::InAbsentLibrary:
    case ImportStatus::InFramework:
    case ImportStatus::InLaterRelease:
    case ImportStatus::InUnseenHost:
    case ImportStatus::InPartialLayer:
    case ImportStatus::LeftToProgram:
      return Fate::Unverified;
    default:
      return Fate::Missing;
  }
}

std::vector<const Edge*> LoadResult::missingLibraries() const {
  std::vector<const Edge*> missing;
  for (const Node& node : nodes) {
    for (const Edge& edge : node.edges) {
      if (!edge.node && judges(node) && statusOf(edge) == LibraryStatus::Missing) missing.push_back(&edge);
    }
  }
  return missing;
}

}  // namespace linkproof
