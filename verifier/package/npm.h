// An npm tarball installs under node_modules, beside the other packages, and package.json says where it may.
#pragma once

#include "package/package.h"

namespace linkproof {

class NpmPackage final : public Package {
 public:
  std::string installPath(StringRef member) const override;
  StringRef topMember() const override { return "package/"; }
  Promises promises() const override;
  Links links() const override { return Links::Dropped; }
  bool isModule(StringRef member) const override {
    return member.ends_with(".node") && !member.contains(".dSYM/");
  }
  bool installsBeside(const Package& other) const override;

  std::string name;
  Strings os;
  Strings cpu;
  Strings libc;
  Strings dependencies;  ///< as the directories that they get
  Releases releases;
};

}  // namespace linkproof
