// Every method of burning meets every fault at every step. What it then claims must be what the chip holds.

#include "tests/support/flash_bench.h"

namespace ibsh::test {
namespace {

using namespace std::chrono_literals;

enum class Way { managed, managed_with_reset, sector, i2c, mfba };
enum class Fault { lost_request, lost_reply, lost_power, forgotten_write, ctrl_c };

struct Case {
  Way way;
  Fault fault;
  bool is_lasting = false;
  unsigned retries = 3;
};

std::ostream& operator<<(std::ostream& out, const Case& each) {
  constexpr std::array ways{"Managed", "Reset", "Sector", "I2c", "Mfba"};
  constexpr std::array faults{"LostRequest", "LostReply", "LostPower", "ForgottenWrite", "CtrlC"};
  return out << ways.at(static_cast<std::size_t>(each.way)) << faults.at(static_cast<std::size_t>(each.fault))
             << (each.is_lasting ? "Lasting" : "") << (each.retries == 0 ? "NoRetries" : "");
}

class Burn : public FlashBench, public testing::WithParamInterface<Case> {
 protected:
  Burn() {
    // Three sectors in two banks, the last of them only in part.
    Content raw(way == Way::sector ? 0x900 : 0x50);
    std::ranges::generate(raw, [noise = std::minstd_rand(static_cast<unsigned>(raw.size()))]() mutable {
      return static_cast<std::uint8_t>(noise());
    });
    if (way == Way::mfba) {
      board(managed).flash().write(0x200, Content(0x100, 0));
      ib("fw backup @raw.bin dr:0,1,2 -size 1K");
      raw = read(board(managed).flash(), 0, wire::Mfbe::sector_size);
    } else {
      save("raw.bin", raw);
    }
    power_on();
    before = wanted = held();
    std::ranges::copy(is_managed() ? std::span(new_image).first(wanted.size()) : std::span(std::as_const(raw)),
                      wanted.begin());
  }

  bool is_managed() const { return way == Way::managed || way == Way::managed_with_reset; }

  /// For a managed device, the image that it would boot.
  Content held() {
    sim::Board& chip = board(target);
    if (way == Way::i2c) return read(chip.eeprom, 0, 0x100);
    return read(chip.flash(), chip.boot_slot, image::Recipe::smallest_size);
  }

  std::string_view command() const {
    switch (way) {
      case Way::managed: return "fw burn @new.bin dr:0,1,2 -yes";
      case Way::managed_with_reset: return "fw burn @new.bin managed -yes -reset";
      case Way::sector:
        return "fw burn @raw.bin dr:0,1,3 -yes -method sector -sector-size 1K -bank-size 2K -block-size 128 "
               "-backup-dir @";
      case Way::i2c: return "fw burn @raw.bin dr:0,1,3 -yes -method i2c -backup-dir @";
      case Way::mfba: break;
    }
    return "fw restore @raw.bin dr:0,1,2 -yes -backup-dir @";
  }

  std::optional<sim::Trigger>& trigger() {
    switch (GetParam().fault) {
      case Fault::lost_request: return device(target).faults.lost_request;
      case Fault::lost_reply: return device(target).faults.lost_reply;
      case Fault::lost_power: return device(target).faults.lost_power;
      case Fault::forgotten_write: return board(target).forgotten_write;
      case Fault::ctrl_c: break;
    }
    return monitor.stop;
  }

  /// Returns whether the run claimed success.
  bool run_and_judge() {
    commands::Result result;
    if (failure_of([&] { result = ib(command()); }) != "no failure") {
      EXPECT_EQ(session->engine().statistics().changes, 0)
          << "it failed as a whole, and so claims to have done nothing";
      return false;
    }
    const std::string outcome = cell(result, "outcome");
    SCOPED_TRACE(outcome + ": " + cell(result, "detail"));
    EXPECT_TRUE(outcome != "updated" || held() == wanted);
    EXPECT_TRUE(outcome != "incomplete" || held() != wanted);
    EXPECT_TRUE(outcome != "untouched" || held() == before || (result.problems.empty() && held() == wanted));
    EXPECT_TRUE(!is_managed() || held() == before || held() == wanted) << "it could not boot";
    EXPECT_EQ(*result.value.as<List>()->front().find("ok")->as<bool>(), result.problems.empty());
    if (!result.problems.empty()) return false;
    EXPECT_TRUE(held() == wanted);
    EXPECT_TRUE(way != Way::managed_with_reset || board(target).version == new_version);
    expect_released();
    return true;
  }

