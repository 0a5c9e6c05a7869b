// What the text of one C, C++ or assembler file suggests, where no binary can tell. Nothing is preprocessed.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <atomic>

#include "base/memo.h"
#include "build/listfile.h"
#include "image/name.h"

namespace linkproof {

class SourceText {
 public:
  struct Directive {
    std::string text;  ///< "#ifdef _WIN32". That of an `#else` ends with the line that it belongs to
    SourceLine where;
  };

  enum class Linkage : uint8_t { External, Static, Inline };

  struct Definition {
    SourceLine where;
    Linkage linkage = Linkage::External;
    bool isFunction = false;
    bool hasValue = false;
    std::vector<Directive> conditions;  ///< those around it, innermost first, less an include guard
  };

  SourceText(std::string path, std::string text);

  /// Reads each file once.
  static const SourceText& of(const std::string& path);

  const std::string& path() const { return path_; }
  /// With blanks in place of its comments, strings and directives.
  StringRef code() const { return code_; }
  const std::vector<Directive>& directives() const { return directives_; }
  /// The file names in its `#include` lines.
  std::vector<std::pair<StringRef, SourceLine>> includes() const;

  /// The first statement outside any function or class that seems to define a name. An external one is
  /// preferred.
  std::optional<Definition> definitionOf(const Name& name) const;
  /// The first mention that may declare it, in a class or outside any block.
  std::optional<SourceLine> declarationOf(const Name& name) const;
  /// As in `namespace LIB_NAMESPACE {`, or `LIB_BEGIN_NAMESPACE`.
  bool hasMacroNamespace() const { return hasMacroNamespace_; }
  bool mentions(StringRef word) const { return !offsetsOf(word).empty(); }
  std::vector<size_t> offsetsOf(StringRef word) const;
  SourceLine lineAt(size_t offset) const;

 private:
  static constexpr size_t kNone = SIZE_MAX;

  /// From `offset` on, the code is under a directive, which is itself in another span.
  struct Span {
    size_t offset = 0;
    size_t directive = kNone;
    size_t outer = kNone;
  };

  void blankCommentsAndStrings();
  void readDirective(size_t offset, std::string text);
  void findBlocks();
  bool isInBlock(size_t offset) const;
  std::optional<Definition> definitionAt(size_t offset, size_t size, const Name& name) const;
  Definition placed(size_t offset, Definition definition) const;

  std::string path_;
  std::string code_;
  bool hasExternC_ = false;
  bool hasMacroNamespace_ = false;
  std::vector<size_t> lineStarts_ = {0};
  std::vector<size_t> blockEdges_;  ///< where each outermost body starts and ends
  std::vector<Directive> directives_;
  std::vector<Span> spans_ = {{}};
  mutable std::atomic<size_t> searches_ = 0;
  Lazy<llvm::StringMap<std::vector<size_t>>> words_;
};

/// The first run of letters, digits and underscores.
StringRef firstWordOf(StringRef text);

/// Empty for any other symbol.
StringRef objectiveCClassOf(const Name& name);

bool isCSource(StringRef path);
bool isSourceFile(StringRef path);

}  // namespace linkproof
