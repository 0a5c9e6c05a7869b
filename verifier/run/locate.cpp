#include "run/locate.h"

#include "rules/phrases.h"
#include "settings/settings.h"

namespace linkproof {
namespace {

/// Where the user writes options.
class OptionPlace {
 public:
  OptionPlace(const Options& options, const Build* build) : options_(options), build_(build) {}

  /// A fix names an option as `with --option` or `with --option VALUE`.
  std::string respell(StringRef fix) const {
    constexpr StringRef kStart = "with --";
    std::string text;
    while (fix.contains(kStart)) {
      const auto [before, rest] = fix.split(kStart);
      const StringRef option =
          rest.take_while([](char letter) { return llvm::isLower(letter) || letter == '-'; });
      fix = rest.substr(option.size());
      if (!inTable("host provided library-path allow-undefined sysroot", option)) {
        text += cat(before, kStart, option);
        continue;
      }
      const bool hasValue = fix.starts_with(" ") && !inTable("or and", fix.substr(1).split(' ').first);
      const StringRef value = hasValue ? fix.substr(1, fix.find_first_of(" ,;", 1) - 1) : "";
      fix = fix.substr(hasValue ? value.size() + 1 : 0);
      text += cat(before, "with ", spell(option, value));
    }
    return cat(text, fix);
  }

  /// For each place that gives an option its value: its name there, and the two together.
  std::vector<std::pair<std::string, std::string>> originsOf(StringRef option) const {
    std::vector<std::pair<std::string, std::string>> origins;
    addOrigins(option,
               option == "arch"      ? options_.arches
               : option == "runs-on" ? options_.runsOn
                                     : Strings(options_.selfContained ? 1 : 0, "true"),
               origins);
    if (option == "runs-on" && !options_.minOs.empty()) addOrigins("min-os", {options_.minOs}, origins);
    if (!origins.empty() || build_ == nullptr || option == "self-contained") return origins;
    const bool isArch = option == "arch";
    const std::string variable = isArch ? "CMAKE_OSX_ARCHITECTURES" : "CMAKE_OSX_DEPLOYMENT_TARGET";
    const std::string value = isArch ? llvm::join(build_->asked.arches, ";") : build_->asked.minOs;
    if (value == "overwritten") return {{variable, variable}};
    if (value.empty()) return {{"the project's toolchain", "the project's toolchain"}};
    return {{variable, cat(variable, "=", value)}};
  }

 private:
  bool isInCMake() const { return !options_.settingsDirectory.empty(); }

  StringRef call() const {
    if (build_ != nullptr && build_->verifiesAll) return "LINKPROOF_OPTIONS";
    const bool isTest = build_ == nullptr || (!options_.quiet && !options_.isPartOfRun);
    return isTest ? "linkproof_add_test()" : "verify_arch_and_symbols()";
  }

  std::string spell(StringRef option, StringRef value) const {
    if (build_ == nullptr && !isInCMake() && !options_.settings)
      return cat("linkproof's option --", option, value.empty() ? "" : " ", value);
    if (build_ != nullptr && option == "sysroot") return "CMAKE_SYSROOT";
    if (build_ != nullptr) {
      const StringRef separator = value.empty() ? "" : build_->verifiesAll ? ";" : " ";
      return cat(keywordOf(option), separator, value, " in ", call(),
                 build_->verifiesAll ? " (a CMake list, for all targets)" : "");
    }
    const std::string key = cat(option, " = ", option == "sysroot" ? "" : "[", "\"",
                                value.empty() ? "..." : value, "\"", option == "sysroot" ? "" : "]");
    const Settings* settings = options_.settings.get();
    if (settings == nullptr) return cat(key, " in linkproof.toml");
    return cat(key, settings->table.empty() ? "" : " under [tool.linkproof]", " in ",
               fileName(settings->path));
  }

  void addOrigins(StringRef option, Strings values,
                  std::vector<std::pair<std::string, std::string>>& origins) const {
    for (const Setting& setting :
         options_.settings ? llvm::ArrayRef(options_.settings->options) : llvm::ArrayRef<Setting>()) {
      const auto isSet = [&](const std::string& value) { return llvm::is_contained(setting.values, value); };
      if (setting.key != option || llvm::none_of(values, isSet)) continue;
      llvm::erase_if(values, isSet);
      const std::string line = SourceLine{options_.settings->path, setting.line}.display();
      origins.emplace_back(cat(option, " (", line, ")"),
                           cat(option, " = ", llvm::join(setting.values, ", "), " at ", line));
    }
    if (values.empty()) return;
    const std::string value = option == "self-contained" ? "" : cat(" ", llvm::join(values, ","));
    if (!isInCMake() || (options_.isPartOfRun && options_.given.contains(option.str()))) {
      origins.emplace_back(cat("--", option), cat("--", option, value));
    } else if (option == "min-os") {
      origins.emplace_back("CMAKE_OSX_DEPLOYMENT_TARGET",
                           cat("CMAKE_OSX_DEPLOYMENT_TARGET=", values.front()));
    } else if (option == "arch" && build_ == nullptr) {
      origins.emplace_back("the CMake project", "the CMake project");
    } else {
      origins.emplace_back(keywordOf(option), cat(keywordOf(option), value, " in ", call()));
    }
  }

  const Options& options_;
  const Build* build_;
};

void nameSetting(const OptionPlace& place, Finding& finding) {
  const auto origins = place.originsOf(std::exchange(finding.setting, ""));
  if (origins.empty()) return;
  finding.details.push_back({"asked", cat("by ", llvm::join(llvm::make_second_range(origins), ", and by "))});
  if (const size_t at = finding.fix.find(kRaiseMinimum); at != std::string::npos)
    finding.fix.insert(at + kRaiseMinimum.size(),
                       cat(" in ", llvm::join(llvm::make_first_range(origins), " and ")));
}

}  // namespace

void locateFindings(const Options& options, const Build* build, Findings& findings) {
  const OptionPlace place(options, build);
  std::map<std::string, std::pair<const BuildTarget*, SourceLine>> ownerOfFile;
  for (Finding& finding : findings) {
    finding.fix = place.respell(finding.fix);
    if (!finding.setting.empty()) nameSetting(place, finding);
    if (build == nullptr) continue;
    finding.build = build;
    if (finding.definedAt) continue;
    const auto [entry, isNew] = ownerOfFile.try_emplace(cat(finding.target, "/", finding.diskPath));
    auto& [target, line] = entry->second;
    if (isNew) {
      target = finding.target.empty() ? build->ownerOf(finding.diskPath) : build->named(finding.target);
      if (target != nullptr && !target->directory.empty()) line = definitionOf(*target);
    }
    if (line.file.empty()) continue;
    finding.definedAt = line;
    if (llvm::none_of(finding.details, [](const Detail& detail) { return detail.label == "where"; }))
      finding.details.push_back({"where", cat(line.display(), " (", describe(*target), ")")});
  }
}

std::string keywordOf(StringRef option) {
  return option == "arch" ? "ARCHITECTURES" : llvm::join(llvm::split(option.upper(), '-'), "_");
}

}  // namespace linkproof
