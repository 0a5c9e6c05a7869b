#include "target/stand_in.h"

#include "base/memo.h"

namespace linkproof {
namespace {

class TableSymbols final : public Symbols {
 public:
  TableSymbols(Format format, StringRef arch, StringRef names) : format_(format), arch_(tableArch(arch)) {
    for (const StringRef name : piecesOf(names, ' '))
      tables_.emplace_back(&tableNamed(name), tableNamed(name).covers(arch_).last);
  }

  std::optional<Export> find(const Import& import, Versioning versioning) const override {
    const StringRef version = versioning == Versioning::Glibc ? import.version : "";
    for (const auto& [table, last] : tables_) {
      const std::optional<Span> span = table->spanOf(undecorated(format_, import.name), arch_, version);
      if (!span || span->first > last || import.name.starts_with("@")) continue;
      // A name that is kept only for old binaries answers only to its version.
      if (!import.version.empty() || format_ != Format::Elf ||
          !table->has(cat("@hidden:", import.name), arch_))
        return Export{};
    }
    return std::nullopt;
  }

  void forEach(SymbolVisitor visit) const override {
    for (const auto& [table, last] : tables_) {
      table->forEachRowFrom("", [&](const Row& row) {
        if (!inTable("#* @*", row.name))
          visit({.name = decorated(format_, row.name), .version = row.version});
      });
    }
  }

 private:
  Format format_;
  StringRef arch_;
  std::vector<std::pair<const Table*, Version>> tables_;  ///< each with its last release
};

}  // namespace

StringRef tableArch(StringRef arch) {
  return arch == "arm64e" ? "arm64" : arch == "x86_64h" ? "x86_64" : arch;
}

const Image& standIn(const Target& target, StringRef tables, StringRef libraries) {
  static const Memo<std::tuple<Format, StringRef, StringRef, StringRef>, Image> images;
  const Format format = target.format.value_or(Format::Elf);
  return images.get({format, target.arch, tables, libraries}, [&] {
    Image image{.format = format, .kind = ImageKind::Library, .arch = target.arch};
    image.symbols = std::make_unique<TableSymbols>(format, target.arch, tables);
    for (const StringRef name : piecesOf(libraries, ' '))
      image.dependencies.push_back({.name = name, .optional = true});
    return image;
  });
}

}  // namespace linkproof
