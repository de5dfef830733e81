// Every way of burning meets every fault at every step. What it then claims must be what the chip holds.

#include "tests/support/flash_bench.h"

namespace ibsh::test {
namespace {

using namespace std::chrono_literals;

enum class Way {
  managed,
  managed_with_reset,
  managed_over_pending,  ///< after withdrawing the image that waits
  direct,
  restore,  ///< of the first image, after the second has booted
  restore_over_pending,
  in_place,
  sector,
  i2c
};
enum class Fault { lost_request, lost_reply, lost_power, forgotten_write, ctrl_c };

struct Case {
  Way way;
  Fault fault;
  bool is_lasting = false;
  unsigned retries = 3;
};

std::ostream& operator<<(std::ostream& out, const Case& each) {
  constexpr std::array ways{
      "Managed", "Reset", "ManagedOverPending", "Direct", "Restore", "RestoreOverPending", "InPlace", "Sector", "I2c"};
  constexpr std::array faults{"LostRequest", "LostReply", "LostPower", "ForgottenWrite", "CtrlC"};
  return out << ways.at(static_cast<std::size_t>(each.way)) << faults.at(static_cast<std::size_t>(each.fault))
             << (each.is_lasting ? "Lasting" : "") << (each.retries == 0 ? "NoRetries" : "");
}

class Burn : public FlashBench, public testing::WithParamInterface<Case> {
 protected:
  Burn() {
    if (way == Way::in_place) {
      wanted = next_images().front();
      ib("fw backup @old.bak direct -size 4K");
      board(direct).flash().write(0x200, Content(0x100, 0));
    } else if (is_raw()) {
      // Three sectors in two banks, the last of them only in part.
      Content raw(way == Way::sector ? 0x900 : 0x50);
      std::ranges::generate(raw, [noise = std::minstd_rand(static_cast<unsigned>(raw.size()))]() mutable {
        return static_cast<std::uint8_t>(noise());
      });
      save("raw.bin", raw);
      wanted = next_images().front();
      std::ranges::copy(raw, wanted.begin());
    } else if (way == Way::restore || way == Way::restore_over_pending) {
      wanted = next_images().front();
      ib("fw backup @old.bak direct -size 8K");
      ib("fw burn @fs3.bin direct -yes");
      if (way == Way::restore) board(direct).restart(session->simulator().now());
    } else {
      const sim::Board factory = board(target);
      ib(way == Way::direct ? "fw burn @fs3.bin direct -yes" : "fw burn @new.bin managed -yes");
      wanted = next_images().front();
      board(target) = factory;
    }
    if (way == Way::managed_over_pending) {
      board(managed).traits = {.is_secured = true, .refuses_while_pending = true};
      save("between.bin", image::make_up({"MT_0000000063", {27, 2010, 1}, wire::chip::quantum}));
      ib("fw burn @between.bin managed -yes");
    }
    start = board(target);
    before = next_images().front();
    own_data = device_data();
  }

  static model::NodeId target_of(Way chosen) {
    if (chosen >= Way::sector) return legacy;
    return chosen >= Way::direct ? direct : managed;
  }

  bool is_raw() const { return way >= Way::in_place; }

  Content image_at(std::size_t slot) { return read(board(target).flash(), slot, image::Recipe::smallest_size); }

  /// What boots after a power cut, and what after a soft reset. For a raw way, just the bytes.
  std::vector<Content> next_images() {
    sim::Board& chip = board(target);
    if (way == Way::i2c) return {read(chip.eeprom, 0, 0x100)};
    if (is_raw()) return {image_at(0)};
    const auto cold = chip.first_magic();
    return {cold ? image_at(*cold) : Content(), image_at(chip.boot_pointer.value_or(cold.value_or(0)))};
  }

  Content device_data() {
    constexpr std::size_t size = 2 * image::sector_size;
    sim::Memory& flash = board(target).flash();
    return read(flash, (target == direct ? 0x800000 : flash.size()) - size, size);
  }

