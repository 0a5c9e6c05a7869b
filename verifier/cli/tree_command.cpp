// `linkproof tree`: the loader's record, as it is.
#include <llvm/ADT/StringSwitch.h>

#include "base/json.h"
#include "cli/commands.h"
#include "report/names.h"

namespace linkproof {
namespace {

StringRef stateName(const Policy& policy, const LoadResult& process, const Edge& edge) {
  const LibraryStatus status = process.statusOf(edge);
  if (status == LibraryStatus::Found) return "found";
  if (status == LibraryStatus::InHost) return "not needed";
  if (policy.provides(edge.name)) return "provided";
  return status == LibraryStatus::Missing    ? "not found"
         : status == LibraryStatus::Optional ? "not needed"
                                             : "unverified";
}

StringRef outcomeName(Attempt::Outcome outcome) {
  constexpr StringRef kNames[] = {
      "absent", "wrong architecture", "wrong platform", "not a shared library", "unreadable", "outside"};
  return kNames[static_cast<size_t>(outcome)];
}

/// The text explains the words that JSON has for states and outcomes.
StringRef inPlainWords(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("not needed", "not needed: it is optional, or the host has already loaded it")
      .Case("provided", "provided: your options say that the target system has it")
      .Case("unverified", "unverified: the target system may have it, but it was not found here")
      .Case("absent", "no such file")
      .Case("outside", "the target system will not have this file")
      .Default(name);
}

/// A library's own dependencies are shown once, under its first mention.
void writeGraph(const Policy& policy, const Verdict& verdict, const LoadResult& process,
                llvm::raw_ostream& out) {
  constexpr size_t kDeepestIndent = 40;
  const Node& root = process.root();
  out << printable(verdict.deployment.placeOf(root).display()) << " (" << root.image->arch << ")\n";
  std::vector<bool> shown(process.nodes.size());
  shown[process.rootIndex()] = true;
  std::vector<llvm::ArrayRef<Edge>> pending = {root.edges};
  while (!pending.empty()) {
    if (pending.back().empty()) {
      pending.pop_back();
      continue;
    }
    const Edge& edge = pending.back().front();
    pending.back() = pending.back().drop_front();
    const auto indent = static_cast<unsigned>(2 * std::min(pending.size(), kDeepestIndent));
    out.indent(indent) << printable(edge.name) << " => ";
    if (edge.node) {
      const Node& node = process.nodes[*edge.node];
      out << printable(node.place.display()) << " [" << (node.how.empty() ? "already loaded" : node.how)
          << "]\n";
      if (!shown[*edge.node]) pending.emplace_back(node.edges);
      shown[*edge.node] = true;
    } else {
      out << inPlainWords(stateName(policy, process, edge))
          << (process.statusOf(edge) == LibraryStatus::InSystem ? " (a system library)" : "") << "\n";
    }
    std::set<std::string> tried;
    for (const auto& [candidate, outcome, file] : edge.attempts) {
      if (process.statusOf(edge) != LibraryStatus::Missing && outcome == Attempt::Outcome::Absent) continue;
      if (!tried.insert(candidate.place.display()).second) continue;
      out.indent(indent + 4) << "tried " << printable(candidate.place.display()) << " [" << candidate.how
                             << "]: " << inPlainWords(outcomeName(outcome)) << "\n";
    }
  }
}

llvm::json::Object graphAsJson(const Policy& policy, const Verdict& verdict, const LoadResult& process) {
  using llvm::json::Array;
  using llvm::json::Object;
  Array images;
  for (const Node& node : process.nodes) {
    if (node.file == nullptr) continue;
    Array needs;
    for (const Edge& edge : node.edges) {
      Array tried;
      for (const Attempt& attempt : edge.attempts) {
        tried.push_back(Object{{"path", validUtf8(attempt.candidate.place.display())},
                               {"outcome", outcomeName(attempt.outcome)}});
      }
      Object need{{"name", validUtf8(edge.name)},
                  {"state", stateName(policy, process, edge)},
                  {"file", nullptr},
                  {"how", nullptr},
                  {"tried", std::move(tried)}};
      if (edge.node) {
        need["file"] = validUtf8(verdict.deployment.placeOf(process.nodes[*edge.node]).display());
        need["how"] = process.nodes[*edge.node].how;
      }
      needs.push_back(std::move(need));
    }
    images.push_back(
        Object{{"file", validUtf8(verdict.deployment.placeOf(node).display())}, {"needs", std::move(needs)}});
  }
  return Object{{"file", validUtf8(verdict.deployment.placeOf(process.root()).display())},
                {"arch", process.root().image->arch},
                {"images", std::move(images)}};
}

}  // namespace

int runTree(Session& session) {
  const std::string& format = session.options.format;
  if (format != "text" && format != "json")
    return complain(cat("--format: `linkproof tree` cannot write ", format, "; use text or json"));
  Progress progress;
  const bool allOpened = openAndLoad(session, progress);
  progress.stop();
  if (!allOpened && session.verdicts.empty()) return kBadInput;

  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::Array graphs;
  bool complete = true;
  for (const Verdict& verdict : session.verdicts) {
    for (const LoadResult& process : verdict.processes) {
      if (!session.system.arches.empty() &&
          !llvm::is_contained(session.system.arches, process.root().image->arch))
        continue;
      format == "text" ? writeGraph(session.policy, verdict, process, out)
                       : graphs.push_back(graphAsJson(session.policy, verdict, process));
      complete = complete && llvm::all_of(process.missingLibraries(), [&](const Edge* edge) {
                   return session.policy.provides(edge->name);
                 });
    }
  }
  if (format == "json") {
    llvm::json::OStream(out, 2).value(llvm::json::Object{{"schema", 1}, {"graphs", std::move(graphs)}});
    out << "\n";
  } else if (text.empty()) {
    out << "no program or shared library was found; static libraries and object files are never loaded\n";
  }
  if (deliver(text, session.options.output) != kPassed || !allOpened) return kBadInput;
  return complete ? kPassed : kFindings;
}

}  // namespace linkproof
