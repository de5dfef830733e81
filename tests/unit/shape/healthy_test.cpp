// Fabrics that are irregular by design must get no finding.

#include "model/shape/shape.h"
#include "tests/unit/shape/builder.h"

namespace ibsh::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::size_t> tier_sizes(const model::Fabric& fabric) {
  std::vector<std::size_t> sizes;
  for (const auto& row : shape_of(fabric).rows) sizes.push_back(row.size());
  return sizes;
}

FabricBuilder plain_tree(unsigned leaves, unsigned hosts, unsigned spines, unsigned bundle) {
  FabricBuilder built;
  for (unsigned leaf = 0; leaf < leaves; ++leaf) {
    built.hosts(nth("leaf", leaf), hosts);
    for (unsigned spine = 0; spine < spines; ++spine) built.uplink(nth("leaf", leaf), nth("spine", spine), bundle);
  }
  return built;
}

/// `hosts` says how many a switch has.
template <class Hosts>
FabricBuilder grid(std::array<unsigned, 3> size, bool wraps, Hosts hosts) {
  FabricBuilder built;
  const unsigned count = size[0] * size[1] * size[2];
  for (unsigned i = 0; i < count; ++i) {
    built.hosts(nth("sw", i), hosts());
    unsigned stride = 1;
    for (unsigned axis = 0; axis < 3; stride *= size[axis++]) {
      const unsigned at = i / stride % size[axis];
      if (at + 1 < size[axis]) built.sideways(nth("sw", i), nth("sw", i + stride), 3 - axis);
      if (at + 1 == size[axis] && wraps && at > 1) built.sideways(nth("sw", i), nth("sw", i - at * stride), 3 - axis);
    }
  }
  return built;
}

TEST(Healthy, ToriAndMeshesHoweverTheirHostsAreSpread) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    const std::array size{dice.between(2, 5), dice.between(1, 4), dice.between(1, 3)};
    const auto hosts = [&] { return std::array{8U, dice.between(0, 12), 8 * dice.below(2)}[seed % 3]; };
    const auto fabric = grid(size, seed % 2 == 0, hosts).fabric;
    EXPECT_THAT(pattern_findings(fabric), IsEmpty()) << "seed " << seed;
    if (seed % 6 == 0) {
      EXPECT_EQ(tier_sizes(fabric).size(), 1U) << "seed " << seed;
    }
  }
}

TEST(Healthy, RandomGraphs) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Dice dice(seed);
    FabricBuilder built;
    const unsigned count = dice.between(4, 20);
    for (unsigned i = 0; i < count; ++i) {
      built.hosts(nth("sw", i), dice.below(4) == 0 ? 0 : dice.between(1, 16));
      for (unsigned j = dice.between(1, 2); i > 0 && j > 0; --j)
        built.sideways(nth("sw", i), nth("sw", dice.below(i)), dice.between(1, 2));
    }
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << "seed " << seed;
  }
}

void add_dragonfly_group(FabricBuilder& built, unsigned group, bool has_spines) {
  for (unsigned i = 0; i < 4; ++i) {
    const std::string router = nth("router", group * 4 + i);
    built.hosts(has_spines ? nth("leaf", group * 4 + i) : router, group == 4 ? 3 : 8);
    for (unsigned j = 0; j < 4; ++j) {
      if (has_spines) built.uplink(nth("leaf", group * 4 + i), nth("router", group * 4 + j), 2);
      if (!has_spines && j < i) built.sideways(router, nth("router", group * 4 + j));
    }
    for (unsigned other = 0; other < group; ++other) {
      if (has_spines || (group + other) % 4 == i) built.sideways(router, nth("router", other * 4 + i));
    }
  }
}

TEST(Healthy, Dragonflies) {
  for (const bool has_spines : {false, true}) {
    FabricBuilder built;
    for (unsigned group = 0; group < 5; ++group) add_dragonfly_group(built, group, has_spines);
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
    EXPECT_EQ(tier_sizes(built.fabric).size(), has_spines ? 2U : 1U);
  }
}

TEST(Healthy, DirectorsWithEmptyBladesAndHostsOfTheirOwn) {
  FabricBuilder built = under_directors(2, 3, 2, 2);
  EXPECT_THAT(tier_sizes(built.fabric), ElementsAre(15, 16, 12));
  EXPECT_EQ(shape_of(built.fabric).pods.size(), 3U);
  built.hosts("MF0;director1:MCS8500/L01/U1", 2, "ufm");
  EXPECT_THAT(tier_sizes(built.fabric), ElementsAre(15, 16, 12));
  built.hosts("MF0;director1:MCS8500/L07/U1", 12, "oss");
  EXPECT_THAT(tier_sizes(built.fabric), ElementsAre(16, 15, 12));
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, StorageAndManagementLeaves) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    Dice dice(seed);
    const Design design{.units = dice.between(1, 3),
                        .hosts = 16,
                        .rails = dice.between(1, 4),
                        .spines = 2 * dice.between(1, 4),
                        .pods = dice.between(1, 3)};
    FabricBuilder built = design.build();
    const unsigned spines = std::array{design.spines, design.spines / 2, design.spines * design.pods}[seed % 3];
    const unsigned bundle = seed % 3 == 0 ? 1 : dice.between(1, seed % 3 == 1 ? 2 : 1);
    for (unsigned leaf = dice.between(1, 4); leaf-- > 0;) {
      const std::string name = nth("leaf", 100 + leaf);
      built.hosts(name, dice.between(1, 20), "oss");
      for (unsigned spine = 0; spine < spines; ++spine) built.uplink(name, nth("spine", spine), bundle);
    }
    built.hosts("management", 2, "ufm");
    built.uplink("management", "spine1");
    built.hosts("spine2", 1, "sm");
    built.hosts("leaf1", 1, "login");
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << "seed " << seed;
  }
}

