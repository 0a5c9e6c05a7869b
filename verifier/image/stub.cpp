// A .tbd file stands in for a system library in an Apple SDK. It gives one image for each target.
// Versions 1 to 4 are YAML and version 5 is JSON, with the same lists under other keys. LLVM's own
// stub reader crashes on many malformed files, so only its YAML and JSON parsers are used.
#include <llvm/ADT/StringSet.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/memo.h"
#include "image/readers.h"

namespace linkproof {
namespace {

using JsonObject = llvm::json::Object;
using Documents = std::shared_ptr<const llvm::json::Array>;

struct SymbolList {
  StringRef keys;
  StringRef prefix;
};

// A stub lists an Objective-C class once. The library exports it under these prefixes.
constexpr SymbolList kSymbolLists[] = {
    {"symbols weak-symbols weak-def-symbols thread-local-symbols global weak thread_local", ""},
    {"objc-classes objc_class", "_OBJC_CLASS_$_"},
    {"objc-classes objc_class", "_OBJC_METACLASS_$_"},
    {"objc-eh-types objc_eh_type", "_OBJC_EHTYPE_$_"},
    {"objc-ivars objc_ivar", "_OBJC_IVAR_$_"},
};

constexpr std::pair<StringRef, Platform> kStubPlatforms[] = {
    {"macos macosx zippered", Platform::MacOs},
    {"maccatalyst iosmac zippered", Platform::MacCatalyst},
    {"ios", Platform::Ios},
    {"ios-simulator", Platform::IosSimulator},
    {"tvos", Platform::TvOs},
    {"tvos-simulator", Platform::TvOsSimulator},
    {"watchos", Platform::WatchOs},
    {"watchos-simulator", Platform::WatchOsSimulator},
    {"xros", Platform::VisionOs},
    {"xros-simulator", Platform::VisionOsSimulator},
};

/// The values under any of the space-separated keys, each of which holds one value or a list.
std::vector<const llvm::json::Value*> valuesAt(const JsonObject& object, StringRef keys) {
  std::vector<const llvm::json::Value*> values;
  for (const StringRef key : llvm::split(keys, ' ')) {
    if (const llvm::json::Array* list = object.getArray(key)) {
      for (const llvm::json::Value& value : *list) values.push_back(&value);
    } else if (const llvm::json::Value* value = object.get(key)) {
      values.push_back(value);
    }
  }
  return values;
}

/// Version 5 wraps some names in an object of their own.
std::vector<StringRef> namesAt(const JsonObject& object, StringRef keys, StringRef wrapperKey = "") {
  std::vector<StringRef> names;
  for (const llvm::json::Value* value : valuesAt(object, keys)) {
    const JsonObject* wrapper = value->getAsObject();
    if (const auto name = wrapper != nullptr ? wrapper->getString(wrapperKey) : value->getAsString())
      names.push_back(*name);
  }
  return names;
}

/// The sections that apply to an architecture. One that names no target applies to all.
std::vector<const JsonObject*> sectionsFor(const JsonObject& document, StringRef keys, StringRef arch) {
  std::vector<const JsonObject*> sections;
  for (const llvm::json::Value* value : valuesAt(document, keys)) {
    const JsonObject* section = value->getAsObject();
    if (section == nullptr) continue;
    const std::vector<StringRef> targets = namesAt(*section, "targets archs");
    const auto isOurs = [&](StringRef target) { return canonicalArch(target.split('-').first) == arch; };
    if (targets.empty() || llvm::any_of(targets, isOurs)) sections.push_back(section);
  }
  return sections;
}

class StubSymbols final : public Symbols {
 public:
  StubSymbols(Documents owner, const JsonObject& document, StringRef arch)
      : owner_(std::move(owner)), document_(document), arch_(arch) {}

  std::optional<Export> find(const Import& import, Versioning /*versioning*/) const override {
    return names().contains(import.name) ? std::optional(Export{}) : std::nullopt;
  }

  void forEach(SymbolVisitor visit) const override {
    for (const auto& name : names()) visit({.name = name.first()});
  }

