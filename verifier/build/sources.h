// Which of many source files seems to define a name.
#pragma once

#include "build/facts.h"
#include "build/source_text.h"

namespace linkproof {

class Sources {
 public:
  void add(const std::string& path) { files_.push_back(&SourceText::of(path)); }
  void add(const std::string& path, std::string text);
  const std::string& path(size_t index) const { return files_[index]->path(); }
  size_t size() const { return files_.size(); }

  /// The first file with a definition for which `accepts` holds.
  using Accepts = llvm::function_ref<bool(size_t, const SourceText::Definition&)>;
  std::optional<std::pair<size_t, SourceText::Definition>> find(const Name& name, Accepts accepts) const;

  /// The first file whose definition other files could use, of those for which `accepts` holds.
  std::optional<size_t> firstDefining(const Name& name, llvm::function_ref<bool(size_t)> accepts) const;

  std::optional<SourceLine> firstDeclaring(const Name& name) const;

 private:
  struct Index {
    std::atomic<size_t> searches = 0;
    Lazy<llvm::StringMap<std::vector<size_t>>> filesOfWord;
  };

  std::vector<size_t> candidatesFor(const Name& name) const;

  std::vector<const SourceText*> files_;
  std::vector<std::unique_ptr<SourceText>> given_;
  std::unique_ptr<Index> index_ = std::make_unique<Index>();
};

/// The absolute paths of a target's sources, less those that a generator expression hides.
Strings sourcesOf(const BuildTarget& target);

}  // namespace linkproof
