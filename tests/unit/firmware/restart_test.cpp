// Restarts: what must be back before the next switch goes, and what the user is shown meanwhile.

#include "tests/support/flash_bench.h"

namespace ibsh::test {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;

class Restart : public FlashBench {
 protected:
  /// Runs a command once, when a restart is first waited for.
  void while_restarting(std::string command) {
    monitor.on_task = [this, command = std::move(command), is_done = false](std::string_view task) mutable {
      if (task.starts_with("restarting") && !std::exchange(is_done, true)) ib(command);
    };
  }
};

TEST_F(Restart, ALinkThatComesBackWorseStopsTheNextSwitch) {
  while_restarting("sim degrade managed/1 1x");
  const std::string failure = failure_of([&] { ib("fw burn @new.bin hub managed -yes -reset"); });
  EXPECT_THAT(failure, HasSubstr("port 1 runs at 1xSDR, not 4xSDR"));
  EXPECT_THAT(failure, HasSubstr("not restarted, since managed did not finish"));
  EXPECT_EQ(board(managed).version, new_version);
  EXPECT_EQ(board(hub).version, old_version);
}

TEST_F(Restart, ALinkThatStaysDownIsNamed) {
  while_restarting("sim pull hub/3");
  EXPECT_THAT(failure_of([&] { ib("fw burn @new.bin hub -yes -reset"); }),
              HasSubstr("not all of its 4 links are back: port 3 is down"));
}

TEST_F(Restart, AnSmThatStopsDuringTheBurnPreventsIt) {
  monitor.stop = sim::Trigger{5};
  monitor.on_stop = [this] { ib("sim sm off"); };
  const commands::Result result = ib("fw burn @new.bin managed -yes -reset -keep-going");
  EXPECT_THAT(cell(result, "detail"), HasSubstr("waits for a restart; not restarted: no master SM"));
  session->simulator().wait(60s);
  EXPECT_EQ(board(managed).version, old_version);
}

TEST_F(Restart, ProgressTellsTheTimeLeft) {
  std::vector<std::string> tasks;
  monitor.on_task = [&](std::string_view task) { tasks.emplace_back(task); };
  // 44 blocks for each switch, one switch after the other, of which 11 have gone after a second.
  ib("sim delay 100");
  ib("fw burn @new.bin managed hub -yes -reset");
  EXPECT_THAT(tasks, Contains(ContainsRegex("burning managed \\(about [78] s left\\)")));
  EXPECT_THAT(tasks, Contains(ContainsRegex("restarting hub \\(2 of 2, about 2[0-9] s left\\)")));
}

}  // namespace
}  // namespace ibsh::test
