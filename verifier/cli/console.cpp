#include "cli/console.h"

#include <llvm/Support/Process.h>

#include "report/names.h"

namespace linkproof {
namespace {

using Environ = llvm::sys::Process;

bool wantsColour(bool toStandardError) {
  const bool terminal =
      toStandardError ? Environ::StandardErrIsDisplayed() : Environ::StandardOutIsDisplayed();
  if (terminal) Environ::UseANSIEscapeCodes(true);  // a Windows console must be told
  return terminal && Environ::GetEnv("NO_COLOR").value_or("").empty() && Environ::GetEnv("TERM") != "dumb";
}

std::error_code writeAll(llvm::raw_fd_ostream& stream, StringRef text) {
  stream.SetUnbuffered();
  stream << text;
  const std::error_code code = stream.error();
  stream.clear_error();
  return code;
}

/// If standard error cannot be written, there is nowhere left to say so.
void tell(StringRef text) {
  std::ignore = writeAll(llvm::errs(), text);
}

/// A build has one line for each file that could not be checked in full.
void tellUnverified(const Build& build, const Findings& findings) {
  std::set<StringRef> told;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::Unverified && told.insert(finding.file).second)
      tell(printable(cat("unverified[", finding.rule->name, "]: ", finding.title(),
                         "; for details, run: linkproof check \"", build.binaryDirectory, "\"")) +
           "\n");
  }
}

}  // namespace

ExitStatus complain(StringRef problem) {
  tell(cat("linkproof: ", printable(problem), "\n"));
  return kBadInput;
}

ExitStatus complain(Error error) {
  return complain(llvm::toString(std::move(error)));
}

ExitStatus deliver(StringRef text, const std::string& path, bool toStandardError) {
  std::error_code code;
  if (path.empty()) {
    code = writeAll(toStandardError ? llvm::errs() : llvm::outs(), text);
  } else {
    llvm::raw_fd_ostream file(path, code);
    if (!code) code = writeAll(file, text);
  }
  return code ? complain(cat(path.empty() ? "standard output" : path,
                             ": cannot write the report: ", code.message()))
              : kPassed;
}

void settle(const Session& session, Report& report) {
  llvm::move(report.accepted, std::back_inserter(report.findings));
  report.accepted = session.policy.sort(report.findings);
  report.isSettled = true;
}

ExitStatus conclude(const Session& session, Report report, bool toStandardError) {
  const Options& options = session.options;
  if (!report.isSettled) settle(session, report);
  report.strict = options.strict && !session.policy.warnOnly;
  if (options.quiet && !options.strict) {
    if (session.build) tellUnverified(*session.build, report.findings);
    llvm::erase_if(report.findings,
                   [](const Finding& finding) { return finding.severity == Severity::Unverified; });
  }
  // A step of a build that passes prints nothing, in any format.
  if (options.quiet && !options.build.empty() && report.findings.empty() && options.output.empty())
    return kPassed;
  session.locate(report.findings);
  if (options.format == "sarif") session.locate(report.accepted);

  std::string text;
  llvm::raw_string_ostream stream(text);
  const Style style{.colour = options.output.empty() && wantsColour(toStandardError),
                    .verbose = options.verbose};
  llvm::find_if(kFormats, [&](const auto& format) {
    return format.first == options.format;
  })->second(report, style, stream);
  // A build knows where its targets are defined, so on GitHub its findings are annotations too.
  if (session.build && options.format == "text" && Environ::GetEnv("GITHUB_ACTIONS") == "true")
    writeGithub(report, style, stream);
  if (deliver(text, options.output, toStandardError) != kPassed) return kBadInput;
  return session.policy.fails(report.findings) || report.failedByStep ? kFindings : kPassed;
}

Progress::Progress() {
  if (!Environ::StandardErrIsDisplayed() || Environ::GetEnv("TERM") == "dumb") return;
  Environ::UseANSIEscapeCodes(true);
  thread_ = std::thread(&Progress::tick, this);
}

void Progress::show(std::string activity) {
  const std::lock_guard lock(mutex_);
  activity_ = std::move(activity);
}

void Progress::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Progress::tick() {
  constexpr StringRef kClearLine = "\r\033[K";
  std::unique_lock lock(mutex_);
  size_t seconds = 0;
  while (!wake_.wait_for(lock, std::chrono::seconds(1), [this] { return stopping_; })) {
    tell(cat(kClearLine, "linkproof: ", activity_, " (", ++seconds, " s)"));
  }
  if (seconds > 0) tell(kClearLine);
}

}  // namespace linkproof
