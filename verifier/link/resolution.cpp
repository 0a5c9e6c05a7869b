#include "link/resolution.h"

#include <llvm/ADT/CachedHashString.h>
#include <llvm/ADT/DenseSet.h>

#include <deque>

#include "image/object.h"

namespace linkproof {
namespace {

constexpr StringRef kDefinedByLinkers =
    "_GLOBAL_OFFSET_TABLE_ _DYNAMIC _TLS_MODULE_BASE_ .TOC. __global_pointer$ __bss_* _bss_end__ __end__ "
    "_edata edata _end "
    "end _etext etext __etext __executable_start __ehdr_start __dso_handle ___dso_handle __start_* __stop_* "
    "__init_array_* "
    "__fini_array_* __preinit_array_* __rela_iplt_* __rel_iplt_* __exidx_* __GNU_EH_FRAME_HDR __TMC_END__ "
    "__tls_get_addr "
    "__real_* __mh_* dyld_stub_binder section$* segment$* _objc_msgSend$* __image_base__ __ImageBase "
    "__RUNTIME_PSEUDO_* "
    "__CTOR_LIST__ __DTOR_LIST__ __data_start__ __data_end__ __*_version__ __subsystem__ ___crt_* __tls_* "
    "_head_* __lib*_iname __rt_psrelocs_* __guard_* __safe_se_* __enclave_config __volatile_metadata "
    "__buildid";

class Resolver {
 public:
  Resolver(const Link& link, StringRef arch) : link_(link), arch_(arch) {}

  Resolution resolve() && {
    wantEntryPoint();
    const std::vector<LinkInput>& inputs = link_.inputs;
    const bool inOrder = searchesArchivesInOrder(link_);
    for (size_t first = 0; first < inputs.size();) {
      size_t end = first + 1;
      while (end < inputs.size() &&
             (!inOrder || (inputs[first].group != 0 && inputs[end].group == inputs[first].group)))
        ++end;
      addGroup(llvm::ArrayRef(inputs).slice(first, end - first));
      first = end;
    }
    for (const IndirectLibrary& library : link_.indirect) {
      if (library.image != nullptr) indirect_.push_back(library.image);
    }
    for (const Entry& entry : entries_) {
      noteIfUndefined(entry);
      noteIfDuplicate(entry);
    }
    llvm::sort(result_.undefined,
               [](const Undefined& left, const Undefined& right) { return left.symbol < right.symbol; });
    result_.sawEverySymbol = result_.sawEverySymbol && !link_.line.hasSources;
    result_.complete = result_.sawEverySymbol && link_.notFound.empty();
    return std::move(result_);
  }

 private:
  struct Object {
    const LinkInput* input = nullptr;
    const Image* image = nullptr;

    LinkedImage linked() const { return {input->place.path, image}; }
  };

  struct Entry {
    StringRef name;
    llvm::SmallVector<Object, 1> users;  ///< while it is not defined
    Object member;                       ///< the first that defines it, in the archives of `group`
    Object definer;                      ///< the first that is not weak
    size_t group = 0;
    bool isDllImport = false;  ///< it stands for `__imp_` and the name
    bool defined = false;
    bool exported = false;
    bool hidden = false;
    bool usedByObject = false;
    bool usedByLibrary = false;
    bool inSmallLibrary = false;

    bool isWanted() const { return !defined && (usedByObject || usedByLibrary); }
  };

  bool takesPart(const Image& image) {
    if (image.kind == ImageKind::Object && !image.symbols) result_.sawEverySymbol = false;
    return image.symbols &&
           (takesPartIn(link_.format, arch_, image) || (image.macho.stub && link_.format == Format::MachO));
  }

  Entry& entryOf(StringRef name, bool isDllImport = false) {
    Entry*& entry = byName_[isDllImport ? 1 : 0][llvm::CachedHashStringRef(name)];
    if (entry == nullptr) entry = &entries_.emplace_back(Entry{.name = name, .isDllImport = isDllImport});
    return *entry;
  }

