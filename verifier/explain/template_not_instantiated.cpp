// A template that is defined in a source file exists only for the arguments that are used there.
#include "explain/causes.h"
#include "target/system_libraries.h"

namespace linkproof {
namespace {

/// `ns::Box::get` for `ns::Box<int>::get<long>`.
std::string templateOf(const Name& name) {
  std::string text;
  for (const StringRef scope : name.scopes) text += cat(scope.split('<').first, "::");
  return cat(
      text, name.base.starts_with("operator") ? StringRef(name.base) : StringRef(name.base).split('<').first);
}

Answer templateNotInstantiated(const Question& question) {
  const Name& name = question.name();
  if (templateOf(name) == name.qualified() || isStandardCxx(name.raw)) return std::nullopt;
  const Found other = question.evidence.similar(name, templateOf, [](const Name&) { return true; });
  return Explanation{
      other ? foundIn(*other) : "",
      other ? "the template's definition is not visible where it is used, and it is instantiated only for "
              "other arguments"
            : "the template's definition is not visible where it is used, and nothing instantiates it",
      "move the template's definition into its header, or instantiate it explicitly for these arguments"};
}

}  // namespace

const Cause kTemplateNotInstantiated = {
    .name = "template-not-instantiated",
    .meaning =
        "A template is used where its definition cannot be seen, and nothing instantiates it for these "
        "arguments.",
    .example =
        "`parse<float>` is called, and the source file that defines `parse` instantiates only `parse<int>`.",
    .fix = "Move the definition into the header, or add an explicit instantiation.",
    .explain = templateNotInstantiated};

}  // namespace linkproof
