#include "base/hostlist.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>
#include <set>

namespace ibsh {
namespace {

TEST(Hostlist, KeepsLeadingZerosAndTakesSeveralBrackets) {
  EXPECT_EQ(expand_hostlist("gpu[08-10,020],login1"),
            (std::vector<std::string>{"gpu08", "gpu09", "gpu10", "gpu020", "login1"}));
  EXPECT_EQ(expand_hostlist("r[1-2]n[9-10]"), (std::vector<std::string>{"r1n9", "r1n10", "r2n9", "r2n10"}));
  EXPECT_EQ(compress_hostlist({"gpu010", "login", "gpu009", "gpu012", "gpu009"}), "gpu[009-010,012],login");
}

TEST(Hostlist, ExpandsToWhatWasCompressed) {
  std::mt19937 random(15);
  for (int round = 0; round < 200; ++round) {
    std::set<std::string> names;
    for (int count = 0; count < 30; ++count) {
      const char* stem = random() % 2 == 0 ? "n" : "r1-n";
      const auto number = random() % 15;
      names.insert(fmt::format("{}{:0{}}", stem, number, 1 + random() % 3));
    }
    const auto expanded = expand_hostlist(compress_hostlist({names.begin(), names.end()}));
    EXPECT_EQ(std::set(expanded.begin(), expanded.end()), names);
  }
}

}  // namespace
}  // namespace ibsh