TEST(Healthy, AServiceLeafThatLeavesOutTheLastSpine) {
  for (const auto& [spines, bundle, hosts] : {std::array{4U, 1U, 4U}, {4U, 1U, 18U}, {9U, 2U, 16U}}) {
    FabricBuilder built = plain_tree(8, 18, spines, bundle);
    built.hosts("storage", hosts, "oss");
    for (unsigned spine = 0; spine + 1 < spines; ++spine) built.uplink("storage", nth("spine", spine), bundle);
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << spines << " spines, " << hosts << " hosts";
  }
}

TEST(Healthy, StorageServersOnTheRailsOrOnFewerOfTheirOwn) {
  FabricBuilder built = Design{.hosts = 16}.build();
  for (unsigned i = 0; i < 12; ++i)
    built.adapter(fmt::format("oss{} mlx5_{}", i / 4, i % 4), nth("leaf", (i / 4 + i) % 4));
  for (unsigned rail = 0; rail < 3; ++rail) {
    for (unsigned i = 0; i < 8; ++i) built.adapter(fmt::format("mds{} mlx5_{}", i, rail), nth("leaf", 8 + rail));
    for (unsigned spine = 0; spine < 4; ++spine) built.uplink(nth("leaf", 8 + rail), nth("spine", spine), 2);
  }
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, ARackOfHostsWithOneLinkBesideRacksWithTwo) {
  FabricBuilder built = Design{.rails = 2}.build();
  for (unsigned host = 16; host < 24; ++host) built.adapter(gpu(host, 0), "leaf5");
  for (unsigned spine = 0; spine < 4; ++spine) built.uplink("leaf5", nth("spine", spine), 2);
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, EachLeafLeavesOutAnotherSpine) {
  FabricBuilder built = plain_tree(8, 8, 8, 1);
  for (unsigned leaf = 0; leaf < 8; ++leaf)
    built.pull({built.node(nth("leaf", leaf)), static_cast<PortNumber>(33 + leaf)});
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, AStorageLeafOnTheCore) {
  FabricBuilder built = Design{.pods = 3}.build();
  built.hosts("storage", 10, "oss");
  for (unsigned core = 0; core < 6; ++core) built.uplink("storage", nth("core", core));
  EXPECT_THAT(tier_sizes(built.fabric), ElementsAre(25, 12, 8));
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, PartFilledUnitsAndLeaves) {
  for (unsigned hosts = 0; hosts <= 16; ++hosts) {
    for (const unsigned uplinks : {16U, std::max(hosts, 1U)}) {
      FabricBuilder built = Design{.units = 3, .hosts = 16, .spines = 4, .bundle = 4}.build();
      for (unsigned rail = 0; rail < 4; ++rail) {
        for (unsigned i = 0; i < hosts; ++i) built.adapter(gpu(48 + i, rail), nth("leaf", 12 + rail));
        for (unsigned i = 0; i < uplinks; ++i) built.uplink(nth("leaf", 12 + rail), nth("spine", i % 4));
      }
      EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << hosts << " hosts, " << uplinks << " uplinks";
    }
  }
  for (unsigned hosts = 1; hosts <= 16; ++hosts) {
    FabricBuilder built = plain_tree(6, 16, 8, 2);
    built.hosts("leaf7", hosts);
    for (unsigned i = 0; i < hosts; ++i) built.uplink("leaf7", nth("spine", i % 8));
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << hosts << " hosts";
  }
}

TEST(Healthy, UplinksThatDoNotDivideByTheSpines) {
  for (unsigned uplinks = 2; uplinks < 16; ++uplinks) {
    for (unsigned spines = 3; spines < 8; ++spines) {
      for (unsigned leaves = 2; leaves < 12; ++leaves) {
        FabricBuilder built;
        for (unsigned leaf = 0; leaf < leaves; ++leaf) {
          built.hosts(nth("leaf", leaf), 4);
          for (unsigned i = 0; i < uplinks; ++i)
            built.uplink(nth("leaf", leaf), nth("spine", (leaf * uplinks + i) % spines));
        }
        EXPECT_THAT(pattern_findings(built.fabric), IsEmpty())
            << uplinks << " over " << spines << ", " << leaves << " leaves";
      }
    }
  }
}

TEST(Healthy, TwoKindsOfLeafWithoutAClearMajority) {
  for (const unsigned thin : {3U, 4U, 5U}) {
    FabricBuilder built = plain_tree(8, 8, 4, 2);
    for (unsigned leaf = 0; leaf < thin; ++leaf) built.pull({built.node(nth("leaf", leaf)), 40});
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << thin;
  }
}

