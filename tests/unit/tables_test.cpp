#include <gmock/gmock.h>

#include "package/version_range.h"
#include "target/table.h"

namespace linkproof {
namespace {

TEST(Tables, EveryRowIsInOrderAndCanBeFound) {
  ASSERT_GT(allTables().size(), 30U);
  for (const Table& table : allTables()) {
    StringRef previous;
    table.forEachRowFrom("", [&](const Row& row) {
      if (row.name.starts_with("#")) return;
      EXPECT_TRUE(previous <= row.name && table.has(row.name)) << table.name.str() << ": " << row.name.str();
      EXPECT_TRUE(row.releases.empty() || row.span().first) << table.name.str() << ": " << row.name.str();
      previous = row.name;
    });
    EXPECT_FALSE(table.has("~past the end")) << table.name.str();
    EXPECT_TRUE(table.text.contains("# Licence")) << table.name.str();
  }
}

TEST(VersionRange, GivesTheOldestAndNewestThatItAdmits) {
  const std::tuple<const char*, size_t, const char*> ranges[] = {
      {">=18", 1, "18.0-"},
      {">= 10.16.0 <21", 1, "10.0-20.0"},
      {"^18.17.0 || ^20.3.0 || >=21.0.0", 1, "18.0-"},
      {"20.x || 22.x", 1, "20.0-22.0"},
      {"16 - 20", 1, "16.0-20.0"},
      {"v18", 1, "18.0-18.0"},
      {"*", 1, ""},
      {"<20", 1, ""},
      {">=3.9,<3.10.0a0", 2, "3.9-3.9"},
      {">=3.9,<4.0", 2, "3.9-"},
      {">=2.17,<3.0.a0", 2, "2.17-"},
      {"3.12.*", 2, "3.12-3.12"},
      {">=3.8,!=3.9.7", 2, "3.8-"}};
  for (const auto& [range, parts, expected] : ranges) {
    const std::optional<Span> span = spanOfRange(range, parts);
    EXPECT_EQ(span ? cat(span->first.str(), "-", span->last ? span->last.str() : "") : "", expected) << range;
  }
}

}  // namespace
}  // namespace linkproof
