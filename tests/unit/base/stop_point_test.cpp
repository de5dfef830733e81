#include "base/stop_point.h"

#include <gtest/gtest.h>

#include "base/error.h"
#include "base/render.h"

namespace ibsh::test {
namespace {

TEST(StopPoint, StopsEveryRenderingOfALargeResult) {
  const Value large = List(200'000, Value(Record{{"port", 1U}}));
  Monitor monitor;
  monitor.request_stop(Monitor::Stop::lasting);
  const StoppableWork work(monitor);
  EXPECT_THROW(render_table(large), Error);
  EXPECT_THROW(render_table(Value(std::string(200'000, '\n'))), Error);
  EXPECT_THROW(render_json(large), Error);
  EXPECT_THROW(render_csv(large), Error);
}

TEST(StopPoint, LetsSmallWorkAndUninterruptedStepsEnd) {
  Monitor monitor;
  monitor.request_stop();
  const StoppableWork work(monitor);
  EXPECT_EQ(render_csv(List(1, Value(Record{{"port", 1U}}))), "port\n1\n");
  const Monitor::Uninterrupted burn(monitor);
  stop_point(1'000'000);
  EXPECT_TRUE(monitor.is_stop_requested());
}

}  // namespace
}  // namespace ibsh::test
