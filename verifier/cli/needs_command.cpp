// `linkproof needs`: the oldest systems and hosts that load each file, and the symbols that set each minimum
// version.
#include "base/json.h"
#include "cli/commands.h"
#include "report/names.h"
#include "target/spec.h"
#include "verdict/requirements.h"

namespace linkproof {
namespace {

/// By file and slice.
using Needs = std::map<std::pair<std::string, StringRef>, std::vector<Requirement>>;

std::string releasesOf(const Requirement& need) {
  if (!need.release) return cat("a version of ", runtimeName(need.runtime), " that LinkProof does not know");
  const std::string release = describeRelease(need.runtime, need.release);
  if (need.after) return cat("something newer than ", release);
  if (need.last == need.release) return cat("exactly ", release);
  return cat(release, need.last ? cat(" to ", releaseNumber(need.runtime, need.last)) : " or later",
             need.orOlder ? " (older versions were not checked)" : "");
}

void writeNeed(const Requirement& need, bool verbose, llvm::raw_ostream& out) {
  const auto names = [&](const Strings& symbols) {
    return printable(verbose ? llvm::join(symbols, ", ") : shortened(abridged(symbols, 1)));
  };
  out << "  needs " << releasesOf(need)
      << (need.symbols.empty() ? "" : cat(", because it uses ", names(need.symbols))) << "\n";
  const Strings systems = need.after ? Strings() : systemsWith(need.runtime, need.release);
  if (!systems.empty()) out << "    available in " << llvm::join(systems, ", ") << " and later\n";
  std::map<Version, Strings> optional;
  for (const auto& [release, symbol] : need.optional) optional[release].push_back(symbol);
  for (const auto& [release, symbols] : optional) {
    out << "  can use " << names(symbols) << " on " << describeRelease(need.runtime, release)
        << " or later, but also loads without (weak import)\n";
  }
}

void writeNeedsAsText(const Needs& needs, bool verbose, llvm::raw_ostream& out) {
  for (const auto& [file, ofFile] : needs) {
    out << printable(file.first) << " (" << file.second << ")\n";
    for (const Requirement& need : ofFile) writeNeed(need, verbose, out);
    if (ofFile.empty()) out << "  needs no system library or host whose versions LinkProof knows\n";
  }
  if (needs.empty())
    out << "no program or shared library was found; static libraries and object files are never loaded\n";
}

llvm::json::Object needAsJson(const Requirement& need) {
  using llvm::json::Array;
  using llvm::json::Object;
  const auto number = [&](Version release) {
    return release ? llvm::json::Value(releaseNumber(need.runtime, release)) : nullptr;
  };
  Object object{{"name", runtimeName(need.runtime)},
                {"version", number(need.release)},
                {"symbols", Array(llvm::map_range(need.symbols, validUtf8))}};
  if (need.last) object["until"] = number(need.last);
  if (need.after) object["newer_than_tables"] = true;
  Array optional;
  for (const auto& [release, symbol] : need.optional)
    optional.push_back(Object{{"symbol", validUtf8(symbol)}, {"version", number(release)}});
  if (!optional.empty()) object["optional"] = std::move(optional);
  return object;
}

void writeNeedsAsJson(const Needs& needs, llvm::raw_ostream& out) {
  llvm::json::Array files;
  for (const auto& [file, ofFile] : needs) {
    llvm::json::Array list;
    for (const Requirement& need : ofFile) list.push_back(needAsJson(need));
    files.push_back(llvm::json::Object{
        {"file", validUtf8(file.first)}, {"arch", file.second}, {"needs", std::move(list)}});
  }
  llvm::json::OStream(out, 2).value(llvm::json::Object{{"schema", 1}, {"files", std::move(files)}});
  out << "\n";
}

}  // namespace

int runNeeds(Session& session) {
  const Options& options = session.options;
  if (options.format != "text" && options.format != "json")
    return complain(cat("--format: `linkproof needs` cannot write ", options.format, "; use text or json"));
  Progress progress;
  const bool allOpened = openAndLoad(session, progress);
  if (!allOpened && session.verdicts.empty()) return kBadInput;

  Needs needs;
  for (const Verdict& verdict : session.verdicts) {
    const auto add = [&](const LoadResult& process, const Node& node) {
      if (verdict.deployment.entryOf(node) == nullptr ||
          (!session.system.arches.empty() && !llvm::is_contained(session.system.arches, node.image->arch)))
        return;
      const auto [entry, isNew] =
          needs.try_emplace({verdict.deployment.placeOf(node).display(), node.image->arch});
      if (isNew) entry->second = requirementsOf(process, node);
    };
    // A file's own process tells most about its host.
    for (const LoadResult& process : verdict.processes) add(process, process.root());
    for (const auto& [process, node] : verdict.ownImages) add(*process, *node);
  }
  progress.stop();

  std::string text;
  llvm::raw_string_ostream out(text);
  options.format == "json" ? writeNeedsAsJson(needs, out) : writeNeedsAsText(needs, options.verbose, out);
  return deliver(text, options.output) != kPassed || !allOpened ? kBadInput : kPassed;
}

}  // namespace linkproof
