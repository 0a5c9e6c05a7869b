#include "build/depfiles.h"

#include "base/bytes.h"
#include "base/memo.h"
#include "tree/tree.h"

namespace linkproof {
namespace {

/// The prerequisites of the first rule.
Strings prerequisitesIn(StringRef text) {
  Strings words(1);
  text = text.split(": ").second;
  for (size_t at = 0; at < text.size() && text[at] != '\n'; ++at) {
    const StringRef rest = text.substr(at);
    if (rest.starts_with("\\ ") || rest.starts_with("\\#") || rest.starts_with("$$")) {
      words.back() += text[++at];
    } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      at = text.find('\n', at);
    } else if (llvm::isSpace(text[at])) {
      words.emplace_back();
    } else {
      words.back() += text[at];
    }
  }
  llvm::erase(words, "");
  return words;
}

/// Ninja deletes each depfile once it is in the log. That has records of two kinds: a path, which takes the
/// next number, and an output's number with a time and the numbers of its inputs.
struct NinjaLog {
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  std::vector<StringRef> paths;
  llvm::StringMap<StringRef> inputsOf;
};

NinjaLog readNinjaLog(const std::string& directory) {
  constexpr uint32_t kIsDependencies = 1U << 31;
  NinjaLog log;
  const Place place = onDisk(joinPath(directory, ".ninja_deps"));
  if (place.type() != EntryType::File) return log;
  log.buffer = llvm::expectedToOptional(disk().read(place.path)).value_or(nullptr);
  StringRef rest = log.buffer ? log.buffer->getBuffer() : "";
  if (!rest.consume_front(StringRef("# ninjadeps\n\4\0\0\0", 16))) return log;
  while (rest.size() >= 8) {
    const auto header = Cursor(rest).read<uint32_t>();
    const StringRef record = rest.substr(4, header & ~kIsDependencies);
    rest = rest.substr(4 + record.size());
    if (record.size() < 4) break;
    if ((header & kIsDependencies) == 0) {
      log.paths.push_back(record.drop_back(4).rtrim('\0'));
    } else if (const auto output = Cursor(record).read<uint32_t>(); output < log.paths.size()) {
      log.inputsOf[fromNativePath(log.paths[output])] = record.substr(12);
    }
  }
  return log;
}

Strings inputsInNinjaLog(const std::string& directory, StringRef object) {
  static const Memo<std::string, NinjaLog> known;
  const NinjaLog& log = known.get(directory, [&] { return readNinjaLog(directory); });
  if (!object.consume_front(directory)) return {};
  Strings inputs;
  for (const uint32_t number :
       recordsIn<llvm::support::ulittle32_t>(log.inputsOf.lookup(object.ltrim('/')))) {
    if (number < log.paths.size()) inputs.push_back(log.paths[number].str());
  }
  return inputs;
}

}  // namespace

Strings recordedInputsOf(const Build* build, const std::string& object) {
  const std::string directory = foldedPath(build != nullptr ? build->binaryDirectory : absolutePath("."));
  Strings inputs = inputsInNinjaLog(directory, foldedPath(object));
  const StringRef stem = StringRef(object).rsplit('.').first;
  for (const std::string& path :
       {cat(object, ".d"), cat(stem, ".d"), cat(parentPath(object), "/.deps/", fileName(stem), ".Po")}) {
    if (inputs.empty()) inputs = prerequisitesIn(readText(onDisk(path)).value_or(""));
  }
  for (std::string& input : inputs) {
    input = fromNativePath(input);
    input = foldedPath(isAbsolute(input) ? input : joinPath(directory, input));
  }
  return inputs;
}

}  // namespace linkproof
