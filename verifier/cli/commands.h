// One function for each command. Each returns the exit status.
#pragma once

#include "cli/console.h"

namespace linkproof {

struct ConsumerTools;
struct Installation;
struct Requests;

int runCheck(Session& session);
int runConsumers(Session& session);
int runAccept(Session& session);
int runLink(Session& session);
int runWhy(Session& session);
int runNeeds(Session& session);
int runTree(Session& session);
int runExplain(Session& session);
int runStep(const Options& options);

/// Opens the inputs and loads them, and prints the problem with each input that cannot be checked.
/// Returns whether every one could be.
bool openAndLoad(Session& session, Progress& progress);

struct Checked {
  Report report;  ///< settled
  bool allOpened = true;
  bool anyOpened = false;
};

/// All that `check` finds in its paths, in build directories too.
Checked checkPaths(Session& session, Progress& progress);

/// Adds what the users of each installation would meet, and prints the problem with each that cannot be
/// tried. Returns whether every one could be.
bool tryInstallations(Session& session, const std::vector<Installation>& installations,
                      const ConsumerTools& tools, Progress& progress, Report& report);

/// Checks what a project has just installed. The session has its build. `list` names the files, except in a
/// test.
int checkInstall(Session& session, const Requests& requests, const std::string& list);

/// What a session that is loaded finds by itself, settled.
Report reportOf(Session& session);

}  // namespace linkproof
