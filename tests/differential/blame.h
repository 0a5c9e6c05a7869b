// What a failure is laid to, by a real loader or by the verifier, in words that can be compared:
// "library libx1.so", or "symbol f_x1 in libx0.so".
#pragma once

#include <set>
#include <string>

namespace linkproof {

using Blames = std::set<std::string>;

/// From what glibc, musl, Wine or dyld printed. Libraries alone, if there are any: their symbols follow from
/// them. Where its words can mean several things, `|` stands between them.
Blames blamesOfLoader(const std::string& output);

/// From the errors of a JSON report.
Blames blamesOfReport(const std::string& json);

}  // namespace linkproof
