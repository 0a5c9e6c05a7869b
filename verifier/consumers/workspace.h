// A scratch directory, and the tools that run in it: CMake, pkg-config and the compiler.
#pragma once

#include <atomic>
#include <memory>

#include "base/error.h"

namespace linkproof {

struct ToolRun {
  int status = 0;
  std::string output;
  std::string errors;
  bool timedOut = false;

  bool ok() const { return status == 0 && !timedOut; }
  /// The start of what it complained of, on one line.
  std::string complaint() const;
};

/// How long a tool may take, in sixths of the time limit.
enum class Patience : uint8_t { Short = 1, Usual = 6, Long = 60 };

/// While it exists, a signal that asks this process to stop ends the tools first, so that the directory is
/// still removed. There is one at a time.
class Workspace {
 public:
  static Expected<std::unique_ptr<Workspace>> create();
  Workspace(const Workspace&) = delete;
  ~Workspace();

  const std::string& directory() const { return directory_; }

  /// A path in the directory that was not given out before. Threads may share this, and the next two.
  std::string newPath(StringRef ending) const;
  /// Writes a new file, and returns its path.
  Expected<std::string> write(StringRef ending, StringRef text) const;
  /// A tool that runs out of time is ended, with all that it started.
  Expected<ToolRun> run(const Strings& command, Patience patience = Patience::Usual) const;

  /// In seconds. LINKPROOF_TIMEOUT sets it.
  unsigned timeLimit() const { return timeLimit_; }
  static bool wasInterrupted();

 private:
  Workspace(std::string directory, unsigned timeLimit);

  std::string directory_;
  unsigned timeLimit_;
  mutable std::atomic<size_t> paths_ = 0;
};

/// The first of `names` that is a program, as a path or on the PATH.
std::optional<std::string> findTool(const Strings& names);

/// An empty string if it is not set.
std::string environmentValue(StringRef name);
/// For the tools that are started from now on. No other thread may be running.
void setEnvironment(const std::string& name, const std::string& value);

/// Splits text into words as this machine's shell does.
Strings shellWords(StringRef text);

}  // namespace linkproof
