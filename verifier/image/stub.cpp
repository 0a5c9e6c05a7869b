// A .tbd file stands in for a system library in an Apple SDK. It gives one image for each target.
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>
#include <llvm/TextAPI/InterfaceFile.h>
#include <llvm/TextAPI/TextAPIReader.h>

#include "base/json.h"
#include "base/limits.h"
#include "image/readers.h"

namespace linkproof {
namespace {

namespace tapi = llvm::MachO;

struct ObjCPrefix {
  tapi::EncodeKind kind;
  StringRef prefix;
};

// A stub lists an Objective-C class once. The library exports it under these prefixes.
constexpr ObjCPrefix kSymbolPrefixes[] = {
    {tapi::EncodeKind::GlobalSymbol, ""},
    {tapi::EncodeKind::ObjectiveCClass, "_OBJC_CLASS_$_"},
    {tapi::EncodeKind::ObjectiveCClass, "_OBJC_METACLASS_$_"},
    {tapi::EncodeKind::ObjectiveCClassEHType, "_OBJC_EHTYPE_$_"},
    {tapi::EncodeKind::ObjectiveCInstanceVariable, "_OBJC_IVAR_$_"},
};

class StubSymbols final : public Symbols {
 public:
  StubSymbols(std::shared_ptr<const tapi::InterfaceFile> document, tapi::Architecture arch)
      : document_(std::move(document)), arch_(arch) {}

  std::optional<Export> find(const Import& import, Versioning /*versioning*/) const override {
    for (const auto& [kind, prefix] : kSymbolPrefixes) {
      if (!import.name.starts_with(prefix)) continue;
      const auto symbol = document_->getSymbol(kind, import.name.substr(prefix.size()));
      if (symbol && isExported(**symbol)) return Export{};
    }
    return std::nullopt;
  }

  void forEach(SymbolVisitor visit) const override {
    for (const tapi::Symbol* symbol : document_->symbols()) {
      for (const auto& [kind, prefix] : kSymbolPrefixes) {
        if (kind != symbol->getKind() || !isExported(*symbol)) continue;
        const std::string name = cat(prefix, symbol->getName());
        visit({.name = name, .weak = symbol->isWeakDefined()});
      }
    }
  }

 private:
  bool isExported(const tapi::Symbol& symbol) const {
    return !symbol.isUndefined() && symbol.hasArchitecture(arch_);
  }

  std::shared_ptr<const tapi::InterfaceFile> document_;
  tapi::Architecture arch_;
};

void addDocument(const std::shared_ptr<const tapi::InterfaceFile>& document, bool inlined, Binary& binary) {
  for (const tapi::Architecture arch : document->getArchitectures()) {
    Image image;
    image.format = Format::MachO;
    image.kind = ImageKind::Library;
    image.arch = canonicalArch(tapi::getArchitectureName(arch));
    image.id = document->getInstallName();
    image.macho.stub = true;
    image.macho.inlined = inlined;
    for (const tapi::Target& target : document->targets()) {
      if (target.Arch == arch) addOnce(image.platforms, applePlatform(target.Platform));
    }
    for (const tapi::InterfaceFileRef& library : document->reexportedLibraries()) {
      if (library.getArchitectures().has(arch)) {
        image.dependencies.push_back({.name = library.getInstallName(), .reexported = true});
      }
    }
    image.symbols = std::make_unique<StubSymbols>(document, arch);
    binary.images.push_back(std::move(image));
  }
}

// YAML also nests by indentation and by runs of "- ", which the limit on brackets does not see.
bool nestsByIndentation(StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [](StringRef line) {
    return line.take_while([](char letter) { return StringRef(" \t-?:").contains(letter); }).size() >
           4 * limits::kTextNesting;
  });
}

// TextAPI crashes on a syntax error, and on a document that is no mapping.
Error checkYaml(const std::string& text) {
  std::string problem;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& diagnostic, void* first) {
        std::string& kept = *static_cast<std::string*>(first);
        if (kept.empty()) kept = cat("line ", diagnostic.getLineNo(), ": ", diagnostic.getMessage());
      },
      &problem);
  llvm::yaml::Stream stream(text, sources);
  for (llvm::yaml::Document& document : stream) {
    if (!llvm::isa_and_nonnull<llvm::yaml::MappingNode>(document.getRoot()) && problem.empty())
      problem = "a document has no keys";
  }
  return problem.empty() ? Error::success() : failure("the .tbd stub is corrupt: ", problem);
}

}  // namespace

Expected<Binary> readStub(StringRef bytes) {
  bytes.consume_front("\xEF\xBB\xBF");
  if (Error error = checkParseLimits(bytes)) return error;
  if (nestsByIndentation(bytes)) return failure("nests past the limit of ", limits::kTextNesting, " levels");
  // LLVM's reader wants Unix line ends and a terminating NUL.
  std::string text = bytes.trim().str();
  std::erase(text, '\r');
  if (!text.starts_with("{") && !text.ends_with("..."))
    return failure("the .tbd stub is cut short: it does not end in ...");
  text += '\n';
  if (Error error = text.starts_with("{") ? Error::success() : checkYaml(text)) return error;
  auto file = tapi::TextAPIReader::get(llvm::MemoryBufferRef(text, "line"));
  if (!file) {
    const std::string cause = llvm::toString(file.takeError());
    const std::vector<StringRef> detail = lines(cause);
    return failure("the .tbd stub is corrupt: ",
                   detail.empty() ? "" : detail[std::min<size_t>(1, detail.size() - 1)]);
  }
  const std::shared_ptr<const tapi::InterfaceFile> top = std::move(*file);
  Binary binary;
  addDocument(top, false, binary);
  for (const auto& document : top->documents()) addDocument(document, true, binary);
  return binary;
}

}  // namespace linkproof
