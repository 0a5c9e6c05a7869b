#include "build/directory_code.h"
#include "explain/causes.h"

namespace linkproof {

std::optional<SourceText::Definition> Clash::definitionIn(const LinkedImage& object) const {
  const std::string& source = failed.originOf(object).source;
  return source.empty() ? std::nullopt : SourceText::of(source).definitionOf(name);
}

std::string Clash::placeIn(const LinkedImage& object) const {
  const std::optional<SourceText::Definition> definition = definitionIn(object);
  return definition ? definition->where.display() : sourceOf(object);
}

std::string Clash::sourceOf(const LinkedImage& object) const {
  const std::string& source = failed.originOf(object).source;
  return source.empty() ? object.name() : onDisk(source).display();
}

Fix Clash::removeSource(const LinkedImage& object, StringRef otherwise) const {
  const BuildTarget* owner = failed.compilerOf(object);
  const std::string& source = failed.originOf(object).source;
  if (owner == nullptr || source.empty()) return cat("remove ", object.name(), " from the link", otherwise);
  static const Memo<std::pair<const BuildTarget*, std::string>, std::optional<SourceLine>> known;
  return {cat("remove ", fileName(source), " from the sources of target ", owner->name, otherwise), owner,
          known.get({owner, source}, [&] {
            for (const Call& call : callsOfDirectory(owner->directory)) {
              const auto names = [&](StringRef argument) { return fileName(argument) == fileName(source); };
              if (llvm::any_of(call.arguments, names) &&
                  (call.arguments.front() == owner->name || inTable("set list", call.command)))
                return std::optional(call.where);
            }
            return std::optional<SourceLine>();
          })};
}

}  // namespace linkproof