  bool isDefined(StringRef name) const {
    const Entry* entry = byName_[0].lookup(llvm::CachedHashStringRef(name));
    return entry != nullptr && entry->defined;
  }

  /// Calls `visit` with each external symbol of an object, and its entry.
  template <class Visit>
  void forEachExternal(const Image& object, const Visit& visit) {
    const bool windows = link_.format == Format::Pe;
    const ImportEntryKind kind = windows ? importEntryKindOf(object) : ImportEntryKind::None;
    object.symbols->forEach([&](Symbol symbol) {
      if (!symbol.external) return;
      const bool isDllImport =
          windows && (symbol.name.consume_front("__imp_") || kind != ImportEntryKind::None);
      symbol.weak = symbol.weak || (isDllImport && symbol.defined);
      visit(entryOf(symbol.name, isDllImport), symbol);
      // An imported function has a thunk under its own name, and MinGW imports data unasked.
      if (isDllImport && symbol.defined && (kind == ImportEntryKind::Code || !link_.line.microsoft)) {
        symbol.weak = !link_.line.microsoft;
        visit(entryOf(symbol.name), symbol);
      }
    });
  }

  bool isInLibrary(const Entry& entry) const {
    return entry.inSmallLibrary ||
           llvm::any_of(libraries_, [&](const Image* library) { return library->exports(entry.name); });
  }

  void want(Entry& entry, bool byObject) {
    if (!entry.defined && !entry.isWanted()) {
      pending_.push_back(&entry);
      wanted_.push_back(&entry);
    }
    (byObject ? entry.usedByObject : entry.usedByLibrary) = true;
  }

  // Elsewhere the start-up code is among the inputs, and refers to it.
  void wantEntryPoint() {
    const LinkLine& line = link_.line;
    if (line.shared || allowsUndefined(link_) || (link_.format != Format::MachO && !line.microsoft)) return;
    if (link_.format == Format::MachO)
      return want(entryOf(line.entry.empty() ? StringRef("_main") : line.entry), true);
    if (!line.entry.empty() && arch_ != "i386") want(entryOf(line.entry), true);
  }

  // A link may have thousands of small libraries, and has few large ones.
  void addLibrary(const LinkInput& input, const Image& library) {
    if (!loaded_.insert(&library).second) return;
    if (library.isCheapToList()) {
      library.symbols->forEach([&](const Symbol& symbol) {
        if (symbol.defined && library.exports(symbol.name)) entryOf(symbol.name).inSmallLibrary = true;
      });
    } else {
      libraries_.push_back(&library);
    }
    if (link_.format != Format::Elf) return;
    for (const Import& import :
         llvm::expectedToOptional(library.symbols->imports()).value_or(std::vector<Import>())) {
      // A versioned import was found in the library that it names.
      if (import.weak || (!import.version.empty() && !lacksDependency(library, import))) continue;
      Entry& entry = entryOf(import.name);
      want(entry, false);
      if (!entry.usedByObject) entry.users.push_back({&input, &library});
    }
  }

  bool lacksDependency(const Image& library, const Import& import) const {
    return import.library >= 0 && llvm::any_of(link_.indirect, [&](const IndirectLibrary& other) {
             return other.image == nullptr &&
                    other.name == library.dependencies[static_cast<size_t>(import.library)].name;
           });
  }

  /// Whether a library has something that is missing at this point of the line.
  bool isNeeded(const Image& library) {
    bool found = false;
    if (library.isCheapToList()) {
      library.symbols->forEach([&](const Symbol& symbol) {
        const Entry* entry = found ? nullptr : byName_[0].lookup(llvm::CachedHashStringRef(symbol.name));
        found = found || (entry != nullptr && entry->isWanted() && library.exports(symbol.name) &&
                          !isInLibrary(*entry));
      });
      return found;
    }
    llvm::erase_if(wanted_, [](const Entry* entry) { return entry->defined || entry->inSmallLibrary; });
    return llvm::any_of(
        wanted_, [&](const Entry* entry) { return library.exports(entry->name) && !isInLibrary(*entry); });
  }

