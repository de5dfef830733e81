#include "base/text.h"

#include "base/render.h"
#include "shell/command_words.h"
#include "tests/support/fabrics.h"

namespace ibsh {
namespace {

using testing::ElementsAre;

TEST(Printable, KeepsTextAndEscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("nœud \"7\" [$x] 交换 🙂"), "nœud \"7\" [$x] 交换 🙂");
  EXPECT_EQ(printable("\033]0;x\a\n\x7f"), "\\x1b]0;x\\x07\\x0a\\x7f");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b") << "a C1 control";
  EXPECT_EQ(printable("\xc0\xaf\xed\xa0\x80\xff\xe4\xba"), "\\xc0\\xaf\\xed\\xa0\\x80\\xff\\xe4\\xba")
      << "overlong, surrogate, stray, cut";
}

List sample_rows() {
  return {Record{{"name", "123"}, {"count", ~std::uint64_t{0}}, {"rate", Value()}},
          Record{{"name", "=1+1, \"x\""}, {"count", 7U}, {"rate", List{"4x", "a b"}}}};
}

TEST(Render, JsonKeepsTypesAndUnknowns) {
  std::string json = render_json(sample_rows().front());
  std::erase_if(json, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_EQ(json, R"({"name":"123","count":18446744073709551615,"rate":null})");
}

TEST(Render, CsvQuotesAndDefusesFormulas) {
  EXPECT_EQ(render_csv(sample_rows()), "name,count,rate\n123,18446744073709551615,\n\"'=1+1, \"\"x\"\"\",7,4x {a b}\n");
}

TEST(Render, TablesAlignByCharacterAndMarkUnknowns) {
  const List rows{Record{{"name", "nœud"}, {"n", 100U}, {"state", Value()}},
                  Record{{"name", "a"}, {"n", 7U}, {"state", "Active"}}};
  EXPECT_EQ(render_table(rows), "name    n  state\nnœud  100  ?\na       7  Active\n");
}

TEST(CommandWords, FindsTheInnermostCommandAndUnquotesIt) {
  const auto nested = shell::split_command(R"(puts [llength [ib nodes]]; foreach x {a b} {ib get {a b} "c d" e\ \[f)");
  EXPECT_THAT(nested.before, ElementsAre("ib", "get", "a b", "c d"));
  EXPECT_EQ(nested.last, "e [f");
  const auto open_brace = shell::split_command("ib counters {node1 ml");
  EXPECT_EQ(std::pair(open_brace.last, open_brace.last_start), std::pair(std::string("node1 ml"), std::size_t{12}));
}

}  // namespace
}  // namespace ibsh
