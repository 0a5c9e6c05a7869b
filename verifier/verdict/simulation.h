// Puts each file of a deployment into the processes that will hold it.
#pragma once

#include "loader/bind.h"
#include "verdict/neighbours.h"

namespace linkproof {

class Simulation {
 public:
  explicit Simulation(const Deployment& deployment) : deployment(deployment), neighbours_(deployment) {}

  std::vector<LoadResult> loadAll() const;

  /// `program` is one more host. `callers` makes it the load of a linkable library by itself.
  LoadResult load(const DeployedFile& entry, const Image& image,
                  const std::optional<HostFile>& program = std::nullopt,
                  std::vector<const Image*> callers = {}) const;

  const Deployment& deployment;

 private:
  using Slices = std::vector<Deployment::ImageKey>;

  void mapImages(LoadResult& process, const Image& image) const;
  void loadEach(const Slices& slices, std::vector<LoadResult>& processes) const;
  void loadLinkableAlone(std::vector<LoadResult>& processes) const;

  Neighbours neighbours_;
  Binder binder_;
  Memo<std::tuple<Format, Platform, StringRef, RunPaths>, std::shared_ptr<const Loader>> loaders_;
};

}  // namespace linkproof
