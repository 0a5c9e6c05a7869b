// A command that compiles and links deletes its objects. To see their symbols, they are made once more.
#pragma once

#include "base/error.h"

namespace linkproof {

/// Owns the objects, in a temporary directory.
class Recompilation {
 public:
  explicit Recompilation(const Strings& command);
  Recompilation(const Recompilation&) = delete;
  Recompilation& operator=(const Recompilation&) = delete;
  ~Recompilation();

  /// The command with an object in place of each source. Empty if one does not compile, and the command
  /// itself if its sources cannot be compiled apart.
  const Strings& command() const { return command_; }

 private:
  std::string directory_;
  Strings command_;
};

}  // namespace linkproof
