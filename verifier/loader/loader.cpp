#include "loader/loader.h"

#include "target/system_libraries.h"

namespace linkproof {

const SystemLibrary* Loader::systemLibrary(const Process& /*process*/, size_t /*requester*/,
                                           StringRef name) const {
  return findSystemLibrary(target, traits.caseBlind ? StringRef(name.lower()) : name);
}

std::shared_ptr<const Loader> loaderFor(SearchPaths paths, Target target) {
  const auto make = target.format == Format::MachO      ? dyldLoader
                    : target.format == Format::Pe       ? windowsLoader
                    : target.platform == Platform::Musl ? muslLoader
                                                        : glibcLoader;
  return make(std::move(paths), std::move(target));
}

}  // namespace linkproof
