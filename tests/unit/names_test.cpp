#include <gmock/gmock.h>

#include "image/demangle.h"
#include "image/export_trie.h"
#include "image/name.h"
#include "report/names.h"

namespace linkproof {
namespace {

using testing::ElementsAre;

TEST(Name, HasScopesBaseAndParameters) {
  const Name name = parseSymbol(Format::MachO, "__ZNK1n3BoxISt4pairIiiEE3getIlEEvT_");
  EXPECT_THAT(name.scopes, ElementsAre("n", "Box<std::pair<int, int>>"));
  EXPECT_EQ(name.base, "get<long>");
  EXPECT_EQ(name.parameters, "(long) const");
  EXPECT_EQ(name.key(), "get");
}

TEST(Name, AnOperatorsBracketsOpenNoTemplate) {
  const Name name = parseSymbol(Format::Elf, "_ZN1n1CltERKS0_");
  EXPECT_EQ(name.base, "operator<");
  EXPECT_EQ(name.key(), "C");
}

TEST(Demangle, ANameThatExpandsWithoutEndStaysMangled) {
  // Each level is a pair of the one before.
  std::string name = "_Z1f1PIiiE";
  for (const char level : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    name += cat("S_IS", std::string(1, level), "_S", std::string(1, level), "_E");
  EXPECT_EQ(demangled(name), name);
  EXPECT_EQ(demangled(name.substr(0, 20)), "f(P<int, int>, P<P<int, int>, P<int, int>>)");
}

TEST(Demangle, ANameThatNestsTooDeeplyStaysMangled) {
  const std::string name = "_Z1f" + std::string(100'000, 'P') + "i";
  EXPECT_EQ(demangled(name), name);
}

TEST(ExportTrie, AnEmptyEdgeTakesWhatTheOthersDoNot) {
  // "a" leads to a node with the edges "b" and "". The second leads to an export with the edge "c".
  const std::string trie(
      "\0\1a\0\5"
      "\0\2b\0\23\0\14"
      "\2\0\0\1c\0\23"
      "\2\0\0\0",
      23);
  for (const StringRef name : {"a", "ab", "ac"}) EXPECT_TRUE(findInTrie(trie, name)) << name.str();
  for (const StringRef name : {"", "ad", "abc"}) EXPECT_FALSE(findInTrie(trie, name)) << name.str();
}

TEST(ExportTrie, ACycleEnds) {
  const std::string trie("\0\1\0\0", 4);
  EXPECT_FALSE(findInTrie(trie, "a"));
}

TEST(Printable, KeepsLettersAndEscapesTheRest) {
  EXPECT_EQ(printable("é\n\x1b\xff\xC2\x9B"), R"(é\x0a\x1b\xff\xc2\x9b)");
}

}  // namespace
}  // namespace linkproof
