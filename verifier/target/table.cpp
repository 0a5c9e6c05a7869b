#include "target/table.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/ErrorHandling.h>

#include <atomic>
#include <mutex>

namespace linkproof {
namespace {

/// StringRef::split would search for a string, at several times the cost.
StringRef takeUpTo(char end, StringRef& text) {
  const StringRef taken = text.take_front(text.find(end));
  text = text.substr(taken.size() + 1);
  return taken;
}

/// The text from the first line whose name is not less than `name`.
StringRef linesFrom(StringRef text, StringRef name) {
  size_t low = 0;
  for (size_t high = text.size(); low < high;) {
    const size_t start = text.rfind('\n', low + (high - low) / 2) + 1;
    if (text.substr(start, name.size()) < name) {  // what ends a name sorts before any letter
      low = text.find('\n', start) + 1;
    } else {
      high = start;
    }
  }
  return text.substr(low);
}

/// Where each name's rows start. It is made only when searching has cost about as much.
class Index {
 public:
  StringRef rowsOf(StringRef text, StringRef name) {
    constexpr size_t kBytesPerSearch = 600;
    if (searches_.load(std::memory_order_relaxed) < text.size() / kBytesPerSearch) {
      ++searches_;
      return linesFrom(text, name);
    }
    std::call_once(made_, [&] {
      starts_.reserve(text.count('\n'));
      for (StringRef rest = text; !rest.empty();) {
        const size_t start = text.size() - rest.size();
        StringRef line = takeUpTo('\n', rest);
        starts_.try_emplace(takeUpTo('\t', line), start);
      }
    });
    const auto start = starts_.find(name);
    return start == starts_.end() ? StringRef() : text.substr(start->second);
  }

 private:
  std::atomic<size_t> searches_ = 0;
  std::once_flag made_;
  llvm::DenseMap<StringRef, size_t> starts_;
};

StringRef rowsOf(const Table& table, StringRef name) {
  static std::vector<Index> indices(allTables().size());
  return indices[static_cast<size_t>(&table - allTables().begin())].rowsOf(table.text, name);
}

Row takeRow(StringRef& text) {
  Row row;
  StringRef line = takeUpTo('\n', text);
  for (StringRef* field : {&row.name, &row.releases, &row.version, &row.cpus}) *field = takeUpTo('\t', line);
  return row;
}

/// `napi_` for `napi_create_object`, `Py` for `PyLong_FromLong`, `_ZN2v8` for `v8::Object::New`.
StringRef familyOf(StringRef symbol) {
  StringRef rest = symbol;
  if (rest.consume_front("_Z")) {
    size_t length = 0;
    rest = rest.ltrim("NKTVIS");
    return rest.consumeInteger(10, length) || length > rest.size() ? StringRef()
                                                                   : symbol.drop_back(rest.size() - length);
  }
  rest = rest.ltrim('_');
  for (size_t index = 1; index < rest.size(); ++index) {
    if (rest[index] == '_') return symbol.drop_back(rest.size() - index - 1);
    if (llvm::isUpper(rest[index]) && llvm::isLower(rest[index - 1]))
      return symbol.drop_back(rest.size() - index);
  }
  return {};
}

}  // namespace

Span Row::span() const {
  const auto [first, last] = releases.split('-');
  return {Version::parse(first).value_or(Version{}), Version::parse(last).value_or(Version{})};
}

void Table::forEachRow(StringRef symbol, StringRef arch, llvm::function_ref<void(const Row&)> visit) const {
  for (StringRef rest = rowsOf(*this, symbol); !rest.empty() && rest.starts_with(symbol);) {
    const Row row = takeRow(rest);
    if (row.name != symbol) return;
    if (arch.empty() || row.cpus.empty() || llvm::is_contained(llvm::split(row.cpus, ' '), arch)) visit(row);
  }
}

void Table::forEachRowFrom(StringRef prefix, llvm::function_ref<void(const Row&)> visit) const {
  for (StringRef rest = linesFrom(text, prefix); !rest.empty() && rest.starts_with(prefix);)
    visit(takeRow(rest));
}

std::optional<Span> Table::spanOf(StringRef symbol, StringRef arch, StringRef version) const {
  std::optional<Span> earliest;
  forEachRow(symbol, arch, [&](const Row& row) {
    if (!version.empty() && !row.version.empty() && row.version != version) return;
    if (const Span span = row.span(); !earliest || span.first < earliest->first) earliest = span;
  });
  return earliest;
}

std::vector<Version> Table::releases() const {
  std::vector<Version> found;
  forEachRow("@release", "", [&](const Row& row) { found.push_back(row.span().first); });
  llvm::sort(found);
  return found;
}

bool Table::hasFamilyOf(StringRef symbol) const {
  constexpr size_t kSeveral = 5;
  const StringRef family = familyOf(symbol);
  if (family.empty()) return false;
  StringRef rest = linesFrom(text, family);
  for (size_t kin = 0; rest.starts_with(family);) {
    if (familyOf(takeRow(rest).name) == family && ++kin == kSeveral) return true;
  }
  return false;
}

const Table& tableNamed(StringRef name) {
  const auto* table = llvm::find_if(allTables(), [&](const Table& other) { return other.name == name; });
  if (table == allTables().end()) llvm::report_fatal_error(StringRef(cat("this build has no table ", name)));
  return *table;
}

}  // namespace linkproof
