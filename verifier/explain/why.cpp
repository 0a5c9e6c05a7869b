#include "explain/why.h"

#include <llvm/ADT/DenseSet.h>

#include "explain/causes.h"
#include "image/demangle.h"

namespace linkproof {
namespace {

StringRef unquoted(StringRef text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    text = text.trim(" \t\r\n\"'`").rtrim(",;.:");
    for (const StringRef mark : {"\u2018", "\u2019", "\u201C", "\u201D", "\u00A0", "\uFEFF", "\u200B"}) {
      text.consume_front(mark);
      text.consume_back(mark);
    }
  }
  return text;
}

std::string withoutSpaces(StringRef text) {
  std::string plain = text.str();
  std::erase(plain, ' ');
  return plain;
}

std::string withoutTags(StringRef text) {
  return withoutSpaces(llvm::join(llvm::split(text, "[abi:cxx11]"), ""));
}

std::string fileAndSlice(const Provider& provider) {
  return cat(provider.describe(), " (", provider.image->arch, ")");
}

/// What the causes say of a near definition, were it the only one.
std::string relationTo(const Name& wanted, const Definition& definition, const Store& store) {
  const Image& image = *definition.provider->image;
  SymbolIndex index(image.format);
  index.want(wanted);
  Providers only(store, nullptr, image.format, image.arch);
  only.add(*definition.provider);
  const Evidence evidence(index, {}, {&only});
  const Answer answer =
      findCause({.raw = wanted.raw, .evidence = evidence, .format = image.format, .given = &wanted});
  if (!answer || !StringRef(answer->found).starts_with(definition.name->text)) return "";
  if (answer->cause != "gflags-mode-mismatch") return cat(answer->reason, " [", answer->cause, "]");
  return cat("defines the flag ", definition.name->flagType().empty() ? "without" : "with", " gflags [",
             answer->cause, "]");
}

std::vector<Provider> imagesOf(const Verdict& verdict) {
  std::vector<Provider> images;
  llvm::DenseSet<const Image*> seen;
  const auto add = [&](const Image& image, const Place& place) {
    if (image.symbols && seen.insert(&image).second)
      images.push_back({&image, Relation::Linked, place.display()});
  };
  for (const DeployedFile& entry : verdict.deployment.files) {
    for (const Image& image : entry.file->binary.images) add(image, entry.place);
  }
  for (const LoadResult& process : verdict.processes) {
    for (const Node& node : process.nodes) add(*node.image, node.place);
  }
  return images;
}

void findNeeds(const Query& query, const Provider& provider, const Store& store,
               std::vector<Sighting>& sightings) {
  const Image& image = *provider.image;
  Strings keys;
  for (const Name& spelling : query.spellings()) keys.push_back(spelling.key());
  const auto consider = [&](StringRef raw, StringRef version) {
    if (llvm::none_of(keys, [&](const std::string& key) { return raw.contains(key); })) return;
    const Name name = parseSymbol(image.format, raw);
    if (query.matches(name))
      sightings.push_back(
          {"needs", fileAndSlice(provider), cat(name.text, version.empty() ? "" : "@", version)});
  };
  for (const Import& import : store.imports(image).list) consider(import.name, import.version);
  if (image.kind != ImageKind::Object) return;
  image.symbols->forEach([&](const Symbol& symbol) {
    if (!symbol.defined) consider(symbol.name, "");
  });
}

}  // namespace

Query::Query(StringRef pasted) {
  StringRef text = unquoted(pasted);
  if (!text.starts_with("?")) text = unquoted(text.split('@').first);
  text.consume_front("--");
  name_ = isMangled(text) ? parseSymbol(Format::Elf, text) : parseDeclaration(text);
}

std::vector<Name> Query::spellings() const {
  std::vector<Name> names = {name_};
  if (name_.mangled) return names;
  names.push_back(parseDeclaration(cat("FLAGS_", name_.text)));
  if (name_.text.starts_with("_")) names.push_back(parseDeclaration(name_.text.substr(1)));
  return names;
}

bool Query::matches(const Name& symbol) const {
  if (!name_.mangled) {
    return llvm::any_of(spellings(), [&](const Name& word) {
      return symbol.special.empty() && word.text == withoutTags(symbol.base);
    });
  }
  if (withoutSpaces(symbol.text) == withoutSpaces(name_.text)) return true;
  const bool sameName =
      symbol.special == name_.special && withoutTags(symbol.qualified()) == withoutTags(name_.qualified());
  return name_.raw.empty() && sameName &&
         (!name_.parameters ||
          withoutSpaces(*name_.parameters) == withoutSpaces(symbol.parameters.value_or("")));
}

std::vector<Sighting> findSightings(const Query& query, const Verdict& verdict) {
  std::vector<Sighting> sightings;
  const std::vector<Provider> images = imagesOf(verdict);
  for (const Provider& provider : images) findNeeds(query, provider, verdict.store(), sightings);

  const std::vector<Name> spellings = query.spellings();
  SymbolIndex index(Format::Elf);
  for (const Name& spelling : spellings) index.want(spelling);
  Providers all(verdict.store(), nullptr, Format::Elf, "");
  for (const Provider& provider : images) all.add(provider);
  const Evidence evidence(index, {}, {&all});
  const Form inOrderOfFiles = [](const Name&) { return std::string(); };
  constexpr size_t kMostNear = 40;
  size_t nearCount = 0;
  for (const Name& spelling : spellings) {
    for (const Definition& definition : evidence.neighbours(spelling, inOrderOfFiles, SIZE_MAX)) {
      const Name& name = *definition.name;
      const std::string file = fileAndSlice(*definition.provider);
      if (query.matches(name)) {
        sightings.push_back({definition.isReachable() ? "has" : "hides", file, name.text});
      } else if (definition.isReachable() && nearCount++ < kMostNear) {
        std::string note = relationTo(spelling, definition, verdict.store());
        if (!note.empty() || name.qualified() == spelling.qualified())
          sightings.push_back({"near", file, name.text, std::move(note)});
      }
    }
  }
  llvm::sort(sightings);
  sightings.erase(llvm::unique(sightings), sightings.end());
  return sightings;
}

}  // namespace linkproof
