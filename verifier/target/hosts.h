// Programs that load modules. Each is described here once, for the loader, the checks, --help and CMake.
#pragma once

#include "target/stand_in.h"

namespace linkproof {

struct HostKind {
  StringRef name;
  StringRef tables;                 ///< what it exports. The first is its own API
  Runtime runtime = Runtime::None;  ///< if its tables tell releases apart
  StringRef marks;                  ///< the part of its API that only its modules would import
  StringRef entryPrefix;            ///< a module exports one of these, followed by its own name
  StringRef entry;                  ///< or this
  StringRef methodPrefix;           ///< or functions that start so
  StringRef witness;                ///< a symbol that shows a process to be this host
  StringRef libraries;              ///< its own, which a module may name and need not find
  StringRef mobileLibraries;        ///< the same on Android and iOS, where a host is a library of the app
  StringRef embeddingLibraries;     ///< for programs that embed it. A module must not link one
  bool loadsCxxRuntime = false;
  bool loadsFramework = false;     ///< on a Mac, every build of it
  bool mayLoadCxxRuntime = false;  ///< some builds of it link that statically
  bool openEnded = false;          ///< each release adds C names that follow no pattern

  bool exports(Format format, StringRef symbol) const;
  /// Whether a name that no table has looks like one of its own.
  bool mayExport(Format format, StringRef symbol) const;
  /// Whether to import a symbol shows a file to be its module.
  bool isMarkedBy(Format format, StringRef symbol) const;
  bool hasLoaded(StringRef library, Platform platform) const {
    const bool mobile =
        platform == Platform::Android || platform == Platform::Ios || platform == Platform::IosSimulator;
    return inTable(libraries, library.lower()) || (mobile && inTable(mobileLibraries, library));
  }
};

llvm::ArrayRef<HostKind> hostKinds();
const HostKind* hostKindNamed(StringRef name);
/// "python, node, lua".
std::string hostKindNames();

/// The host that a command of this name starts: `python3.13t`, `node.exe`.
const HostKind* hostKindOfCommand(StringRef path);

/// Whether a program only finds and starts an interpreter, as /usr/bin/python3 does on a Mac and a virtual
/// environment's python.exe on Windows.
bool isLauncherOf(const HostKind& kind, const Image& image);

/// Any executable that is built with a sanitizer. It brings that runtime, and nothing else that is known.
const HostKind& sanitizedProgram();

/// What a host calls the module in a file, and so its entry point.
std::string moduleName(StringRef path);

/// The host whose entry point a file exports.
const HostKind* runtimeOfEntryPoint(const Image& image, StringRef path);

/// The same, or else the host whose library it names.
const HostKind* runtimeOfModule(const Image& image, StringRef path);

/// Whether a file exports functions that its host finds by a prefix. It reads every export.
bool exportsNativeMethods(const HostKind& kind, const Image& image);

/// Whether a file names a library that only this host's process has.
bool needsLibraryOf(const HostKind& kind, const Image& image);

/// A host as an image: its API, and the libraries that it has loaded. With no kind, what every process has.
const Image& hostImage(const Target& target, const HostKind* kind);

}  // namespace linkproof
