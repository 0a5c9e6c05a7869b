// What a library of a system, or a host, exports in each release. A table is the sorted text of one file in
// data/, compiled in and searched where it lies, so a run pays only for the names that it asks about.
//
// A line is NAME, RELEASES, ELF VERSION and CPUS, with tabs between. An empty field means "any". A row
// `@after:NAME` has the last release that is known to lack a name whose first is not known exactly.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "base/version.h"

namespace linkproof {

/// A run of releases. An end that is not stated is open.
struct Span {
  Version first;
  Version last;

  bool contains(Version release) const { return release >= first && (!last || release <= last); }
  /// The shortest run that has both.
  Span joined(const Span& other) const {
    return {std::min(first, other.first), last && other.last ? std::max(last, other.last) : Version{}};
  }
};

struct Row {
  StringRef name;
  StringRef releases;
  StringRef version;
  StringRef cpus;

  Span span() const;
};

struct Table {
  StringRef name;
  StringRef text;

  /// The rows of a name, which is spelled without Mach-O's underscore. An empty `arch` takes those of every
  /// CPU.
  void forEachRow(StringRef symbol, StringRef arch, llvm::function_ref<void(const Row&)> visit) const;
  /// The rows of every name that starts so.
  void forEachRowFrom(StringRef prefix, llvm::function_ref<void(const Row&)> visit) const;
  bool has(StringRef symbol, StringRef arch = "") const { return spanOf(symbol, arch).has_value(); }
  /// That of a name's earliest row, among those that serve an ELF `version`.
  std::optional<Span> spanOf(StringRef symbol, StringRef arch = "", StringRef version = "") const;

  bool hasCpu(StringRef arch) const { return !has("@cpus") || has("@cpus", arch); }
  /// The releases that it knows. A row that starts past them says only that its name came later.
  Span covers(StringRef arch = "") const { return spanOf("@covers", arch).value_or(Span{}); }
  /// For a host, the releases that were looked at, oldest first.
  std::vector<Version> releases() const;
  /// Whether it lacks names that its library has had all along.
  bool isPartial() const { return has("@partial"); }
  /// Whether a name starts as several of its own do, `Py[A-Z]` or `napi_`, so that another release may have
  /// it.
  bool hasFamilyOf(StringRef symbol) const;
};

llvm::ArrayRef<Table> allTables();

/// `name` is one of the files in data/.
const Table& tableNamed(StringRef name);

}  // namespace linkproof
