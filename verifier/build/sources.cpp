#include "build/sources.h"

#include <numeric>

#include "tree/tree.h"

namespace linkproof {

void Sources::add(const std::string& path, std::string text) {
  files_.push_back(given_.emplace_back(std::make_unique<SourceText>(path, std::move(text))).get());
}

std::vector<size_t> Sources::candidatesFor(const Name& name) const {
  constexpr size_t kWorthAnIndex = 8;
  constexpr StringRef kAnyNamespace = "::";
  std::vector<size_t> files;
  if (++index_->searches <= kWorthAnIndex) {
    files.resize(files_.size());
    std::iota(files.begin(), files.end(), 0);
    return files;
  }
  const auto& filesOfWord = index_->filesOfWord.get([&] {
    llvm::StringMap<std::vector<size_t>> words;
    for (const auto& [index, file] : llvm::enumerate(files_)) {
      const StringRef code = file->code();
      if (file->hasMacroNamespace()) words[kAnyNamespace].push_back(index);
      for (StringRef word = firstWordOf(code); !word.empty();
           word = firstWordOf(code.substr(static_cast<size_t>(word.end() - code.begin())))) {
        if (std::vector<size_t>& list = words[word]; list.empty() || list.back() != index)
          list.push_back(index);
      }
    }
    return words;
  });
  const auto with = [&](StringRef word) {
    const auto found = filesOfWord.find(word);
    return found == filesOfWord.end() ? llvm::ArrayRef<size_t>() : llvm::ArrayRef(found->second);
  };
  llvm::ArrayRef<size_t> rarest = with(firstWordOf(name.base));
  for (const std::string& scope : name.scopes) {
    if (with(firstWordOf(scope)).size() < rarest.size()) rarest = with(firstWordOf(scope));
  }
  for (const auto list :
       {rarest, with(cat("_", name.base)), with(name.flag().value_or("")), with(objectiveCClassOf(name))})
    llvm::append_range(files, list);
  if (!name.scopes.empty()) {
    const llvm::ArrayRef<size_t> named = with(firstWordOf(name.base));
    const llvm::ArrayRef<size_t> open = with(kAnyNamespace);
    if (!open.empty())
      std::set_intersection(named.begin(), named.end(), open.begin(), open.end(), std::back_inserter(files));
  }
  llvm::sort(files);
  return files;
}

std::optional<std::pair<size_t, SourceText::Definition>> Sources::find(const Name& name,
                                                                       Accepts accepts) const {
  for (const size_t file : candidatesFor(name)) {
    std::optional<SourceText::Definition> definition = files_[file]->definitionOf(name);
    if (definition && accepts(file, *definition)) return std::pair(file, std::move(*definition));
  }
  return std::nullopt;
}

std::optional<size_t> Sources::firstDefining(const Name& name,
                                             llvm::function_ref<bool(size_t)> accepts) const {
  const auto found = find(name, [&](size_t file, const SourceText::Definition& definition) {
    return definition.linkage == SourceText::Linkage::External && accepts(file);
  });
  return found ? std::optional(found->first) : std::nullopt;
}

std::optional<SourceLine> Sources::firstDeclaring(const Name& name) const {
  for (const size_t file : candidatesFor(name)) {
    if (std::optional<SourceLine> line = files_[file]->declarationOf(name)) return line;
  }
  return std::nullopt;
}

Strings sourcesOf(const BuildTarget& target) {
  Strings paths;
  for (const std::string& source : target.sources) {
    if (source.find('>') == std::string::npos)
      paths.push_back(foldedPath(isAbsolute(source) ? source : joinPath(target.directory, source)));
  }
  return paths;
}

}  // namespace linkproof
