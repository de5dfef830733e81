// The update state machine: what the simulated one rejects, and how a burn treats a lock that it finds.

#include "firmware/update_machine.h"

#include "tests/support/flash_bench.h"

namespace ibsh::test {
namespace {

using namespace std::chrono_literals;
using namespace wire;
using testing::HasSubstr;

class Update : public FlashBench {
 protected:
  template <class Step>
  std::string attempt(Step step) {
    return failure_of([&] { run_one(session->engine(), std::move(step), ""); });
  }

  std::string download(Content image) {
    std::fill_n(image.begin(), sizeof(image::Signature), 0xff);
    attempt(machine.start_download(image::Recipe::smallest_size));
    for (std::size_t offset = 0; offset < image::Recipe::smallest_size; offset += sizeof(Mcda::data))
      attempt(machine.send(offset, std::span(image).subspan(offset, sizeof(Mcda::data))));
    return attempt(machine.verify());
  }

  const Lid lid{device(managed).ports[0].info.base_lid};
  const mgmt::RegisterClient registers{session->engine(), lid, lid};
  firmware::Crew crew{session->engine(), monitor};
  firmware::UpdateMachine machine{crew, registers, 0};
};

TEST_F(Update, TheDeviceRejectsAWrongOrder) {
  ASSERT_EQ(attempt(machine.lock()), "no failure");
  EXPECT_THAT(attempt(machine.verify()), HasSubstr("STATUS"));
  EXPECT_THAT(attempt(machine.activate()), HasSubstr("STATUS"));
  ASSERT_EQ(attempt(machine.start_download(0x100)), "no failure");
  EXPECT_THAT(attempt(machine.send(0x80, Content(0x80))), HasSubstr("STATUS"));
  EXPECT_EQ(attempt(machine.send(0, Content(0x80))), "no failure");
  EXPECT_THAT(attempt(machine.verify()), HasSubstr("digest"));
  EXPECT_EQ(board(managed).pending_version, std::nullopt);
}

TEST_F(Update, TheDeviceRejectsABadImage) {
  attempt(machine.lock());
  Content damaged = new_image;
  damaged[0x15c0] ^= 1U;
  EXPECT_THAT(download(damaged), HasSubstr("format"));
  EXPECT_THAT(download(image::make_up({"MT_0000000999", new_version, 0x24d})), HasSubstr("the device rejected"));
  EXPECT_THAT(attempt(machine.activate()), HasSubstr("STATUS"));
  EXPECT_EQ(download(new_image), "no failure");
}

TEST_F(Update, AnAbandonedLockIsBrokenOnlyAfterAMinute) {
  attempt(machine.lock());
  const auto locked_at = session->simulator().now();
  EXPECT_THAT(cell(ib("fw burn @new.bin managed -dry-run"), "detail"), HasSubstr("lock"));
  EXPECT_EQ(cell(ib("fw burn @new.bin managed -yes"), "outcome"), "updated");
  EXPECT_GT(session->simulator().now() - locked_at, 60s);
}

TEST_F(Update, BreakingALockIsToldEvenWithNothingToBurn) {
  ib("fw burn @new.bin managed -yes");
  attempt(machine.lock());
  EXPECT_THAT(cell(ib("fw burn @new.bin managed -break-lock -dry-run"), "detail"), HasSubstr("would break"));
  EXPECT_THAT(cell(ib("fw burn @new.bin managed -break-lock -yes"), "detail"), HasSubstr("lock was broken"));
}

TEST_F(Update, TheDeviceTakesALockOnlyWithTheHandleThatItTold) {
  const auto lock_with = [&](std::uint32_t handle) {
    return run_one(session->engine(),
                   registers.access(RegisterMethod::write, Mcc{.instruction = Instruction::lock, .handle = handle}), "")
        .ok();
  };
  EXPECT_FALSE(lock_with(0));
  EXPECT_TRUE(lock_with(run_one(session->engine(), registers.read(Mcc{}), "").handle));
}

TEST_F(Update, ALiveLockIsLeftAloneUnlessTheUserSaysOtherwise) {
  attempt(machine.lock());
  const std::uint32_t handle = board(managed).update.handle;
  // Its owner's next command comes while the burn watches.
  monitor.on_warning = [this] { board(managed).update.last_command += 2500ms; };
  const commands::Result refused = ib("fw burn @new.bin managed -yes -keep-going");
  EXPECT_EQ(cell(refused, "outcome"), "untouched");
  EXPECT_THAT(refused.problems.at(0).message, HasSubstr("-break-lock"));
  EXPECT_EQ(board(managed).update.handle, handle);
  EXPECT_EQ(cell(ib("fw burn @new.bin managed -yes -break-lock"), "outcome"), "updated");
}

}  // namespace
}  // namespace ibsh::test
