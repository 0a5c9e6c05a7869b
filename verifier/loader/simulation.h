// Puts each file under check into the processes that will hold it.
#pragma once

#include "loader/bind.h"
#include "loader/load.h"

namespace linkproof {

struct HostFile {
  Place place;
  const File* file = nullptr;
  bool required = true;  ///< false for the libraries of a whole directory or package
};

struct Hosts {
  std::vector<HostFile> files;
  std::vector<const HostKind*> kinds;
};

class Simulation {
 public:
  Simulation(const Environment& environment, const Hosts& hosts) : environment_(environment), hosts_(hosts) {}

  /// One process for each subject.
  std::vector<Process> loadEach(const std::vector<Subject>& subjects) const;

  /// One process for each subject that no other loads, so that a library is judged in the context of
  /// its users.
  std::vector<Process> loadTogether(const std::vector<Subject>& subjects) const;

 private:
  Process load(const Subject& subject, const Hosts& hosts) const;
  std::shared_ptr<const Loader> loaderFor(const Image& image, const std::vector<Subject>& hosts) const;
  void adoptHosts(std::vector<Process>& processes) const;
  std::optional<Process> loadInto(const Process& guest, const Process& host) const;

  const Environment& environment_;
  const Hosts& hosts_;
  Binder binder_;
  Memo<std::tuple<Format, Platform, StringRef>, std::shared_ptr<const Loader>> loaders_;
};

}  // namespace linkproof
