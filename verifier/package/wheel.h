// A wheel installs into site-packages, and its tags say which Pythons and systems may install it.
#pragma once

#include "base/memo.h"
#include "package/package.h"
#include "package/wheel_tags.h"

namespace linkproof {

class Wheel final : public Package {
 public:
  std::string installPath(StringRef member) const override;
  Promises promises() const override;
  Links links() const override { return Links::WrittenAsText; }
  bool isModule(StringRef member) const override;
  bool opensLibrariesGlobally() const override;
  bool searchesAllDirectories() const override { return addsDllDirectories; }

  /// Those of the file name, by which installers choose, or else those of WHEEL.
  const std::vector<WheelTag>& tags() const { return namedTags.empty() ? recordedTags : namedTags; }

  std::vector<WheelTag> namedTags;
  std::vector<WheelTag> recordedTags;
  bool addsDllDirectories = false;
  bool requiresOthers = false;

 private:
  Lazy<bool> opensGlobally_;
};

}  // namespace linkproof
