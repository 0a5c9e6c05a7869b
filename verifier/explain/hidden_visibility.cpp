// The linker's symbol table still shows a definition that a library does not export.
#include "explain/causes.h"
#include "image/demangle.h"

namespace linkproof {
namespace {

Answer hiddenVisibility(const Question& question) {
  const Found hidden =
      question.evidence.exact(question.raw, Relation::Linked, [](const Definition& definition) {
        return definition.provider->image->isLoadable() && !definition.exported;
      });
  if (!hidden || hasInternalLinkage(question.raw)) return std::nullopt;
  const Provider& provider = *hidden->provider;
  const bool windows = question.format == Format::Pe;
  std::string fix = windows ? "declare it __declspec(dllexport) there"
                            : "declare it __attribute__((visibility(\"default\"))) there";
  std::string property =
      windows ? "WINDOWS_EXPORT_ALL_SYMBOLS ON" : "C_VISIBILITY_PRESET default CXX_VISIBILITY_PRESET default";
  if (provider.image->kind == ImageKind::Executable) {
    fix = "link that executable with -rdynamic";
    property = "ENABLE_EXPORTS ON";
  }
  if (provider.target != nullptr && provider.target->isCompiled()) {
    fix += cat(", or add set_target_properties(", provider.target->name, " PROPERTIES ", property, ")");
  }
  return Explanation{.reason = cat(provider.describe(), " defines it and does not export it"), .fix = fix};
}

}  // namespace

const Cause kHiddenVisibility = {
    .name = "hidden-visibility",
    .meaning = "A linked library defines the symbol and does not export it.",
    .example = "The library is built with `-fvisibility=hidden`, and a function lacks its export macro.",
    .fix = "Export the symbol.",
    .explain = hiddenVisibility};

}  // namespace linkproof
