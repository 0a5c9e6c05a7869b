#include "image/store.h"

#include <llvm/Support/FileSystem.h>

namespace linkproof {
namespace {

File refused(File::State state, std::string problem) {
  return {.state = state, .problem = std::move(problem)};
}

File readFile(const Place& place) {
  File file{.state = File::State::Ok, .problem = ""};
  const auto map = [&](const Place& source) -> Expected<StringRef> {
    auto buffer = source.tree->read(source.path);
    if (!buffer) return buffer.takeError();
    return file.buffers.emplace_back(std::move(*buffer))->getBuffer();
  };
  const auto thinMember = [&](StringRef path) -> Expected<StringRef> {
    const Place member = isAbsolute(path) ? Place{place.tree, path.str()} : place.parent() / path;
    if (member.type() != EntryType::File)
      return failure("the thin archive refers to ", path, ", which does not exist; build the archive again");
    return map(member);
  };

  Expected<StringRef> bytes = map(place);
  if (!bytes) return refused(File::State::Inaccessible, llvm::toString(bytes.takeError()));
  if (bytes->empty()) return refused(File::State::NoBinary, "the file is empty");
  std::optional<Binary> binary;
  if (Error error = readBinary(*bytes, thinMember).moveInto(binary)) {
    return refused(File::State::Corrupt, llvm::toString(std::move(error)));
  }
  if (!binary)
    return refused(File::State::NoBinary,
                   "not a binary: the file is not in ELF, Mach-O, PE, .tbd or archive format");
  file.binary = std::move(*binary);
  return file;
}

}  // namespace

const File& Store::open(const Place& place) const {
  static const Memo<Obstacle, File> absent;
  static const File notAFile = refused(File::State::NotAFile, "not a regular file");
  return *byPlace_.get(place, [&] {
    const Status status = place.tree->status(place.path);
    const auto whyAbsent = [&] {
      return refused(File::State::Absent, describe(status.obstacle, "no such file").str());
    };
    if (status.type == EntryType::Absent) return &absent.get(status.obstacle, whyAbsent);
    if (status.type != EntryType::File) return &notAFile;
    return &byIdentity_.get(status.id, [&] { return readFile(place); });
  });
}

const Imports& Store::imports(const Image& image) const {
  return imports_.get(&image, [&] {
    Imports imports;
    if (image.symbols && image.isLoadable()) {
      imports.problem = llvm::toString(image.symbols->imports().moveInto(imports.list));
    }
    return imports;
  });
}

const Demands& Store::demands(const Image& image) const {
  return demands_.get(&image, [&] { return image.symbols ? image.symbols->demands() : Demands(); });
}

const std::optional<Place>& Store::real(const Place& place) const {
  return real_.get(place, [&]() -> std::optional<Place> {
    std::optional<std::string> path = place.tree->realPath(place.path);
    if (!path) return std::nullopt;
    return Place{place.tree, std::move(*path)};
  });
}

bool Store::isMiscased(const Place& place) const {
  return miscased_.get(place, [&] {
    const StringRef name = fileName(place.path);
    const std::string other = name == name.upper() ? name.lower() : name.upper();
    // This only asks whether the disk ignores case, so a build need not watch that path.
    const Place probe = place.parent() / other;
    if (name == other ||
        (place.tree == &disk() ? !llvm::sys::fs::exists(probe.path) : probe.type() == EntryType::Absent))
      return false;
    const std::vector<Entry> entries = entriesOf(place.parent());
    const auto isAlike = [&](const Entry& entry) { return fileName(entry.path).equals_insensitive(name); };
    return llvm::any_of(entries, isAlike) &&
           llvm::none_of(entries, [&](const Entry& entry) { return fileName(entry.path) == name; });
  });
}

}  // namespace linkproof
