// The fuzzers' seeds, and the inputs that once broke something.

#include <gtest/gtest.h>

#include <filesystem>

#include "base/read_file.h"
#include "tests/fuzz/targets.h"

namespace ibsh {
namespace {

class Corpus : public testing::TestWithParam<std::string> {};

TEST_P(Corpus, SeedsAreAcceptedAndNothingCrashes) {
  std::size_t seeds = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::path(IBSH_SOURCE "/tests/fuzz/corpus") / GetParam())) {
    const bool is_accepted = fuzz::feed(GetParam(), read_bytes(entry.path(), 1U << 20U));
    if (!entry.path().filename().string().starts_with("seed")) continue;
    EXPECT_TRUE(is_accepted) << entry.path();
    ++seeds;
  }
  EXPECT_GT(seeds, 0);
}

INSTANTIATE_TEST_SUITE_P(All, Corpus,
                         testing::Values("topology", "plan", "target", "snapshot", "tables", "image", "replies",
                                         "settings", "job"));

}  // namespace
}  // namespace ibsh
