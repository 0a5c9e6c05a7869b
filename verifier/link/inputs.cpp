#include "link/inputs.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Process.h>

#include <set>

#include "base/limits.h"
#include "image/lto.h"
#include "link/microsoft_line.h"

namespace linkproof {
namespace {

constexpr size_t kScriptGroups = size_t{1} << 20;  // numbered apart from the command's own groups

/// The first object shows what the compiler made, whatever the command leaves unsaid.
const Image* firstObject(const LinkLine& line, const Store& store) {
  const Image* bitcode = nullptr;
  for (const LinkItem& item : line.items) {
    if (item.kind != LinkItem::Kind::File) continue;
    const Binary& binary = store.open(onDisk(item.name)).binary;
    if (binary.archive || binary.images.empty()) continue;
    const Image& image = binary.images.front();
    if (image.kind == ImageKind::Object && !image.arch.empty()) return &image;
    if (bitcode == nullptr && isBitcode(image.bytes)) bitcode = &image;
  }
  return bitcode;
}

class InputFinder {
 public:
  InputFinder(Link& link, const LinkDefaults& defaults, const Store& store) : link_(link), store_(store) {
    const std::string& sysroot = link.line.sysroot;
    for (StringRef directory : link.line.libraryDirectories) {
      const bool rooted = directory.consume_front("=") || directory.consume_front("$SYSROOT");
      if (rooted || (link.format == Format::MachO && !sysroot.empty() && isAbsolute(directory))) {
        libraryDirectories_.push_back(joinPath(sysroot, directory));
      }
      if (!rooted) libraryDirectories_.push_back(directory.str());
    }
    llvm::append_range(libraryDirectories_, defaults.directories);
    const std::string fromEnvironment =
        link.line.microsoft ? llvm::sys::Process::GetEnv("LIB").value_or("") : "";
    for (const StringRef directory : piecesOf(fromEnvironment, ';'))
      libraryDirectories_.push_back(fromWindowsPath(directory));
    frameworkDirectories_ = link.line.frameworkDirectories;
    if (!sysroot.empty()) {
      libraryDirectories_.push_back(joinPath(sysroot, "usr/lib"));
      frameworkDirectories_.push_back(joinPath(sysroot, "Library/Frameworks"));
      frameworkDirectories_.push_back(joinPath(sysroot, "System/Library/Frameworks"));
    }
    indexDirectories();
  }

  void add(const LinkItem& item, size_t depth) {
    const size_t passedOver = link_.passedOver.size();
    const std::optional<Place> place = item.kind == LinkItem::Kind::File ? onDisk(item.name) : search(item);
    const File* file = place ? &store_.open(*place) : nullptr;
    if (file == nullptr || file->state == File::State::Absent) {
      link_.notFound.push_back(cat(item.kind == LinkItem::Kind::Library ? "-l" : "", item.name));
      if (link_.passedOver.size() == passedOver) link_.missing.push_back(item);
    } else if (file->state == File::State::NoBinary) {
      addScript(*place, item, depth);
    } else if (file->state != File::State::NotAFile) {
      link_.inputs.push_back({*place, file, item.wholeArchive || link_.line.loadsAllMembers, item.group,
                              item.onlyFor, item.asNeeded, item.staticOnly});
    }
  }

  /// An object for Microsoft's linker names the libraries that it needs, its C runtime among them.
  void addDefaultLibraries() {
    std::set<std::string> asked;
    for (size_t index = 0; index < link_.inputs.size() && asked.size() < limits::kIncludedFiles; ++index) {
      for (const Image& image : link_.inputs[index].file->binary.images) {
        for (const StringRef name : image.defaultLibraries) {
          const std::string key = microsoftInput(name.lower()).name;
          const auto drops = [&](const std::string& other) { return other == "*" || other == key; };
          if (llvm::none_of(link_.line.droppedDefaults, drops) && asked.insert(key).second)
            add(microsoftInput(name), 0);
        }
      }
    }
    link_.followsDirectives = !asked.empty();
  }

 private:
  /// Where there are many directories and many names, each directory is listed once.
  void indexDirectories() {
    constexpr size_t kWorthListing = 2000;
    isIndexed_ = libraryDirectories_.size() * link_.line.items.size() > kWorthListing &&
                 libraryDirectories_.size() > 16;
    for (size_t index = 0; index < libraryDirectories_.size() && isIndexed_; ++index) {
      const Place directory = onDisk(libraryDirectories_[index]);
      const auto entries = llvm::expectedToOptional(disk().list(directory.path));
      if (!entries && directory.type() == EntryType::Directory) unlisted_.insert(index);
      // The disk may be blind to case.
      for (const Entry& entry : entries.value_or(std::vector<Entry>()))
        holders_[fileName(entry.path).lower()].push_back(index);
    }
  }

  Strings directoriesFor(const LinkItem& item) const {
    if (item.kind == LinkItem::Kind::Framework) return frameworkDirectories_;
    if (!isIndexed_ || StringRef(item.name).contains('/')) return libraryDirectories_;
    std::set<size_t> indices = unlisted_;
    for (const StringRef name : fileNamesFor(item, link_.format)) {
      for (const size_t index : holders_.lookup(name.lower())) indices.insert(index);
    }
    Strings directories;
    for (const size_t index : indices) directories.push_back(libraryDirectories_[index]);
    return directories;
  }

