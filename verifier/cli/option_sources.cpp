#include "cli/option_sources.h"

#include <variant>

#include "build/steps/checks.h"
#include "run/session.h"
#include "settings/settings.h"
#include "target/hosts.h"

namespace linkproof {
namespace {

struct Field {
  StringRef name;
  std::variant<Strings Options::*, std::string Options::*, bool Options::*, unsigned Options::*> member;
  bool isPath = false;
  bool isOfReport = false;  ///< only for `check` outside a build, whose steps report into its log
};

constexpr Field kFields[] = {
    {"arch", &Options::arches},
    {"runs-on", &Options::runsOn},
    {"min-os", &Options::minOs},
    {"sysroot", &Options::sysroot, true},
    {"library-path", &Options::libraryPath, true},
    {"host", &Options::hosts, true},
    {"allow-undefined", &Options::allowUndefined},
    {"provided", &Options::provided},
    {"self-contained", &Options::selfContained},
    {"destdir", &Options::destdir, true},
    {"without", &Options::without, true},
    {"exclude", &Options::exclude},
    {"ignore", &Options::ignore},
    {"strict", &Options::strict},
    {"warn-only", &Options::warnOnly},
    {"quiet", &Options::quiet},
    {"verbose", &Options::verbose, false, true},
    {"format", &Options::format, false, true},
    {"output", &Options::output, true, true},
    {"jobs", &Options::jobs},
};

Error assignSetting(const Strings& values, Strings& list) {
  list.insert(list.begin(), values.begin(), values.end());
  return Error::success();
}

Error assignSetting(const Strings& values, std::string& text) {
  if (values.size() != 1) return failure("takes one value, not a list");
  text = values.front();
  return Error::success();
}

Error assignSetting(const Strings& values, bool& on) {
  on = values == Strings{"true"};
  return on || values == Strings{"false"} ? Error::success() : failure("must be true or false");
}

Error assignSetting(const Strings& values, unsigned& count) {
  const bool isNumber =
      values.size() == 1 && !StringRef(values.front()).getAsInteger(10, count) && count <= 1024;
  return isNumber ? Error::success() : failure("must be a number from 0 to 1024");
}

Error applySetting(const Settings& settings, const Setting& setting, Options& options) {
  const Field& field = *llvm::find_if(kFields, [&](const Field& other) { return other.name == setting.key; });
  Strings values = setting.values;
  for (std::string& value : values) {
    if (field.name == "exclude") value = pathPattern(value);
    if (!field.isPath || (field.name == "host" && hostKindNamed(value) != nullptr)) continue;
    const std::string origin =
        cat(SourceLine{settings.path, setting.line}.display(), ": ", field.name, " ", value);
    value = fromWindowsPath(value);
    if (!isAbsolute(value)) value = joinPath(parentPath(settings.path), value);
    options.pathsInSettings.emplace(cat("--", field.name, " ", value, ":"), cat(origin, ":"));
  }
  const auto assignTo = [&](Options& into) {
    return std::visit([&](auto member) { return assignSetting(values, into.*member); }, field.member);
  };
  // It is tried alone first, so that a wrong value gets its line.
  Options alone;
  if (Error error = assignTo(alone))
    return settings.errorAt(setting.line, cat("'", field.name, "' ", llvm::toString(std::move(error))));
  if (Error error = Session(alone).open())
    return settings.errorAt(setting.line, StringRef(llvm::toString(std::move(error))).ltrim('-'));
  const bool overridden =
      options.given.contains(setting.key) && !std::holds_alternative<Strings Options::*>(field.member);
  const bool applies =
      !field.isOfReport || ((options.command == Command::Check || options.command == Command::Consumers) &&
                            options.settingsDirectory.empty());
  return applies && !overridden ? assignTo(options) : Error::success();
}

Expected<std::optional<Settings>> settingsFor(const Options& options) {
  const bool mayCreate = options.command == Command::Accept;
  if (!options.settingsPath.empty()) {
    if (mayCreate && onDisk(options.settingsPath).type() == EntryType::Absent)
      return parseSettings(absolutePath(options.settingsPath), "", settingNames());
    return readSettings(options.settingsPath, settingNames());
  }
  if (!options.settingsDirectory.empty())
    return findSettings(absolutePath(options.settingsDirectory), false, settingNames());

  // A build goes by the settings in its top source directory.
  const std::optional<std::string> source = sourceOfBuildAmong(options);
  Expected<std::optional<Settings>> found =
      source ? findSettings(*source, false, settingNames()) : std::optional<Settings>();
  if (found && !*found && !(source && mayCreate))
    found = findSettings(absolutePath("."), true, settingNames());
  if (!found || *found || !mayCreate) return found;
  return Settings{settingsPathsIn(source.value_or(absolutePath("."))).front()};
}

}  // namespace

const Strings& settingNames() {
  static const Strings names = [] {
    Strings all;
    for (const Field& field : kFields) all.push_back(field.name.str());
    return all;
  }();
  return names;
}

Error applySettings(Options& options) {
  if (options.command == Command::Explain) return Error::success();
  std::optional<Settings> settings;
  if (Error error = settingsFor(options).moveInto(settings)) return error;
  if (!settings) return Error::success();
  for (const Setting& setting : settings->options) {
    if (Error error = applySetting(*settings, setting, options)) return error;
  }
  options.settings = std::make_shared<const Settings>(std::move(*settings));
  return Error::success();
}

void addToStep(const Options& user, Options& step) {
  const Options defaults;
  for (const Field& field : kFields) {
    std::visit(
        [&]<class Value>(Value Options::* member) {
          if constexpr (std::is_same_v<Value, Strings>) {
            llvm::append_range(step.*member, user.*member);
          } else if (user.*member != defaults.*member || user.given.contains(field.name.str())) {
            step.*member = user.*member;
          }
        },
        field.member);
  }
  step.given.insert(user.given.begin(), user.given.end());
  step.settings = user.settings;
  step.pathsInSettings = user.pathsInSettings;
}

}  // namespace linkproof
