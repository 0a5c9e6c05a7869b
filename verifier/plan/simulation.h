// Puts each file under check into the processes that will hold it.
#pragma once

#include "loader/bind.h"
#include "plan/unit.h"

namespace linkproof {

class Simulation {
 public:
  explicit Simulation(const Unit& unit) : unit_(unit) {}

  /// One trial for each subject.
  std::vector<Trial> loadEach(const std::vector<Subject>& subjects) const;

  /// One trial for each subject that no other loads, so that a library is judged in the context of its users.
  std::vector<Trial> loadTogether(const std::vector<Subject>& subjects) const;

  Trial load(const Subject& subject, const std::vector<HostFile>& hosts) const;

 private:
  Trial start(const Subject& subject, const std::vector<HostFile>& hosts) const;
  void bind(Trial& trial) const;

  const Unit& unit_;
  Binder binder_;
  Memo<std::tuple<Format, Platform, StringRef>, std::shared_ptr<const Loader>> loaders_;
};

}  // namespace linkproof
