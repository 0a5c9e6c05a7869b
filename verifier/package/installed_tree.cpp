// The members of packages at the paths where installers put them, as a tree that loaders can search.
#include <deque>
#include <map>

#include "package/package.h"

namespace linkproof {
namespace {

class InstalledTree final : public Tree {
 public:
  explicit InstalledTree(const std::vector<const Package*>& packages) : first_(*packages.front()) {
    items_["/"] = {};
    for (const Package* package : llvm::reverse(packages)) {
      for (const Member& member : package->contents.members) install(*package, member);
    }
  }

  Status status(const std::string& path) const override {
    const Item* item = follow(path);
    if (item == nullptr) return {};
    return {item->type(), {UINT64_MAX, reinterpret_cast<uintptr_t>(item->contents)}};
  }

  std::optional<std::string> realPath(const std::string& path) const override {
    return followLinks(path, [this](const std::string& next, std::string& target) {
      const auto item = items_.find(next);
      if (item == items_.end()) return EntryType::Absent;
      if (item->second.type() != EntryType::Symlink) return item->second.type();
      target = item->second.contents->linkTarget;
      return isAbsolute(target) ? EntryType::Absent : EntryType::Symlink;
    });
  }

  Expected<std::vector<Entry>> list(const std::string& directory) const override {
    std::vector<Entry> entries;
    if (const Item* item = follow(directory)) {
      for (const auto& child : item->children) {
        entries.push_back({joinPath(directory, fileName(child->first)), child->second.type()});
      }
    }
    return entries;
  }

  Expected<std::string> head(const std::string& path) const override {
    const Item* item = follow(path);
    return item != nullptr && item->contents != nullptr ? item->contents->head : "";
  }

  Expected<std::unique_ptr<llvm::MemoryBuffer>> read(const std::string& path) const override {
    const Item* item = follow(path);
    if (item == nullptr || item->contents == nullptr) return failure("no such file in the package");
    const Member& contents = *item->contents;
    // Of what is no binary and no manifest, only the start was kept.
    if (contents.spool == nullptr) return llvm::MemoryBuffer::getMemBufferCopy(contents.head);
    return contents.read();
  }

  std::string display(const std::string& path) const override {
    const std::string folded = foldedPath(path);
    if (const auto item = items_.find(folded); item != items_.end() && item->second.member != nullptr) {
      return cat(item->second.package->path, "!", item->second.member->name);
    }
    const std::string top = first_.installPath("");
    if (!isWithin(folded, top)) return cat("<install>", folded);
    return cat(first_.path, "!", first_.topMember(), StringRef(folded).substr(top.size()).ltrim('/'));
  }

 private:
  struct Item {
    const Package* package = nullptr;
    const Member* member = nullptr;    ///< null for a directory that no member names
    const Member* contents = nullptr;  ///< differs from `member` for a hard link
    std::vector<const std::pair<const std::string, Item>*> children;

    EntryType type() const { return contents != nullptr ? contents->type : EntryType::Directory; }
  };

  Item& itemAt(const std::string& path) {
    auto [item, isNew] = items_.try_emplace(path);
    for (auto child = item; isNew;) {
      const auto parent = items_.try_emplace(parentPath(child->first).str());
      parent.first->second.children.push_back(&*child);
      std::tie(child, isNew) = parent;
    }
    return item->second;
  }

  void install(const Package& package, const Member& member) {
    const Member* contents = &member;
    if ((member.hardLink || member.type == EntryType::Symlink) && package.links() == Links::Dropped) return;
    if (member.type == EntryType::Symlink && package.links() == Links::WrittenAsText)
      contents = &texts_.emplace_back(Member{.name = member.name, .head = member.linkTarget});
    if (member.hardLink) {
      const auto original = items_.find(package.installPath(member.linkTarget));
      if (original == items_.end()) return;
      contents = original->second.contents;
    }
    Item& item = itemAt(package.installPath(member.name));
    item.package = &package;
    item.member = &member;
    item.contents = contents;
  }

  const Item* follow(const std::string& path) const {
    const std::optional<std::string> real = realPath(path);
    return real ? &items_.at(*real) : nullptr;
  }

  const Package& first_;
  std::map<std::string, Item> items_;
  std::deque<Member> texts_;  ///< what symlinks became
};

}  // namespace

std::unique_ptr<Tree> installedTree(const std::vector<const Package*>& packages) {
  return std::make_unique<InstalledTree>(packages);
}

}  // namespace linkproof
