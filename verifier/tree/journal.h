// What a piece of work has asked of the disk, so that a later run can tell whether the answers still hold.
#pragma once

#include <map>
#include <string>

namespace linkproof {

/// Each path with its state when it was first asked for, whether or not anything was there. A directory that
/// was listed has a slash at its end.
using Journal = std::map<std::string, std::string>;

/// A file's size, times and identity, as one word. A directory has a time only if it was listed.
std::string stateOf(const std::string& path);

void startJournal();
/// Does nothing unless a journal is being kept. Any thread may call it.
void noteInJournal(const std::string& path);
Journal stopJournal();

}  // namespace linkproof