 private:
  static void addNames(const JsonObject& lists, llvm::StringSet<>& names) {
    for (const auto& [keys, prefix] : kSymbolLists) {
      for (const StringRef name : namesAt(lists, keys)) {
        names.insert(cat(prefix, name));
        // Before version 3 a class was listed with an underscore in front.
        if (!prefix.empty() && name.starts_with("_")) names.insert(cat(prefix, name.substr(1)));
      }
    }
  }

  const llvm::StringSet<>& names() const {
    return names_.get([&] {
      llvm::StringSet<> names;
      for (const JsonObject* section : sectionsFor(
               document_, "exports reexports re-exports exported_symbols reexported_symbols", arch_)) {
        for (const JsonObject* lists : {section, section->getObject("text"), section->getObject("data")}) {
          if (lists != nullptr) addNames(*lists, names);
        }
      }
      return names;
    });
  }

  Documents owner_;
  const JsonObject& document_;
  StringRef arch_;
  Lazy<llvm::StringSet<>> names_;
};

Image stubImage(const Documents& owner, const JsonObject& document, StringRef arch) {
  Image image{.format = Format::MachO, .kind = ImageKind::Library, .arch = arch};
  image.macho.stub = true;
  for (const JsonObject* section :
       sectionsFor(document, "reexported-libraries reexported_libraries exports", arch)) {
    for (const StringRef library : namesAt(*section, "libraries names re-exports")) {
      image.dependencies.push_back({.name = library, .reexported = true});
    }
  }
  image.symbols = std::make_unique<StubSymbols>(owner, document, arch);
  return image;
}

Error addDocument(const Documents& owner, const JsonObject* document, Binary& binary) {
  const std::vector<StringRef> ids = document != nullptr
                                         ? namesAt(*document, "install-name install_names", "name")
                                         : std::vector<StringRef>();
  if (ids.empty()) return failure("a library has no install name");
  const std::vector<StringRef> targets = namesAt(*document, "targets archs target_info", "target");
  if (targets.empty() || targets.size() > 4 * limits::kSlices)
    return failure("a library lists no architecture, or too many");
  const size_t first = binary.images.size();
  for (const StringRef target : targets) {
    const StringRef arch = canonicalArch(target.split('-').first);
    auto image = llvm::find_if(llvm::drop_begin(binary.images, first),
                               [&](const Image& other) { return other.arch == arch; });
    if (image == binary.images.end()) image = binary.images.insert(image, stubImage(owner, *document, arch));
    if (image->dependencies.size() > limits::kDependencies)
      return failure("a library re-exports too many others");
    image->id = ids.front();
    image->macho.inlined = first != 0;
    // Before version 4 one platform stood for a device and its simulator, so only macOS can be told.
    const StringRef shared = document->getString("platform").value_or("");
    const StringRef platform = inTable("macosx zippered", shared) ? shared : target.split('-').second;
    for (const auto& [names, value] : kStubPlatforms) {
      if (inTable(names, platform)) addOnce(image->platforms, value);
    }
  }
  return Error::success();
}

Expected<llvm::json::Array> readDocuments(StringRef text) {
  if (!text.starts_with("{")) {
    if (!text.ends_with("...")) return failure("its last line is not '...'");
    return parseYamlDocuments(text);
  }
  Expected<JsonObject> top = parseJsonObject(text);
  if (!top) return top.takeError();
  llvm::json::Array documents;
  for (const llvm::json::Value* library : valuesAt(*top, "main_library libraries"))
    documents.push_back(*library);
  return documents;
}

Error addDocuments(StringRef text, Binary& binary) {
  Expected<llvm::json::Array> parsed = readDocuments(text);
  if (!parsed) return parsed.takeError();
  const Documents documents = std::make_shared<const llvm::json::Array>(std::move(*parsed));
  for (const llvm::json::Value& document : *documents) {
    if (Error error = addDocument(documents, document.getAsObject(), binary)) return error;
  }
  return binary.images.empty() ? failure("it describes no library") : Error::success();
}

}  // namespace

Expected<Binary> readStub(StringRef bytes) {
  Binary binary;
  if (Error error = addDocuments(StringRef(decodeText(bytes)).trim(), binary))
    return inFile("the .tbd stub is truncated or corrupt", std::move(error));
  return binary;
}

}  // namespace linkproof
