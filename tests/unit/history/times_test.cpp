#include "history/times.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

namespace ibsh::history {
namespace {

using namespace std::chrono_literals;

/// In Central Europe, a few hours after summer time began.
class Times : public testing::Test {
 protected:
  void SetUp() override {
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
    tzset();
  }
  void TearDown() override {
    unsetenv("TZ");
    tzset();
  }

  std::string read(std::string_view text) const {
    const auto time = try_parse_time(text, now);
    return time ? iso_time(*time) : "none";
  }

  const Timestamp now = std::chrono::sys_days(std::chrono::March / 29 / 2026) + 8h;
};

TEST_F(Times, AreReadAsPeopleTypeThem) {
  const std::map<std::string_view, std::string_view> meanings{
      {"now", "2026-03-29T10:00:00+02:00"},
      {"15m", "2026-03-29T09:45:00+02:00"},
      {" 1H30m ", "2026-03-29T08:30:00+02:00"},
      {"2 hours ago", "2026-03-29T08:00:00+02:00"},
      {"now-1day", "2026-03-28T09:00:00+01:00"},
      {"03:12", "2026-03-29T03:12:00+02:00"},
      {"1:12", "2026-03-29T01:12:00+01:00"},
      {"22:05:09", "2026-03-28T22:05:09+01:00"},
      {"9pm", "2026-03-28T21:00:00+01:00"},
      {"12:30 AM", "2026-03-29T00:30:00+01:00"},
      {"Yesterday", "2026-03-28T00:00:00+01:00"},
      {"yesterday 03:12", "2026-03-28T03:12:00+01:00"},
      {"2026-03-01", "2026-03-01T00:00:00+01:00"},
      {"2026-03-01 03:12", "2026-03-01T03:12:00+01:00"},
      {"2026-03-01T03:12:05.25Z", "2026-03-01T04:12:05+01:00"},
      {"2026-03-01T03:12:05-0500", "2026-03-01T09:12:05+01:00"},
      {"@1772334725", "2026-03-01T04:12:05+01:00"},
  };
  for (const auto& [text, meaning] : meanings) EXPECT_EQ(read(text), meaning) << text;
}

TEST_F(Times, NothingIsGuessed) {
  for (const char* text :
       {"", "15", "m", "15ms", "15 months", "24:00", "3:7", "13pm", "2026-02-30", "03/01/2026", "1.2.3h", "03:12 x"})
    EXPECT_EQ(read(text), "none") << text;
}

TEST_F(Times, WhatIsPrintedReadsBack) {
  std::mt19937 random(1);
  for (int done = 0; done < 1000; ++done) {
    const Timestamp time = now - std::chrono::seconds(random() % 400'000'000);
    EXPECT_EQ(try_parse_time(iso_time(time), now), time);
  }
}

}  // namespace
}  // namespace ibsh::history