TEST(Healthy, AHostOnTheLastPortOfASpineOrAnUplinkPort) {
  FabricBuilder built = plain_tree(16, 8, 2, 4);
  const PortRef spine = built.pull({built.node("leaf16"), 36});
  built.connect({built.add("ufm mlx5_0", wire::NodeType::ca, 1), 1}, spine);
  built.pull({built.node("leaf3"), 40});
  built.connect({built.add("login mlx5_0", wire::NodeType::ca, 1), 1}, {built.node("leaf3"), 40});
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, DualPortHostsHoweverTheyArePluggedIn) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    FabricBuilder built = plain_tree(8, 0, 2, 2);
    for (unsigned host = 0; host < 48; ++host) {
      const unsigned first = host / 12 * 2;
      const unsigned turn = std::array{0U, host % 2, dice.below(2), 0U, 0U}[seed % 5];
      const unsigned second = seed % 5 == 3 ? dice.below(8) : first + 1 - turn;
      const bool has_second = seed % 5 != 4 || host % 12 < 3 + seed / 5 % 7;
      built.dual_port_host(nth("leaf", first + turn), has_second ? nth("leaf", second) : "");
    }
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << "seed " << seed;
  }
}

TEST(Healthy, HostsWhoseAdaptersShareALeafOrStraddleTwo) {
  FabricBuilder built = plain_tree(8, 0, 4, 2);
  for (unsigned i = 0; i < 160; ++i) built.adapter(gpu(i / 8, i % 8), nth("leaf", i / 20));
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
  built.pull({built.node(gpu(3, 5)), 1});
  EXPECT_THAT(
      pattern_findings(built.fabric),
      ElementsAre("missing_adapter gpu004 mlx5_0: gpu004 has 7 of the 8 links that its like have, and lacks mlx5_5"));
}

TEST(Healthy, AUnitOfSmallerHostsAndSharedStorageRails) {
  FabricBuilder built = Design{.units = 3, .rails = 8, .spines = 2, .bundle = 1}.build();
  for (unsigned rail = 0; rail < 4; ++rail) {
    for (unsigned i = 0; i < 8; ++i) built.adapter(gpu(24 + i, rail), nth("leaf", 24 + rail));
    for (unsigned spine = 0; spine < 2; ++spine) built.uplink(nth("leaf", 24 + rail), nth("spine", spine));
  }
  for (unsigned host = 0; host < 24; ++host) built.adapter(gpu(host, 8), nth("storage", host / 14));
  for (unsigned leaf = 0; leaf < 2; ++leaf) built.uplink(nth("storage", leaf), "spine1");
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

TEST(Healthy, AdaptersThatAreNamedOtherwiseOrNotAtAll) {
  FabricBuilder built = Design{.units = 3}.build();
  const auto rename = [&](unsigned host, unsigned rail, std::string name) {
    built.fabric.nodes[built.node(gpu(host, rail))].name = std::move(name);
  };
  const std::string factory = "MT4129 ConnectX7   Mellanox Technologies";
  for (unsigned rail = 0; rail < 4; ++rail) {
    rename(0, rail, fmt::format("gpu001 HCA-{}", rail + 1));
    rename(1, rail, fmt::format("gpu002 mlx5_{}", rail + 1));
    rename(2, rail, fmt::format("gpu003 ibp{}s0", 40 - rail));
    rename(3, rail, factory);
    for (const unsigned host : {8U, 9U}) rename(host, rail, fmt::format("ubuntu mlx5_{}", rail));
    built.connect({built.add("Mellanox Technologies Aggregation Node", wire::NodeType::ca, 1), 1},
                  {built.node(nth("spine", rail)), 64});
  }
  rename(4, 2, factory);
  for (unsigned host = 16; host < 24; ++host) rename(host, 1, factory);
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
  EXPECT_THAT(tier_sizes(built.fabric), ElementsAre(12, 4));
}

TEST(Healthy, WhatASweepCouldNotReadIsNotMissing) {
  const Design design{.pods = 3};
  for (const std::string name : {"leaf2", "spine1", "core3", "gpu003 mlx5_1"}) {
    FabricBuilder built = design.build();
    const NodeId id = built.node(name);
    for (const PortNumber number : built.fabric.nodes[id].linked_ports())
      built.silence(*built.fabric.port({id, number}).peer);
    built.remove(name);
    EXPECT_THAT(pattern_findings(built.fabric), IsEmpty()) << name;
  }
}

TEST(Healthy, APodWhoseHostsAreAllOffKeepsItsTiers) {
  const Design design{.pods = 3};
  FabricBuilder built = design.build();
  for (unsigned i = 0; i < 16 * 4; ++i) built.pull({built.node(gpu(i / 4, i % 4)), 1});
  EXPECT_THAT(tier_sizes(built.fabric), ElementsAre(24, 12, 8));
  EXPECT_THAT(pattern_findings(built.fabric), IsEmpty());
}

}  // namespace
}  // namespace ibsh::test
