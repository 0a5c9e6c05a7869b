// npm and conda write a dependency's releases as comparisons: `>=18`, `^18.17 || ^20`, `>=3.9,<3.10.0a0`,
// `3.12.*`.
#pragma once

#include "target/table.h"

namespace linkproof {

/// The oldest and newest releases that a range admits, to the first `parts` of their numbers. Nothing if it
/// has no lower end.
std::optional<Span> spanOfRange(StringRef range, size_t parts);

}  // namespace linkproof
