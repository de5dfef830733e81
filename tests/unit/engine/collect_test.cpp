// Sweeps of the built-in fabric, whole and with MADs lost.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "collect/collector.h"
#include "collect/discovery.h"
#include "collect/tables.h"
#include "model/forwarding.h"
#include "model/target.h"
#include "readings/counters.h"
#include "sim/simulator.h"
#include "tests/support/fabrics.h"

namespace ibsh {
namespace {

using test::cables;
using testing::ElementsAre;
using testing::HasSubstr;
using Loses = std::function<bool(std::size_t number)>;

class LossyLink : public transport::Transport {
 public:
  LossyLink(std::unique_ptr<Transport> inner, Loses loses) : inner_(std::move(inner)), loses_(std::move(loses)) {}
  const transport::LocalPort& port() const override { return inner_->port(); }
  transport::Time now() const override { return inner_->now(); }
  bool receive(transport::Incoming& incoming, transport::Duration wait) override {
    return inner_->receive(incoming, wait);
  }
  std::error_code send(const transport::Address& to, std::span<const std::uint8_t> mad,
                       transport::Duration timeout) override {
    return loses_(count_++) ? std::error_code() : inner_->send(to, mad, timeout);
  }

 private:
  std::unique_ptr<Transport> inner_;
  Loses loses_;
  std::size_t count_ = 0;
};

struct Lab {
  explicit Lab(
      const std::string& text, unsigned retries = 3, Loses loses = [](std::size_t) { return false; })
      : simulator(test::topology(text)),
        engine(std::make_unique<LossyLink>(simulator.open(simulator.ports().front()), std::move(loses)),
               {.retries = retries}, {}, monitor),
        settings{.retries = retries} {}

  model::Fabric discover() { return collect::discover(engine, {}, settings); }