  std::string_view command() const {
    switch (way) {
      case Way::managed_with_reset: return "fw burn @new.bin managed -yes -reset";
      case Way::direct: return "fw burn @fs3.bin dr:0,1,4 -yes";
      case Way::restore:
      case Way::restore_over_pending: return "fw restore @old.bak dr:0,1,4 -yes -backup-dir @";
      case Way::in_place: return "fw restore @old.bak dr:0,1,4 -yes -in-place -backup-dir @";
      case Way::sector:
        return "fw burn @raw.bin dr:0,1,3 -yes -method sector -sector-size 1K -bank-size 2K -block-size 128 "
               "-backup-dir @";
      case Way::i2c: return "fw burn @raw.bin dr:0,1,3 -yes -method i2c -backup-dir @";
      default: return "fw burn @new.bin dr:0,1,2 -yes";
    }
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

  void expect_bootable(const std::vector<Content>& next) {
    for (const Content& image : next)
      EXPECT_TRUE(image == before || image == wanted || image == running) << "it could not boot";
    EXPECT_TRUE(device_data() == own_data);
  }

  /// Returns whether the run claimed success.
  bool run_and_judge() {
    const std::vector<Content> earlier = next_images();
    const std::uint64_t changes = session->engine().statistics().changes;
    commands::Result result;
    if (failure_of([&] { result = ib(fmt::format("{} -keep-going", command())); }) != "no failure") {
      EXPECT_EQ(session->engine().statistics().changes, changes)
          << "it failed as a whole, and so claims to have done nothing";
      return false;
    }
    const std::string outcome = cell(result, "outcome");
    SCOPED_TRACE(outcome + ": " + cell(result, "detail"));
    const std::vector<Content> next = next_images();
    const auto right = std::ranges::count(next, wanted);
    EXPECT_TRUE(outcome != "updated" || right == std::ssize(next));
    EXPECT_TRUE(outcome != "incomplete" || right == 0);
    EXPECT_TRUE(outcome != "untouched" || next == earlier);
    if (!is_raw()) expect_bootable(next);
    EXPECT_EQ(*result.value.as<List>()->front().find("ok")->as<bool>(), result.problems.empty());
    if (!result.problems.empty()) return false;
    EXPECT_EQ(right, std::ssize(next));
    EXPECT_TRUE(way != Way::managed_with_reset || board(target).version == new_version);
    expect_released();
    return true;
  }

  void expect_released() {
    EXPECT_FALSE(board(target).is_flash_open);
    EXPECT_EQ(board(target).update.state, wire::UpdateState::idle);
  }

  const Way way = GetParam().way;
  const model::NodeId target = target_of(way);
  sim::Board start;
  Content before;
  Content wanted;
  const Content running = image_at(0);  ///< a withdrawal goes back to it
  Content own_data;
};

TEST_P(Burn, NeverClaimsMoreThanTheChipHoldsAndASecondRunCompletes) {
  const auto [_, fault, is_lasting, retries] = GetParam();
  std::size_t step = 0;
  std::size_t successes = 0;
  for (; !HasFailure(); ++step) {
    SCOPED_TRACE(fmt::format("at step {}", step));
    power_on(retries);
    // A board's environment points into its own session, and the first one has gone.
    start.environment = board(target).environment;
    board(target) = start;
    trigger() = sim::Trigger{step, is_lasting};
    const bool has_succeeded = run_and_judge();
    const bool was_spared = trigger() && trigger()->spared > 0;
    trigger().reset();
    if (was_spared) {
      EXPECT_TRUE(has_succeeded);
      break;
    }
    if (fault == Fault::ctrl_c || fault == Fault::forgotten_write) expect_released();
    successes += has_succeeded ? 1 : 0;
    if (has_succeeded) continue;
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
      "fw burn @short.bin legacy -yes -keep-going -method sector -sector-size 1K -bank-size 2K -backup-dir @";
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
  EXPECT_THAT(failure_of([&] { ib("fw burn @new.bin managed hub -yes"); }),
              testing::ContainsRegex("managed.*: incomplete: cannot receive.*hub.*: untouched: cannot receive"));
}

TEST_F(FlashBench, ALidThatPassesToAnotherDeviceInMidBurnGetsNoEraseAndNoActivation) {
  for (const model::NodeId target : {managed, direct}) {
    power_on();
    monitor.stop = sim::Trigger{5};
    monitor.on_stop = [&] { device(target).node_info.node_guid = 0xbad; };
    const commands::Result result =
        ib(target == direct ? "fw burn @fs3.bin direct -yes -keep-going" : "fw burn @new.bin managed -yes -keep-going");
    EXPECT_THAT(cell(result, "detail"), testing::HasSubstr("now leads to another node"));
    EXPECT_EQ(board(target).first_magic(), 0);
    EXPECT_EQ(board(target).boot_pointer, 0);
  }
}

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const Way way : {Way::managed, Way::managed_with_reset, Way::sector, Way::i2c}) {
    for (const Fault fault : {Fault::lost_request, Fault::lost_reply, Fault::forgotten_write})
      cases.insert(cases.end(), {{way, fault}, {way, fault, true}});
    cases.insert(cases.end(), {{way, Fault::lost_reply, false, 0}, {way, Fault::lost_power}, {way, Fault::ctrl_c}});
  }
  // These have hundreds of steps. Silence from a step on leaves the flash as a power cut there would.
  for (const Way way : {Way::managed_over_pending, Way::direct, Way::restore, Way::restore_over_pending}) {
    cases.insert(cases.end(), {{way, Fault::lost_reply, true}, {way, Fault::lost_power}});
    if (way != Way::restore) cases.push_back({way, Fault::lost_reply});
    if (way != Way::restore_over_pending) cases.push_back({way, Fault::forgotten_write, true});
  }
  cases.insert(cases.end(), {{Way::direct, Fault::forgotten_write},
                             {Way::direct, Fault::ctrl_c},
                             {Way::in_place, Fault::lost_reply, true},
                             {Way::in_place, Fault::lost_power}});
  return cases;
}

INSTANTIATE_TEST_SUITE_P(All, Burn, testing::ValuesIn(all_cases()));

}  // namespace
}  // namespace ibsh::test
