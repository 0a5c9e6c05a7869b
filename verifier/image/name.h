// A symbol by its demangled structure. Causes compare these, never mangled text.
#pragma once

#include <optional>

#include "image/image.h"

namespace linkproof {

struct Name {
  std::string raw;
  std::string text;     ///< demangled; a C name has no leading underscore of Mach-O's
  std::string special;  ///< "vtable" or "typeinfo"; the scopes and base then name the class
  Strings scopes;
  std::string base;
  std::optional<std::string> parameters;  ///< "(int) const"; nothing for data and for a C name
  bool mangled = false;

  std::string qualified() const;
  /// The identifier that every near miss shares: the base name, or the class of an operator.
  std::string key() const;
  /// The flag's name, if this is a `FLAGS_x`.
  std::optional<StringRef> flag() const;
  /// "bool" for `fLB::FLAGS_x`; empty without gflags' namespace.
  StringRef flagType() const;
};

Name parseSymbol(Format format, StringRef raw);

/// A name as people write it: `ns::f(int)`, `vtable for ns::C`.
Name parseDeclaration(StringRef text);

/// `Map` for `Map<int>`, `~Map` and `Map[abi:cxx11]`; `icu` for `icu_72`.
StringRef keyOf(StringRef component);

/// Calls `visit` with the key of each identifier in a raw symbol, without demangling it.
void forEachKey(Format format, StringRef raw, llvm::function_ref<void(StringRef)> visit);

/// The key of the last identifier before any template arguments or parameters, and of the one before it.
/// Every near miss has the same head. It is empty for Microsoft's names.
std::pair<StringRef, StringRef> headOf(Format format, StringRef raw);

/// The text with no spaces, ABI tags or inline namespaces of the standard library.
std::string withoutStandardAbi(StringRef text);

}  // namespace linkproof
