#include "report/traffic.h"

#include "readings/counters.h"
#include "tests/support/fabrics.h"
#include "tests/support/readings.h"

namespace ibsh::report {
namespace {

using namespace std::chrono_literals;
using model::PortRef;
using testing::ElementsAre;

/// Four hosts on a switch, read twice, two seconds apart. Every counter starts at 1000 and stays there.
class Traffic : public testing::Test {
 protected:
  Traffic() {
    for (const model::Link& link : before.links()) {
      for (const PortRef end : {link.a, link.b}) {
        for (std::size_t i = 0; i < wire::counter_count; ++i) later[end].values.set(i, model::CounterValue{1000});
      }
    }
    test::set_rows(before, later);
    for (auto& entry : later) entry.second.read_at += 2s;
    test::set_rows(after, later);
  }

  static PortRef leaf(PortNumber port) { return {0, port}; }
  static PortRef host(model::NodeId number) { return {number, 1}; }

  void set(PortRef at, std::string_view counter, model::CounterValue value) {
    later.at(at).values.set(wire::counter_index(counter), value);
    test::set_rows(after, later);
  }

  LinkRates first() const { return link_rates(before, after).front(); }

  std::vector<unsigned> ports(Measure measure, std::size_t count) const {
    std::vector<unsigned> numbers;
    for (const LinkRates& link : top_links(link_rates(before, after), measure, count)) numbers.push_back(link.at.port);
    return numbers;
  }

  model::Fabric before = test::topology(
      "Switch 4 \"s\"\n[1] \"a\"[1] # 4xHDR\n[2] \"b\"[1]\n[3] \"c\"[1]\n[4] \"d\"[1]\nHca 1 \"a\"\n[1] \"s\"[1]\n"
      "Hca 1 \"b\"\n[1] \"s\"[2]\nHca 1 \"c\"\n[1] \"s\"[3]\nHca 1 \"d\"\n[1] \"s\"[4]\n");
  model::Fabric after = before;
  std::map<PortRef, readings::Counters> later;
};

TEST_F(Traffic, IsPerSecondAndAShareOfTheLinksRate) {
  set(leaf(1), "rcv_bytes", {25'000'001'000});
  set(leaf(1), "symbol_errors", {1004});
  set(host(1), "rcv_errors", {1002});
  set(host(1), "xmit_wait", {1600});
  const LinkRates link = first();
  EXPECT_EQ(link.xmit_bytes, 0);
  EXPECT_EQ(link.rcv_bytes, 12.5e9);
  EXPECT_EQ(link.utilization, 50);
  EXPECT_EQ(link.peer_xmit_wait, 300);
  EXPECT_EQ(link.errors, 3);
  EXPECT_THAT(link.notes, ElementsAre("symbol_errors at s/1", "rcv_errors at a/1"));
}

TEST_F(Traffic, AResetVoidsItsPortAndTheOtherEndStandsIn) {
  set(leaf(1), "rcv_bytes", {10});
  set(leaf(1), "xmit_wait", {5000});
  set(host(1), "xmit_bytes", {1800});
  const LinkRates link = first();
  EXPECT_EQ(link.rcv_bytes, 400);
  EXPECT_EQ(link.xmit_wait, std::nullopt);
  EXPECT_EQ(link.errors, std::nullopt);
  EXPECT_THAT(link.notes, ElementsAre("s/1 was reset"));
}

TEST_F(Traffic, AStuckCounterIsNotZero) {
  set(leaf(1), "symbol_errors", {1000, true});
  set(leaf(1), "xmit_bytes", {2000, true});
  set(host(1), "rcv_bytes", {2000, true});
  const LinkRates link = first();
  EXPECT_EQ(link.errors, std::nullopt);
  EXPECT_EQ(link.xmit_bytes, std::nullopt);
  EXPECT_EQ(link.utilization, std::nullopt);
}

TEST_F(Traffic, AnUnreadEndLeavesErrorsUnknownAndRanksAboveACleanLink) {
  later.erase(host(3));
  test::set_rows(after, later);
  EXPECT_EQ(link_rates(before, after)[2].errors, std::nullopt);
  EXPECT_THAT(ports(Measure::errors, 2), ElementsAre(3, 1));
}

TEST_F(Traffic, EachMeasureHasItsOrderAndAShareOfTheMixedList) {
  set(leaf(1), "xmit_bytes", {5000});
  set(leaf(2), "rcv_bytes", {9000});
  set(host(3), "xmit_wait", {1001});
  set(host(4), "link_downed", {1001});
  EXPECT_THAT(ports(Measure::traffic, 2), ElementsAre(2, 1));
  EXPECT_THAT(ports(Measure::congestion, 1), ElementsAre(3));
  EXPECT_THAT(ports(Measure::errors, 1), ElementsAre(4));
  EXPECT_THAT(ports(Measure::all, 3), ElementsAre(4, 3, 2));
}

}  // namespace
}  // namespace ibsh::report
