#include "image/export_trie.h"

#include <llvm/BinaryFormat/MachO.h>

#include "base/bytes.h"

namespace linkproof {

std::optional<Export> findInTrie(StringRef trie, StringRef name) {
  Cursor node(trie);
  // Apple's newer linker gives a node an empty last edge, which takes all that the others do not. A
  // long run of them is a cycle.
  constexpr size_t kEmptyEdges = 16;
  for (size_t emptyEdges = 0; !name.empty() || Cursor(node).leb128() == 0;) {
    node.skip(node.leb128());
    const size_t before = name.size();
    std::optional<uint64_t> child;
    for (auto edges = node.read<uint8_t>(); edges > 0 && !child; --edges) {
      const StringRef label = node.string();
      const uint64_t offset = node.leb128();
      if (!node.failed() && name.consume_front(label)) child = offset;
    }
    emptyEdges = name.size() == before ? emptyEdges + 1 : 0;
    if (!child || emptyEdges > kEmptyEdges) return std::nullopt;
    node = Cursor(trie, *child);
  }
  node.leb128();
  if ((node.leb128() & llvm::MachO::EXPORT_SYMBOL_FLAGS_REEXPORT) == 0) return Export{};
  const auto ordinal = static_cast<int32_t>(node.leb128() & 0xFFFF);
  return Export{.library = ordinal - 1, .forwardedName = node.string()};
}

void forEachInTrie(StringRef trie, SymbolVisitor visit) {
  struct Branch {
    uint64_t offset;
    size_t prefixSize;
    StringRef label;
  };
  std::vector<Branch> pending = {{0, 0, ""}};
  std::vector<bool> visited(trie.size());
  std::string name;
  while (!pending.empty()) {
    const Branch branch = pending.back();
    pending.pop_back();
    if (branch.offset >= trie.size() || visited[branch.offset]) continue;
    visited[branch.offset] = true;
    name.resize(branch.prefixSize);
    name += std::string_view(branch.label);
    if (name.size() > limits::kNameBytes) continue;

    Cursor node(trie, branch.offset);
    const uint64_t terminalSize = node.leb128();
    if (terminalSize != 0) {
      const uint64_t flags = Cursor(node).leb128();
      visit({.name = name, .weak = (flags & llvm::MachO::EXPORT_SYMBOL_FLAGS_WEAK_DEFINITION) != 0});
    }
    node.skip(terminalSize);
    for (auto edges = node.read<uint8_t>(); edges > 0 && !node.failed(); --edges) {
      const StringRef label = node.string();
      pending.push_back({node.leb128(), name.size(), label});
    }
  }
}

}  // namespace linkproof