  // GNU ld passes over a library for another CPU and searches on. ld64 and Microsoft's take the first by
  // name.
  std::optional<Place> search(const LinkItem& item) const {
    std::optional<Place> incompatible;
    for (const std::string& directory : directoriesFor(item)) {
      for (const std::string& name : fileNamesFor(item, link_.format)) {
        Place place = onDisk(joinPath(directory, name));
        const File& file = store_.open(place);
        if (file.state == File::State::Absent || file.state == File::State::NotAFile) continue;
        const Strings arches = file.binary.arches();
        if (link_.format == Format::MachO || link_.line.microsoft || arches.empty() || link_.arches.empty() ||
            (llvm::is_contained(arches, link_.arches.front()) &&
             file.binary.images.front().format == link_.format)) {
          return place;
        }
        if (!incompatible) incompatible = place;
      }
    }
    if (incompatible) link_.passedOver.push_back({*incompatible, &store_.open(*incompatible)});
    return std::nullopt;
  }

  void addScript(const Place& script, const LinkItem& origin, size_t depth) {
    const File* file = &store_.open(script);
    if (depth == limits::kIncludeDepth || ++scriptsRead_ > limits::kIncludedFiles ||
        !open_.insert(file).second)
      return;
    const size_t group = origin.group != 0 ? origin.group : kScriptGroups + scriptsRead_;
    const std::vector<LinkItem> items =
        parseLinkerScript(link_.line.microsoft ? "" : readText(script).value_or(""));
    if (items.empty()) link_.notBinaries.push_back(script);
    for (LinkItem item : items) {
      if (item.kind == LinkItem::Kind::File) {
        const std::string& sysroot = link_.line.sysroot;
        const std::string beside = (script.parent() / item.name).path;
        if (isAbsolute(item.name)) {
          if (isWithin(script.path, sysroot)) item.name = joinPath(sysroot, item.name);
        } else if (disk().status(beside).type == EntryType::File) {
          item.name = beside;
        } else if (disk().status(item.name).type != EntryType::File) {
          item = {.kind = LinkItem::Kind::Library, .name = cat(":", item.name), .asNeeded = item.asNeeded};
        }
      }
      item.group = group;
      item.staticOnly = origin.staticOnly;
      item.asNeeded = item.asNeeded || origin.asNeeded;
      add(item, depth + 1);
    }
    open_.erase(file);
  }

  Link& link_;
  const Store& store_;
  Strings& libraryDirectories_ = link_.directories;
  Strings& frameworkDirectories_ = link_.frameworkDirectories;
  bool isIndexed_ = false;
  llvm::StringMap<std::vector<size_t>> holders_;  ///< of each file name, in lower case
  std::set<size_t> unlisted_;
  std::set<const File*> open_;  ///< the scripts that are being read
  size_t scriptsRead_ = 0;
};

}  // namespace

Strings fileNamesFor(const LinkItem& item, Format format) {
  const std::string& name = item.name;
  if (item.kind == LinkItem::Kind::Framework)
    return {cat(name, ".framework/", name, ".tbd"), cat(name, ".framework/", name)};
  if (name.starts_with(":")) return {name.substr(1)};
  const std::string archive = cat("lib", name, ".a");
  if (item.staticOnly) return format == Format::Pe ? Strings{archive, cat(name, ".lib")} : Strings{archive};
  if (format == Format::MachO)
    return {cat("lib", name, ".tbd"), cat("lib", name, ".dylib"), cat("lib", name, ".so"), archive};
  if (format == Format::Elf) return {cat("lib", name, ".so"), archive};
  return {cat("lib", name, ".dll.a"), cat(name, ".dll.a"),      archive,
          cat(name, ".lib"),          cat("lib", name, ".dll"), cat(name, ".dll")};
}

std::vector<LinkItem> parseLinkerScript(StringRef text) {
  std::vector<LinkItem> items;
  size_t depth = 0;  // of brackets inside INPUT or GROUP
  StringRef previous;
  while (!(text = text.ltrim(" \t\r\n,;")).empty()) {
    if (text.starts_with("/*")) {
      text = text.split("*/").second;
      continue;
    }
    const bool quoted = text.consume_front("\"");
    const size_t length = quoted ? text.find('"') : std::max<size_t>(1, text.find_first_of(" \t\r\n,;()"));
    StringRef word = text.take_front(length);
    text = text.substr(word.size() + (quoted ? 1 : 0));
    if (word == "(") {
      if (depth > 0 || previous == "INPUT" || previous == "GROUP") ++depth;
    } else if (word == ")") {
      if (depth > 0) --depth;
    } else if (depth > 0 && word != "AS_NEEDED") {
      const bool library = word.consume_front("-l");
      items.push_back({.kind = library ? LinkItem::Kind::Library : LinkItem::Kind::File,
                       .name = word.str(),
                       .asNeeded = depth > 1});
    }
    previous = word;
  }
  return items;
}

Link findInputs(LinkLine line, const LinkDefaults& defaults, const Store& store) {
  const Image* object = firstObject(line, store);
  Link link;
  link.format = line.format.value_or(object != nullptr ? object->format : Format::Elf);
  link.arches = line.arches.empty() ? defaults.arches : line.arches;
  if (link.arches.empty() && object != nullptr && !object->arch.empty()) link.arches = {object->arch.str()};
  if (line.mixesArches) link.arches.clear();
  // The SDK can make a simulator's link of a command that reads like a device's. The objects know.
  if (link.format == Format::MachO)
    link.platform = object != nullptr && !object->platforms.empty() ? object->platform() : line.platform;
  link.line = std::move(line);
  InputFinder finder(link, defaults, store);
  for (const LinkItem& item : link.line.items) finder.add(item, 0);
  if (link.line.microsoft) finder.addDefaultLibraries();
  return link;
}

}  // namespace linkproof