  void addObject(const LinkInput& input, const Image& object) {
    // Only Microsoft's linkers pass over an object that is named twice.
    const bool isNew = loaded_.insert(&object).second;
    if (!isNew && (input.file->binary.archive || link_.line.microsoft)) return;
    result_.objects.push_back({input.place.path, &object});
    forEachExternal(object, [&](Entry& entry, const Symbol& symbol) {
      if (symbol.defined) {
        entry.defined = true;
        entry.exported = entry.exported || symbol.exported;
        if (symbol.weak) return;
        if (entry.definer.image != nullptr) return redefiners_[&entry].push_back({&input, &object});
        entry.definer = {&input, &object};
      } else if (!symbol.weak && !entry.defined) {
        if (!entry.usedByObject) entry.users.clear();
        want(entry, true);
        entry.users.push_back({&input, &object});
        entry.hidden = entry.hidden || symbol.hidden;
      }
    });
  }

  void addFile(const LinkInput& input, std::vector<Object>& dropped) {
    if (!input.file->ok()) result_.sawEverySymbol = false;
    for (const Image& image : input.file->binary.images) {
      if (!takesPart(image)) continue;
      if (image.kind == ImageKind::Object) {
        if (!input.file->binary.archive || input.wholeArchive) addObject(input, image);
      } else if (input.asNeeded && link_.format == Format::Elf && linkerOf(link_) == Linker::Gnu &&
                 !isNeeded(image)) {
        dropped.push_back({&input, &image});
      } else {
        addLibrary(input, image);
        const auto isElsewhere = [](const Dependency& dependency) { return dependency.reexported; };
        if (!input.file->binary.images.back().macho.inlined && llvm::any_of(image.dependencies, isElsewhere))
          result_.sawEverySymbol = false;
      }
    }
  }

  /// Takes from a group's archives what is wanted, and then what that wants.
  void addGroup(llvm::ArrayRef<LinkInput> group) {
    std::vector<Object> dropped;
    for (const LinkInput& input : group) addFile(input, dropped);
    ++group_;
    pending_.clear();
    for (const LinkInput& input : group) {
      for (const Image& member : input.file->binary.images) {
        if (!input.file->binary.archive || loaded_.contains(&member) || !takesPart(member)) continue;
        forEachExternal(member, [&](Entry& entry, const Symbol& symbol) {
          if (!symbol.defined || std::exchange(entry.group, group_) == group_) return;
          entry.member = {&input, &member};
          if (entry.isWanted()) pending_.push_back(&entry);
        });
      }
    }
    do {
      for (; !pending_.empty(); pending_.pop_front()) {
        const Entry& entry = *pending_.front();
        if (entry.isWanted() && entry.group == group_ && !isInLibrary(entry))
          addObject(*entry.member.input, *entry.member.image);
      }
      for (const auto& [input, library] : dropped) {
        if (group.size() > 1 && isNeeded(*library)) addLibrary(*input, *library);
      }
    } while (!pending_.empty());
    for (const Object& library : dropped) {
      if (!loaded_.contains(library.image)) dropped_.push_back(library.image);
    }
  }

  /// Whether a shared library's import has no definition that the library can reach.
  bool isMissedByLibrary(const Entry& entry) const {
    const auto exports = [&](const Image* library) { return library->exports(entry.name); };
    const auto isReached = [&](const Image* library) {
      return exports(library) && llvm::any_of(entry.users, [&](const Object& user) {
               return llvm::any_of(user.image->dependencies,
                                   [&](const Dependency& needed) { return needed.name == library->id; });
             });
    };
    return link_.knowsIndirect && !link_.line.shared && link_.line.checksLibraries && !entry.exported &&
           !entry.users.empty() && !isInLibrary(entry) && llvm::none_of(indirect_, exports) &&
           llvm::none_of(dropped_, isReached);
  }