  Monitor monitor;
  sim::Simulator simulator;
  engine::Engine engine;
  engine::Settings settings;
};

std::vector<std::string> odd_cables() {
  return {"s1/1-h1/1 4xHDR",   "s1/2-s1/3 1xDDR", "s1/130-s2/2 4xFDR10", "s1/131-s2/5 4xXDR",
          "s1/200-r1/1 2xEDR", "s2/1-h1/2 4xNDR", "s2/3-h2/2 12xQDR",    "s2/4-h3/1 8xFDR"};
}

TEST(Discovery, FindsEveryCableOfAnOddFabric) {
  const model::Fabric fabric = Lab(test::odd_fabric).discover();
  EXPECT_EQ(cables(fabric), odd_cables());
  EXPECT_EQ(fabric.nodes.size(), 6);
  EXPECT_TRUE(fabric.gaps.empty());
}

TEST(Discovery, FindsTheSameFromASwitchAndFromASecondPort) {
  for (const char* origin : {"0000000000200001 port 0000000000200001", "0000000000100000 port 0000000000100002"}) {
    const model::Fabric fabric = Lab(fmt::format("# Initiated from node {}\n{}", origin, test::odd_fabric)).discover();
    EXPECT_EQ(cables(fabric), odd_cables());
    EXPECT_NE(fabric.origin.port, 1);
    EXPECT_TRUE(fabric.gaps.empty());
  }
}

TEST(Discovery, HandlesHostsBackToBackAndALoopbackPlug) {
  EXPECT_THAT(cables(Lab("Ca 1 \"a\"\n[1] \"b\"[1]\nCa 1 \"b\"\n[1] \"a\"[1]").discover()),
              ElementsAre("a/1-b/1 4xSDR"));
  EXPECT_THAT(cables(Lab("Switch 255 \"s\"\n[255] \"s\"[255]").discover()), ElementsAre("s/255-s/255 4xSDR"));
}

TEST(Discovery, StopsAtTheLongestRouteAndSaysSo) {
  std::string chain;
  for (int i = 0; i < 66; ++i) {
    chain += fmt::format("Switch 2 \"s{}\"\n", i);
    if (i > 0) chain += fmt::format("[1] \"s{}\"[2]\n", i - 1);
    if (i < 65) chain += fmt::format("[2] \"s{}\"[1]\n", i + 1);
  }
  const model::Fabric fabric = Lab(chain).discover();
  EXPECT_EQ(fabric.nodes.size(), 64);
  ASSERT_EQ(fabric.gaps.size(), 1);
  EXPECT_EQ(fabric.label(fabric.gaps[0].at), "s63/2");
}

TEST(Discovery, KeepsBothNodesOfOneGuid) {
  for (const char* twin : {"Switch 2", "Ca 2"}) {
    for (int second_entry = 1; second_entry <= 2; ++second_entry) {
      const model::Fabric fabric =
          Lab(fmt::format("Switch 2 \"top\"\n[1] \"a\"[1]\n[2] \"b\"[{1}]\n"
                          "caguid=0x77\n{0} \"a\"\n[1] \"top\"[1]\ncaguid=0x77\n{0} \"b\"\n[{1}] \"top\"[2]\n",
                          twin, second_entry))
              .discover();
      EXPECT_TRUE(fabric.is_disputed(Guid{0x77})) << twin << second_entry;
      EXPECT_EQ(cables(fabric).size(), 2) << twin << second_entry;
      EXPECT_EQ(fabric.nodes.size(), 3) << twin << second_entry;
    }
  }
}

/// Three leaves of two hosts under two spines. The nodes in `twins` share a GUID.
std::string fat_tree(const std::set<std::string>& twins = {}) {
  std::map<std::string, std::vector<std::string>> ends;
  const auto cable = [&](const std::string& a, const std::string& b) {
    const std::size_t a_port = ends[a].size() + 1;
    const std::size_t b_port = ends[b].size() + 1;
    ends[a].push_back(fmt::format("[{}] \"{}\"[{}]\n", a_port, b, b_port));
    ends[b].push_back(fmt::format("[{}] \"{}\"[{}]\n", b_port, a, a_port));
  };
  for (int leaf = 1; leaf <= 3; ++leaf) {
    for (int i = 1; i <= 2; ++i) cable(fmt::format("leaf{}", leaf), fmt::format("host{}{}", leaf, i));
    for (int i = 1; i <= 2; ++i) cable(fmt::format("leaf{}", leaf), fmt::format("spine{}", i));
  }
  std::string text;
  unsigned guid = 0x100;
  for (const auto& [name, lines] : ends) {
    guid += 0x10;
    text += fmt::format("caguid={:#x}\n{} {} \"{}\"\n{}", twins.contains(name) ? 0x77 : guid,
                        name[0] == 'h' ? "Ca" : "Switch", lines.size(), name, fmt::join(lines, ""));
  }
  return text;
}

TEST(Discovery, FindsEveryCableWhicheverNodesShareAGuid) {
  const model::Fabric plain = Lab(fat_tree()).discover();
  std::vector<std::set<std::string>> cases{{"leaf1", "leaf2", "leaf3"}, {"host11", "host12", "host21", "host32"}};
  for (const model::Node& a : plain.nodes) {
    for (const model::Node& b : plain.nodes) {
      if (a.name < b.name) cases.push_back({a.name, b.name});
    }
  }
  for (const auto& twins : cases) {
    const model::Fabric fabric = Lab(fat_tree(twins)).discover();
    ASSERT_EQ(cables(fabric), cables(plain)) << testing::PrintToString(twins);
    ASSERT_EQ(std::ranges::count(fabric.gaps, model::Gap::Kind::twin, &model::Gap::kind), twins.size() - 1);
    ASSERT_EQ(fabric.gaps.size(), twins.size() - 1);
  }
}

TEST(Discovery, FindsEveryHostWheneverAnUplinkIsPulled) {
  const std::string text = fat_tree();
  const model::Fabric plan = test::topology(text);
  Lab whole(text);
  whole.discover();
  for (const model::Link& link : plan.links()) {
    if (!plan.nodes[link.b.node].is_switch()) continue;
    for (std::size_t n = 0; n < whole.engine.statistics().sent; ++n) {
      std::optional<Lab> lab;
      lab.emplace(text, 3, [&](std::size_t number) {
        if (number == n) lab->simulator.network().set_pulled(link.a, true);
        return false;
      });
      const model::Fabric fabric = lab->discover();
      SCOPED_TRACE(fmt::format("{} at MAD {}", plan.label(link.a), n));
      ASSERT_EQ(fabric.nodes.size(), plan.nodes.size());
      ASSERT_GE(fabric.links().size(), plan.links().size() - 1);
      for (const model::Node& node : fabric.nodes) ASSERT_TRUE(node.description);
      for (const model::Gap& gap : fabric.gaps) ASSERT_EQ(gap.kind, model::Gap::Kind::changed) << gap.what;
      ASSERT_LE(fabric.gaps.size(), 1);
    }
  }
}

TEST(Discovery, TakesNoLinkThatComesUpMeanwhileForATwin) {
  const std::string text = fat_tree();
  const model::Fabric plan = test::topology(text);
  const model::PortRef uplink{model::find_named(plan, "leaf2").front().node, 4};
  for (std::size_t n = 0; n < 70; ++n) {
    std::optional<Lab> lab;
    lab.emplace(text, 3, [&](std::size_t number) {
      if (number == n) lab->simulator.network().set_pulled(uplink, false);
      return false;
    });
    lab->simulator.network().set_pulled(uplink, true);
    const model::Fabric fabric = lab->discover();
    ASSERT_EQ(fabric.nodes.size(), plan.nodes.size()) << n;
    ASSERT_TRUE(fabric.gaps.empty()) << n;
  }
}

std::size_t mads_in_a_sweep() {
  Lab lab(test::odd_fabric);
  lab.discover();
  return lab.engine.statistics().sent;
}

TEST(Discovery, RecoversFromLosingAnyOneMad) {
  for (std::size_t n = 0, total = mads_in_a_sweep(); n < total; ++n) {
    const model::Fabric fabric = Lab(test::odd_fabric, 3, [n](std::size_t number) { return number == n; }).discover();
    ASSERT_EQ(cables(fabric), odd_cables()) << n;
    ASSERT_TRUE(fabric.gaps.empty()) << n;
  }
}

TEST(Discovery, IsWholeOrMarkedPartialWheneverAMadIsLostForGood) {
  EXPECT_THAT(test::failure_of([] { Lab(test::odd_fabric, 0, [](std::size_t) { return true; }).discover(); }),
              HasSubstr("TIMEOUT: the local port"));
  for (std::size_t n = 1, total = mads_in_a_sweep(); n < total; ++n) {
    for (const bool from_then_on : {false, true}) {
      const model::Fabric fabric = Lab(test::odd_fabric, 0, [=](std::size_t number) {
                                     return from_then_on ? number >= n : number == n;
                                   }).discover();
      // Without retries, a request still goes once more if another way to its node turns up.
      if (!from_then_on && fabric.gaps.empty()) {
        ASSERT_EQ(cables(fabric), odd_cables()) << n;
        continue;
      }
      ASSERT_FALSE(fabric.gaps.empty()) << n;
      ASSERT_TRUE(from_then_on || fabric.links().size() >= 4 || n < 8) << n;
    }
  }
}

struct CounterReading {
  readings::CounterValues values;
  std::vector<model::Unread> failures;
};

CounterReading read_with(
    wire::PmaCapabilities capabilities, const Loses& loses = [](std::size_t) { return false; }) {
  Lab lab(test::odd_fabric, 0, loses);
  sim::Device& host = lab.simulator.network().device(0);
  host.pma = capabilities;
  host.ports[1].counters.fill(1ULL << 40U);
  model::Fabric fabric = lab.simulator.network().current();
  collect::collect(lab.engine, fabric, {readings::Counters::topic}, {},
                   {.only = std::map<model::NodeId, std::set<PortNumber>>{{0, {1}}}});
  return {model::row_at<readings::Counters>(fabric, {0, 1})->values, fabric.unread};
}

std::string shown(const CounterReading& reading, std::string_view name) {
  const auto value = reading.values[wire::counter_index(name)];
  return value ? fmt::format("{}{}", value->saturated ? ">=" : "", value->count) : "absent";
}

TEST(Counters, UseTheWidestFormThatTheAgentOffers) {
  const auto old = read_with({0, 0});
  EXPECT_EQ(shown(old, "xmit_bytes"), ">=17179869180");
  EXPECT_EQ(shown(old, "local_link_integrity_errors"), ">=15");
  EXPECT_EQ(shown(old, "xmit_wait"), "absent");

  const auto without_casts = read_with({0x1400, 0});
  EXPECT_EQ(shown(without_casts, "xmit_bytes"), "4398046511104");
  EXPECT_EQ(shown(without_casts, "symbol_errors"), ">=65535");
  EXPECT_EQ(shown(without_casts, "xmit_wait"), ">=4294967295");
  EXPECT_EQ(shown(without_casts, "unicast_rcv_packets"), "absent");

  const auto newest = read_with({0x9200, 2});
  for (const char* name : {"symbol_errors", "xmit_wait", "qp1_dropped", "unicast_rcv_packets"})
    EXPECT_EQ(shown(newest, name), "1099511627776");
}

TEST(Counters, WhatWasNotReadIsAbsentNotNarrowOrZero) {
  const auto reading = read_with({0x1200, 0}, [](std::size_t number) { return number == 2; });
  ASSERT_EQ(reading.failures.size(), 1);
  EXPECT_EQ(reading.failures.front().why, "no reply to PortCountersExtended");
  EXPECT_EQ(shown(reading, "xmit_bytes"), "absent");
  EXPECT_EQ(shown(reading, "symbol_errors"), ">=65535");
}

TEST(Tables, AreRightOrUnknownWheneverAMadIsLostForGood) {
  constexpr std::uint16_t mlid = 0xc021;
  std::size_t first_lost = ~std::size_t{0};
  Lab lab(test::odd_fabric, 0, [&](std::size_t number) { return number >= first_lost; });
  const model::Fabric& topology = lab.simulator.network().topology();
  lab.simulator.manager().set_members(
      mlid, {{model::find_named(topology, "r1")[0].node, 1}, {model::find_named(topology, "h3")[0].node, 1}});
  const model::Fabric swept = lab.discover();
  const auto read = [&] {
    model::Fabric fabric = swept;
    collect::read_tables(lab.engine, lab.settings, fabric, {model::Topic::routes, model::Topic::multicast});
    return fabric;
  };
  const std::size_t before = lab.engine.statistics().sent;
  const model::Fabric whole = read();
  const std::size_t total = lab.engine.statistics().sent - before;
  ASSERT_TRUE(whole.unread.empty());
  EXPECT_THAT(tables_of(whole.nodes[model::find_named(whole, "s1")[0].node]).out_ports(mlid), ElementsAre(130, 200));
  for (std::size_t n = 0; n < total; ++n) {
    first_lost = lab.engine.statistics().sent + n;
    const model::Fabric fabric = read();
    ASSERT_FALSE(fabric.unread.empty()) << n;
    for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
      const model::Forwarding& tables = tables_of(fabric.nodes[id]);
      const model::Forwarding& right = tables_of(whole.nodes[id]);
      ASSERT_TRUE(!tables.knows(1) || tables.lft == right.lft) << n;
      ASSERT_TRUE(!tables.knows(mlid) || tables.mft == right.mft) << n;
    }
  }
}

}  // namespace
}  // namespace ibsh
