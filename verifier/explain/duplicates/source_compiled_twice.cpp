// One source file reaches a link by two ways.
#include "explain/causes.h"

namespace linkproof {
namespace {

Answer sourceCompiledTwice(const Clash& clash) {
  const FailedLink& failed = clash.failed;
  const std::string& source = failed.originOf(clash.first).source;
  if (clash.first.image == clash.second.image)
    return Explanation{.reason = cat(clash.first.name(), " is on the link command twice"),
                       .fix = cat("name ", clash.first.name(), " only once")};
  if (source.empty() || source != failed.originOf(clash.second).source) return std::nullopt;
  const BuildTarget* one = failed.compilerOf(clash.first);
  const BuildTarget* other = failed.compilerOf(clash.second);
  // A library may have other users, which need the source there.
  const bool dropsFirst =
      one != nullptr && (one == failed.target || (other != nullptr && other != failed.target &&
                                                  llvm::is_contained(one->links, other->name)));
  return Explanation{
      .reason = cat(
          clash.sourceOf(clash.first), " is compiled twice",
          one != nullptr && other != nullptr ? cat(", by the targets ", one->name, " and ", other->name) : "",
          ", and both object files are linked"),
      .fix = clash.removeSource(dropsFirst ? clash.first : clash.second)};
}

}  // namespace

const DuplicateCause kSourceCompiledTwice = {
    .name = "source-compiled-twice",
    .meaning = "Two objects of the link come from one source file.",
    .example = "`log.c` is among the sources of a program, and of an `OBJECT` library that it links.",
    .fix = "List the file in one target only.",
    .explain = sourceCompiledTwice};

}  // namespace linkproof
