// An archive as its installer sees it: where each member lands, and what it promises. Each format is one
// file that derives from Package and has one row in package.cpp. A plain archive is a Package as it is.
#pragma once

#include "base/json.h"
#include "package/label.h"
#include "target/hosts.h"
#include "tree/unpack.h"

namespace linkproof {

/// What an installer makes of a symlink.
enum class Links : uint8_t { Kept, WrittenAsText, Dropped };

struct Promises {
  Releases releases;
  Platform platform = Platform::Unknown;  ///< of an ELF file that does not say
  bool bareMusl = false;
  const HostKind* host = nullptr;     ///< opens the libraries that nothing links
  bool requiresOthers = false;        ///< that host may have loaded other packages first
  Strings onlyFor;                    ///< if not empty, no other CPU installs it, so other slices never load
  bool needsPrefix = false;           ///< its dependencies are other packages, which are installed over it
  bool isPure = false;                ///< it is for every platform, so it need hold no binary
  bool isSystemLayer = false;         ///< absolute paths lead into it
  bool partOfApp = false;             ///< it is built into an app, beside other packages
  bool othersMayBringAny = false;     ///< those may bring any library that it lacks
  bool searchesOwnDirectory = false;  ///< a library finds those beside it, with no run path

  Strings installedBeside;  ///< the directories of the packages that it depends on
};

class Package {
 public:
  virtual ~Package() = default;

  /// Where a member lands, so that run paths between packages resolve as they will for the user.
  virtual std::string installPath(StringRef member) const;
  /// The directory inside the archive that holds what is installed.
  virtual StringRef topMember() const { return ""; }
  virtual Promises promises() const { return {}; }
  virtual Links links() const { return Links::Kept; }
  /// Whether a host will try to open a member because of its name.
  virtual bool isModule(StringRef /*member*/) const { return false; }

  /// Whether a run path may lead from this package into another that is named with it.
  virtual bool installsBeside(const Package& /*other*/) const { return false; }
  /// Whether its own code puts every directory that has a DLL on the Windows search path.
  virtual bool searchesAllDirectories() const { return false; }

  /// Whether its own code may open libraries so that later ones can bind to them.
  virtual bool opensLibrariesGlobally() const { return false; }
  /// What its layout or its manifest says that a member is for.
  virtual std::optional<Label> labelOf(StringRef /*member*/) const { return std::nullopt; }

  /// Whether it, or a package inside it, has anything to check.
  bool holdsBinary() const;

  std::string path;  ///< as the user gave it, and for one inside another `OUTER!MEMBER`
  Unpacked contents;
  std::vector<std::unique_ptr<Package>> inner;
  std::vector<std::pair<std::string, std::string>>
      unopened;  ///< members that seemed to be packages, and the cause
};

struct PackageFormat {
  StringRef suffixes;        ///< names that say a file is such a package
  StringRef sharedSuffixes;  ///< names that archives with no binary have too
  bool (*isMetadata)(StringRef member);
  /// Null if the members are not those of such a package.
  Expected<std::unique_ptr<Package>> (*read)(const std::string& path, const Unpacked& contents);
};

extern const PackageFormat kWheelFormat;
extern const PackageFormat kCondaFormat;
extern const PackageFormat kNpmFormat;
extern const PackageFormat kJarFormat;
extern const PackageFormat kAndroidFormat;
extern const PackageFormat kNuGetFormat;
extern const PackageFormat kDebFormat;
extern const PackageFormat kAppleBundleFormat;

inline bool isNoMetadata(StringRef /*member*/) {
  return false;
}

bool isNamedAsPackage(StringRef path);
/// The same for any archive that can be read.
bool isNamedAsArchive(StringRef path);
/// Whether only its members can tell a file from a plain archive.
bool mayBePackage(StringRef path);
bool isPlainArchive(const Package& package);

Expected<std::unique_ptr<Package>> readPackage(const std::string& path);

const Member* findMember(const Unpacked& contents, bool (*isIt)(StringRef name));

/// The text of a member that a format's `isMetadata` kept.
Expected<std::string> textOf(const std::string& packagePath, const Member& member);
Expected<llvm::json::Object> jsonOf(const std::string& packagePath, const Member& member);

/// Packages as they lie once installed together. Nothing in it leads to the disk.
std::unique_ptr<Tree> installedTree(const std::vector<const Package*>& packages);

}  // namespace linkproof
