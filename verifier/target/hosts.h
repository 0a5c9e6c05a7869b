// Programs that load modules, and what a module may leave to them.
#pragma once

#include "target/target.h"

namespace linkproof {

struct HostKind {
  StringRef name;
  StringRef api;          ///< patterns of the symbols that the host exports
  StringRef marks;        ///< imports that only its modules have
  StringRef entryPrefix;  ///< a module exports this, followed by its own name
  StringRef entries;      ///< or this
  StringRef witness;      ///< a symbol that shows a process to be this host
  StringRef dlls;         ///< what it has loaded on Windows
  bool loadsCxxRuntime = false;
  bool openEnded = false;  ///< it exports C names that follow no pattern

  bool exports(Format format, StringRef symbol) const;
  bool hasLoaded(StringRef library) const { return inTable(dlls, library.lower()); }
};

llvm::ArrayRef<HostKind> hostKinds();
const HostKind* hostKindNamed(StringRef name);
/// "python, node, lua".
std::string hostKindNames();

/// What a host calls the module in a file, and so its entry point.
std::string moduleName(StringRef path);

/// Whether a file's entry point or DLLs show it to be a module of this host.
bool isModuleOf(const HostKind& kind, const Image& image, StringRef path);

/// The libraries that any such host has loaded, as the dependencies of an image that has no file.
const Image& hostRuntime(const Target& target);

/// Whether a symbol belongs to a sanitizer or profiler, whose runtime is in the executable.
bool isInstrumentation(Format format, StringRef symbol);

}  // namespace linkproof
