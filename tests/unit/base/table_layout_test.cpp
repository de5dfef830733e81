#include <gtest/gtest.h>

#include <random>

#include "base/render.h"
#include "base/text.h"

namespace ibsh {
namespace {

List rows_with_guids(std::string_view second_name) {
  return {Record{{"guid", "0x0002c90300de0010"}, {"name", "leaf1"}, {"lid", 1U}},
          Record{{"guid", "0x0002c90300de0020"}, {"name", second_name}, {"lid", 2U}}};
}

TEST(TableLayout, LeavesATableThatFitsAlone) {
  EXPECT_EQ(render_table(rows_with_guids("leaf2"), false, 30), render_table(rows_with_guids("leaf2")));
}

TEST(TableLayout, DropsGuidsFirstUnlessNodesShareAName) {
  EXPECT_TRUE(
      render_table(rows_with_guids("leaf2"), false, 29).starts_with("name   lid\nleaf1    1\nleaf2    2\nLeft out"));
  EXPECT_TRUE(render_table(rows_with_guids("leaf1"), false, 29).starts_with("guid                name\n"));
}

TEST(TableLayout, FitsEachOfSeveralTables) {
  const Value rows = rows_with_guids("leaf2");
  const std::string one = render_table(rows, false, 29);
  EXPECT_EQ(render_table(List{rows, "a remark", rows}, false, 29), one + "a remark\n\n" + one);
}

TEST(TableLayout, NeverShortensTwoNamesToOne) {
  const List rows{Record{{"name", "a-long-name-of-rack-1-in-the-second-hall"}, {"lid", 1U}},
                  Record{{"name", "a-long-name-of-rack-2-in-the-second-hall"}, {"lid", 2U}}};
  const std::string text = render_table(rows, false, 41);
  EXPECT_NE(text.find("rack-1"), std::string::npos) << text;
  EXPECT_NE(text.find("rack-2"), std::string::npos) << text;
}

TEST(TableLayout, AlwaysFitsAndKeepsEveryWordOfAMessage) {
  std::mt19937 random(17);
  const auto word = [&](std::size_t longest) {
    std::string text(1 + random() % longest, 'a');
    for (char& letter : text) letter = static_cast<char>('a' + random() % 26);
    return text;
  };
  for (int round = 0; round < 100; ++round) {
    List rows;
    std::vector<std::string> words;
    for (int row = 0; row < 4; ++row) {
      std::vector<std::string> message(2 + random() % 20);
      for (std::string& each : message) words.push_back(each = word(12));
      rows.emplace_back(Record{{"name", word(38)},
                               {"state", word(8)},
                               {"peer", word(38)},
                               {"count", std::uint64_t{random()}},
                               {"message", join(message, " ")},
                               {"hint", join(message, " ")}});
    }
    const std::size_t width = 40 + random() % 100;
    const std::string text = render_table(rows, false, width);
    for (const std::string_view line : split(text, '\n')) ASSERT_LE(line.size(), width) << text;
    for (const std::string& each : words) ASSERT_NE(text.find(each), text.rfind(each)) << text;
  }
}

}  // namespace
}  // namespace ibsh
