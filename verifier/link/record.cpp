#include "link/record.h"

namespace linkproof {

Error recordLink(const Link& link, const std::string& factsDirectory) {
  LinkRecord record{cat(static_cast<int>(link.format), " ", static_cast<int>(link.platform), " ",
                        link.line.minOs.str(), " ", llvm::join(link.arches, " "))};
  for (const LinkInput& input : link.inputs) {
    if (!input.onlyFor.empty()) record.target += cat(" ", record.inputs.size(), ":", input.onlyFor);
    record.inputs.push_back(input.place.path);
  }
  return writeLinkRecord(factsDirectory, absolutePath(link.line.output), record);
}

std::optional<Link> recordedLink(const Build& build, const std::string& output, const Store& store) {
  const LinkRecord record = readLinkRecord(build, output);
  const std::vector<StringRef> words = piecesOf(record.target, ' ');
  uint8_t format = 0;
  uint8_t platform = 0;
  if (words.size() < 3 || words[0].getAsInteger(10, format) || words[1].getAsInteger(10, platform))
    return std::nullopt;
  // After the slices, INDEX:ARCH marks each input that is for one of them.
  const auto sliced =
      std::find_if(words.begin() + 3, words.end(), [](StringRef word) { return word.contains(':'); });
  llvm::StringMap<StringRef> onlyFor;
  for (const StringRef word : llvm::make_range(sliced, words.end()))
    onlyFor[word.split(':').first] = canonicalArch(word.split(':').second);
  Link link{.line = {.output = output, .minOs = Version::parse(words[2]).value_or(Version{})},
            .format = static_cast<Format>(format),
            .arches = {words.begin() + 3, sliced},
            .platform = static_cast<Platform>(platform)};
  for (const auto& [index, path] : llvm::enumerate(record.inputs)) {
    const File& file = store.open(onDisk(path));
    if (file.state != File::State::Absent)
      link.inputs.push_back({.place = onDisk(path), .file = &file, .onlyFor = onlyFor.lookup(cat(index))});
  }
  return link;
}

}  // namespace linkproof
