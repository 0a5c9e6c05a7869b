// The explanation of a failure: of a link of one binary, or of symbols and sources that the input lists.
#include "build/sources.h"
#include "explain/causes.h"
#include "explain/explain.h"
#include "fuzz.h"

namespace linkproof {
namespace {

struct ListedSymbols final : Symbols {
  std::optional<Export> find(const Import& import, Versioning /*versioning*/) const override {
    const auto isIt = [&](const Symbol& symbol) { return symbol.exported && symbol.name == import.name; };
    return llvm::any_of(list, isIt) ? std::optional(Export{}) : std::nullopt;
  }
  void forEach(SymbolVisitor visit) const override { llvm::for_each(list, visit); }

  std::vector<Symbol> list;
};

void explainLinkOf(StringRef bytes) {
  const Store store;
  LinkLine line;
  line.items = {{LinkItem::Kind::File, inputFile(bytes, "input.a"), bytes.size() % 2 == 0}};
  Link link = findInputs(std::move(line), {.arches = {"x86_64"}}, store);
  explainLinkFailure(link, "output", nullptr, store);
}

/// Each line is a digit and a symbol. The digit is a relation, or else says that the symbol is missing.
void explainListed(StringRef bytes) {
  constexpr size_t kRelations = static_cast<size_t>(Relation::Unlinked) + 1;
  const Format format = bytes.size() % 2 == 0 ? Format::Elf : Format::MachO;
  const Store store;
  SymbolIndex index(format);
  Providers providers(store, nullptr, format, "x86_64");
  std::vector<Image> images(kRelations);
  std::vector<StringRef> missing;
  for (const auto& [relation, image] : llvm::enumerate(images)) {
    auto symbols = std::make_unique<ListedSymbols>();
    for (const StringRef line : lines(bytes)) {
      const size_t digit = line.bytes_begin()[0] % 8U;
      if (digit == relation)
        symbols->list.push_back({.name = line.substr(1), .exported = line.front() < 'A'});
      if (digit == kRelations && relation == 0) index.want(missing.emplace_back(line.substr(1)));
    }
    image = {.format = format, .kind = relation % 2 == 0 ? ImageKind::Object : ImageKind::Library};
    image.symbols = std::move(symbols);
    providers.add({&image, static_cast<Relation>(relation), "file"});
  }
  const Evidence evidence(index, missing, {&providers}, [] { return Evidence::Groups(); });
  Sources sources;
  for (const char* name : {"a.c", "a.cpp", "a.s"}) sources.add(name, bytes.str());
  for (const StringRef raw : missing) {
    findCause({raw, evidence, format});
    sources.firstDefining(evidence.nameOf(raw), [](size_t) { return false; });
  }
}

}  // namespace

void fuzzOne(StringRef bytes) {
  looksLikeBinary(bytes.take_front(kHeadBytes)) ? explainLinkOf(bytes) : explainListed(bytes);
}

}  // namespace linkproof
