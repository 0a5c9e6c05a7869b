// Apple's linker and those for ELF each refuse the other's options.
#include "explain/causes.h"

namespace linkproof {
namespace {

struct ForeignOption {
  Format refusedBy;
  StringRef patterns;
  StringRef counterpart;  ///< if there is one that takes no value
};

constexpr ForeignOption kForeignOptions[] = {
    {Format::MachO, "--gc-sections", "-dead_strip"},
    {Format::MachO, "--as-needed", "-dead_strip_dylibs"},
    {Format::MachO, "--export-dynamic", "-export_dynamic"},
    {Format::MachO,
     "--no-* --start-group --end-group --whole-archive --version-script* --exclude-libs* --build-id* "
     "--hash-style* --allow-* "
     "--*-new-dtags --wrap* -soname* --soname* -z -Bstatic -Bdynamic -Bsymbolic* -rpath-link* -rpath=*",
     ""},
    {Format::Elf, "-dead_strip", "--gc-sections"},
    {Format::Elf,
     "-all_load -force_load -install_name -headerpad_max_install_names -search_paths_first "
     "-dead_strip_dylibs",
     ""},
    {Format::Pe, "-z", ""}};

std::vector<InputFault> optionOfOtherLinker(const FailedLink& failed) {
  std::vector<InputFault> faults;
  for (const StringRef word : failed.link.driverCommand) {
    if (!word.starts_with("-Wl,")) continue;
    for (const StringRef option : piecesOf(word.substr(4), ',')) {
      const ForeignOption* foreign = llvm::find_if(kForeignOptions, [&](const ForeignOption& each) {
        return each.refusedBy == failed.link.format && inTable(each.patterns, option);
      });
      if (foreign == std::end(kForeignOptions)) continue;
      const std::string change = foreign->counterpart.empty()
                                     ? cat("remove ", word)
                                     : cat("replace ", option, " with ", foreign->counterpart);
      faults.push_back(
          {option.str(),
           {.reason = cat("that is an option of ",
                          foreign->refusedBy == Format::Elf ? "Apple's linker"
                                                            : "the linkers for Linux and other ELF systems",
                          ", but this link makes a file in the format ", formatName(failed.link.format)),
            .fix = failed.fixAtWord(cat(change, ", when you build for this platform"),
                                    {word.str(), cat("LINKER:", word.substr(4))})},
           InputFault::Effect::MayFail});
      break;
    }
  }
  return faults;
}

}  // namespace

const InputCause kOptionOfOtherLinker = {
    .name = "option-of-other-linker",
    .meaning = "The link has an option that belongs to another platform's linker.",
    .example = "`ld: unknown option: --gc-sections` on macOS.",
    .fix = "Give it only on the platforms that have it, under `if(APPLE)` or `if(NOT APPLE)`.",
    .explain = optionOfOtherLinker};

}  // namespace linkproof
