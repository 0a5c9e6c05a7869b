// All printing. A report is written in one piece, so that those of parallel links never mix.
#pragma once

#include <condition_variable>
#include <thread>

#include "report/report.h"
#include "run/session.h"

namespace linkproof {

enum ExitStatus : uint8_t { kPassed = 0, kFindings = 1, kBadInput = 2 };

/// Prints `linkproof: PROBLEM` on one line.
ExitStatus complain(StringRef problem);
ExitStatus complain(Error error);

/// Writes to `path`, or to standard output or error if it is empty.
ExitStatus deliver(StringRef text, const std::string& path = "", bool toStandardError = false);

/// Sorts a report's findings, and sets the accepted ones apart.
void settle(const Session& session, Report& report);

/// Settles a report if need be, writes it in the chosen format, and gives the verdict.
ExitStatus conclude(const Session& session, Report report, bool toStandardError = false);

/// Shows on a terminal what a run is doing, once it has taken a second.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { stop(); }

  void show(std::string activity);
  void stop();

 private:
  void tick();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::string activity_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace linkproof