  void noteIfUndefined(const Entry& entry) {
    const bool ofLibrary = entry.usedByLibrary && !entry.usedByObject;
    if (ofLibrary ? !isMissedByLibrary(entry) : !entry.isWanted() || isInLibrary(entry)) return;
    // All but GNU ld bind an import to a definition that they have loaded, with a warning.
    if (entry.isDllImport && linkerOf(link_) != Linker::Gnu && isDefined(entry.name)) return;
    if (inTable(kDefinedByLinkers, entry.name) ||
        llvm::is_contained(link_.line.mayStayUndefined, entry.name) || hasAlternateName(entry))
      return;
    Undefined& undefined = result_.undefined.emplace_back(
        Undefined{entry.name.str(), {}, entry.hidden, entry.isDllImport, ofLibrary});
    for (const Object& user : entry.users) undefined.users.push_back(user.linked());
  }

  bool hasAlternateName(const Entry& entry) {
    if (!link_.line.microsoft) return false;
    if (!alternates_) {
      alternates_.emplace();
      for (const LinkedImage& object : result_.objects) {
        for (const StringRef pair : directivesOf(*object.image, "alternatename"))
          alternates_->insert(pair.split('=').first);
      }
    }
    return alternates_->contains(entry.name);
  }

  void noteIfDuplicate(const Entry& entry) {
    const auto others = redefiners_.find(&entry);
    if (others == redefiners_.end() || link_.line.allowsDuplicates) return;
    Duplicate duplicate{entry.name.str()};
    const auto addIfStrong = [&](const Object& object) {
      const auto [strong, isNew] = strong_.try_emplace(object.image);
      if (isNew) {
        for (const StringRef name : strongDefinitionsOf(*object.image)) strong->second.insert(name);
      }
      if (strong->second.contains(entry.name)) duplicate.definers.push_back(object.linked());
    };
    addIfStrong(entry.definer);
    llvm::for_each(others->second, addIfStrong);
    // Two import libraries of one DLL have the same glue.
    if (duplicate.definers.size() > 1 &&
        !inTable("__NULL_IMPORT_* __IMPORT_DESCRIPTOR_* \177*", entry.name) &&
        !inTable(kDefinedByLinkers, entry.name))
      result_.duplicates.push_back(std::move(duplicate));
  }

  const Link& link_;
  StringRef arch_;
  Resolution result_;
  std::deque<Entry> entries_;
  llvm::DenseMap<llvm::CachedHashStringRef, Entry*> byName_[2];  ///< plain names, and those of DLL imports
  llvm::DenseMap<const Entry*, std::vector<Object>> redefiners_;
  llvm::DenseMap<const Image*, llvm::DenseSet<StringRef>> strong_;
  std::optional<llvm::DenseSet<StringRef>> alternates_;
  std::deque<const Entry*> pending_;
  std::vector<const Entry*> wanted_;
  size_t group_ = 0;
  llvm::DenseSet<const Image*> loaded_;
  std::vector<const Image*> libraries_;
  std::vector<const Image*> dropped_;
  std::vector<const Image*> indirect_;
};

}  // namespace

Resolution resolveLink(const Link& link, StringRef arch) {
  return Resolver(link, arch).resolve();
}

bool allowsUndefined(const Link& link) {
  return link.line.allowsUndefined.value_or(link.format == Format::Elf && link.line.shared);
}

bool takesPartIn(Format format, StringRef arch, const Image& image) {
  const bool isBitcode = image.kind == ImageKind::Object && image.arch.empty();
  return image.format == format && (archServes(image.arch, arch) || isBitcode);
}

std::string objectName(const Place& place, const Image& image) {
  return image.member.empty() ? fileName(place.path).str()
                              : cat(fileName(place.path), "(", fileName(image.member), ")");
}

std::string LinkedImage::name() const {
  return objectName({&disk(), path}, *image);
}

}  // namespace linkproof