  void expect_released() {
    EXPECT_FALSE(board(target).is_flash_open);
    EXPECT_EQ(board(target).update.state, wire::UpdateState::idle);
  }

  const Way way = GetParam().way;
  const model::NodeId target = way == Way::sector || way == Way::i2c ? legacy : managed;
  Content before;
  Content wanted;
};

TEST_P(Burn, NeverClaimsMoreThanTheChipHoldsAndASecondRunCompletes) {
  const auto [_, fault, is_lasting, retries] = GetParam();
  std::size_t step = 0;
  std::size_t successes = 0;
  for (; !HasFailure(); ++step) {
    SCOPED_TRACE(fmt::format("at step {}", step));
    power_on(retries);
    trigger() = sim::Trigger{step, is_lasting};
    const bool has_succeeded = run_and_judge();
    const bool was_spared = trigger() && trigger()->spared > 0;
    trigger().reset();
    if (was_spared) {
      EXPECT_TRUE(has_succeeded);
      break;
    }
    successes += has_succeeded ? 1 : 0;
    if (fault == Fault::ctrl_c || fault == Fault::forgotten_write) expect_released();
    monitor.request_stop(Monitor::Stop::none);
    session->simulator().wait(20s);
    EXPECT_TRUE(run_and_judge()) << "the second run";
  }
  EXPECT_GE(step, 5);
  const bool is_one_loss = !is_lasting && retries > 0 && (fault == Fault::lost_request || fault == Fault::lost_reply);
  if (is_one_loss) {
    EXPECT_EQ(successes, step) << "one lost MAD should cost only time";
  }
}

TEST_F(FlashBench, WhatFollowsAFileInItsLastSectorIsKeptOrSaidToBeLost) {
  const Content before = read(board(legacy).flash(), 0, 0x400);
  save("short.bin", Content(0x10, 0x55));
  const std::string_view burn =
      "fw burn @short.bin legacy -yes -method sector -sector-size 1K -bank-size 2K -backup-dir @";
  board(legacy).forgotten_write = sim::Trigger{0, true};
  const commands::Result failed = ib(burn);
  EXPECT_THAT(cell(failed, "detail"), testing::ContainsRegex("restore .* first"));
  board(legacy).forgotten_write.reset();
  ib(fmt::format("fw restore {} legacy -yes -backup-dir @", cell(failed, "backup")));
  EXPECT_EQ(cell(ib(burn), "outcome"), "updated");
  EXPECT_EQ(read(board(legacy).flash(), 0x10, 0x3f0), Content(before.begin() + 0x10, before.end()));
}

TEST_F(FlashBench, IfTheShellItselfFailsEachTargetStillGetsItsOutcome) {
  monitor.stop = sim::Trigger{5};
  monitor.on_stop = [this] { session->engine().after({}, [] { fail(ErrorKind::io, "cannot receive"); }); };
  const commands::Result result = ib("fw burn @new.bin managed hub -yes");
  EXPECT_EQ(cell(result, "outcome"), "incomplete");
  ASSERT_EQ(result.problems.size(), 2);
  EXPECT_THAT(result.problems[1].message, testing::StartsWith("untouched: cannot receive"));
}

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const Way way : {Way::managed, Way::managed_with_reset, Way::sector, Way::i2c, Way::mfba}) {
    for (const Fault fault : {Fault::lost_request, Fault::lost_reply, Fault::forgotten_write})
      cases.insert(cases.end(), {{way, fault}, {way, fault, true}});
    cases.insert(cases.end(), {{way, Fault::lost_reply, false, 0}, {way, Fault::lost_power}, {way, Fault::ctrl_c}});
  }
  return cases;
}

INSTANTIATE_TEST_SUITE_P(All, Burn, testing::ValuesIn(all_cases()));

}  // namespace
}  // namespace ibsh::test
