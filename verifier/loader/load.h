// Follows dependencies as a loader would, for any model.
#pragma once

#include "loader/loader.h"

namespace linkproof {

/// An image that is put into a process by its path.
struct Subject {
  Place place;
  const File* file = nullptr;
  const Image* image = nullptr;
};

/// Adds an image and all that it needs. Returns its node.
size_t loadImage(Process& process, const Subject& subject, bool host);

/// Loads a library by name as if `requester` needed it, and returns the index of the edge.
size_t addForwarderEdge(Process& process, size_t requester, const std::string& name);

/// Whether a node or one of its libraries has a dependency that the loader will not find.
bool missesLibraries(const Process& process);

}  // namespace linkproof
