// A fault that is planted in a regular fabric must be found, and nothing else.

#include "model/shape/analogy.h"
#include "model/shape/shape.h"
#include "tests/unit/shape/builder.h"

namespace ibsh::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr unsigned planted_faults = 300;

/// At least three leaves to a pod and three hosts to a unit, since two make no majority.
Design random_design(Dice& dice, unsigned least_rails) {
  Design design{.hosts = dice.between(3, 8),
                .rails = dice.between(least_rails, 4),
                .spines = dice.between(2, 6),
                .bundle = dice.between(1, 2),
                .pods = dice.between(1, 3),
                .cores = dice.between(2, 4)};
  design.units = dice.between(2 / design.rails + 1, 4);
  return design;
}

TEST(Planted, APulledUplinkIsFoundWithBothItsEnds) {
  for (unsigned seed = 0; seed < planted_faults; ++seed) {
    Dice dice(seed);
    const Design design = random_design(dice, 1);
    FabricBuilder built = design.build();
    ASSERT_THAT(pattern_findings(built.fabric), testing::IsEmpty()) << "seed " << seed;
    const bool is_spine = design.pods > 1 && dice.below(2) == 0;
    const unsigned uplinks = is_spine ? design.cores : design.spines * design.bundle;
    const std::string name =
        is_spine ? nth("spine", dice.below(design.pods * design.spines)) : nth("leaf", dice.below(design.leaves()));
    const PortRef at{built.node(name), static_cast<PortNumber>(33 + dice.below(uplinks))};
    const PortRef peer = built.pull(at);
    EXPECT_THAT(
        pattern_findings(built.fabric),
        ElementsAre(StartsWith(fmt::format("uplinks {} - {}: {} of {} uplinks, 400 Gb/s", built.fabric.label(at),
                                           built.fabric.label(peer), uplinks - 1, uplinks))))
        << "seed " << seed;
  }
}

TEST(Planted, ASwapOfRailsIsFoundWithItsRemedy) {
  for (unsigned seed = 0; seed < planted_faults; ++seed) {
    Dice dice(seed);
    const Design design = random_design(dice, 2);
    FabricBuilder built = design.build();
    const unsigned host = dice.below(design.pods * design.units * design.hosts);
    const unsigned first = dice.below(design.rails);
    const unsigned second = (first + dice.between(1, design.rails - 1)) % design.rails;
    const PortRef a{built.node(gpu(host, first)), 1};
    const PortRef b{built.node(gpu(host, second)), 1};
    built.swap(a, b);
    const auto place = [&](PortRef at) { return built.fabric.label(*built.fabric.port(at).peer); };
    const auto found = [&](PortRef at) {
      return StartsWith(fmt::format("rail {} - {}:", built.fabric.label(at), place(at)));
    };
    EXPECT_THAT(pattern_findings(built.fabric), UnorderedElementsAre(found(a), found(b))) << "seed " << seed;
    const std::string hint = findings_on(built.fabric).front().hint;
    EXPECT_THAT(hint, testing::AllOf(StartsWith("swap"), HasSubstr(place(a)), HasSubstr(place(b)))) << "seed " << seed;
  }
}

TEST(Planted, APulledHostCableIsFoundWithItsPort) {
  for (unsigned seed = 0; seed < planted_faults; ++seed) {
    Dice dice(seed);
    const Design design = random_design(dice, 2);
    FabricBuilder built = design.build();
    const unsigned host = dice.below(design.pods * design.units * design.hosts);
    const unsigned rail = dice.below(design.rails);
    const PortRef leaf = built.pull({built.node(gpu(host, rail)), 1});
    EXPECT_THAT(pattern_findings(built.fabric),
                ElementsAre(testing::AllOf(
                    StartsWith(fmt::format("missing_adapter gpu{:03} ", host + 1)),
                    testing::EndsWith(fmt::format("lacks mlx5_{} on {}", rail, built.fabric.label(leaf))))))
        << "seed " << seed;
  }
}

TEST(Planted, AnAbsentLeafIsOneFindingWithItsName) {
  for (unsigned seed = 0; seed < planted_faults; ++seed) {
    Dice dice(seed);
    Design design = random_design(dice, 2);
    design.units = std::max(design.units, 3U);
    FabricBuilder built = design.build();
    // Without the last leaf of two rails, what is left is a rack of hosts with one link.
    const std::string leaf = nth("leaf", dice.below(design.leaves() - (design.rails == 2 ? 1 : 0)));
    built.remove(leaf);
    EXPECT_THAT(pattern_findings(built.fabric),
                ElementsAre(StartsWith(fmt::format("missing_adapter fabric: a leaf is absent, probably {}; {} hosts",
                                                   leaf, design.hosts))))
        << "seed " << seed;
  }
}

TEST(Planted, MostLeavesMayLackACableEach) {
  FabricBuilder built = Design{.units = 4, .spines = 8}.build();
  for (unsigned leaf = 0; leaf < 11; ++leaf)
    built.pull({built.node(nth("leaf", leaf)), static_cast<PortNumber>(33 + leaf)});
  EXPECT_THAT(pattern_findings(built.fabric),
              testing::AllOf(testing::SizeIs(11), testing::Each(HasSubstr("15 of 16"))));
}

TEST(Planted, EveryLeafMayLackSeveral) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    FabricBuilder built = Design{.units = 4, .hosts = 16, .spines = 12}.build();
    std::vector<testing::Matcher<std::string>> expected;
    for (unsigned leaf = 0; leaf < 16; ++leaf) {
      std::set<unsigned> ports;
      for (unsigned i = dice.between(1, 3); i > 0; --i) ports.insert(33 + dice.below(24));
      for (const unsigned port : ports) built.pull({built.node(nth("leaf", leaf)), static_cast<PortNumber>(port)});
      expected.push_back(HasSubstr(fmt::format(": {} of 24 uplinks", 24 - ports.size())));
    }
    EXPECT_THAT(pattern_findings(built.fabric), testing::ElementsAreArray(expected)) << "seed " << seed;
  }
}

TEST(Planted, ScatteredCablesAreMissedThoughHostsAreOff) {
  FabricBuilder built = Design{.units = 8, .hosts = 24, .rails = 1, .bundle = 3}.build();
  for (const PortNumber port : std::to_array<PortNumber>({1, 2, 3, 4, 5, 6, 7, 34, 38}))
    built.pull({built.node("leaf2"), port});
  EXPECT_THAT(pattern_findings(built.fabric), ElementsAre(StartsWith("uplinks leaf2: 10 of 12")));
}

/// The findings once the pattern has seen that these ports went down.
checks::Findings after_ports_down(const model::Fabric& fabric, const std::vector<PortRef>& ports,
                                  const checks::Options& options = {}) {
  checks::Findings findings;
  for (const PortRef at : ports) findings.push_back({checks::Severity::warning, "port_down", at, {}, "down"});
  checks::check_pattern(fabric, options, findings);
  return findings;
}

TEST(OneCause, BothEndsOfAPulledUplinkAreOneFindingWithTheLossUnderIt) {
  FabricBuilder built = Design{}.build();
  const PortRef at{built.node("leaf2"), 36};
  const std::vector ends{built.pull(at), at};
  const checks::Findings findings = after_ports_down(built.fabric, ends);
  EXPECT_THAT(
      lines_of(built.fabric, findings),
      ElementsAre(
          "port_down leaf2/36 - spine2/4: down",
          "uplinks leaf2/36 - spine2/4: 7 of 8 uplinks, 400 Gb/s (12%) lost: port 36 to spine2 (see port_down)"));
  EXPECT_EQ(findings.front().hint, findings.back().hint);
  EXPECT_EQ(after_ports_down(built.fabric, ends, {.skipped = {"port_down"}}).back().code, "uplinks");
  built.pull({at.node, 39});
  EXPECT_THAT(lines_of(built.fabric, after_ports_down(built.fabric, ends)),
              ElementsAre(StartsWith("port_down leaf2/36"), testing::EndsWith("port 39 to spine4")));
}

TEST(OneCause, APulledHostCableIsNamed) {
  FabricBuilder built = Design{}.build();
  const PortRef at = built.pull({built.node(gpu(2, 1)), 1});
  EXPECT_THAT(lines_of(built.fabric, after_ports_down(built.fabric, {at})),
              ElementsAre("port_down leaf2/3: down; by the pattern it led to gpu003 mlx5_1",
                          testing::EndsWith("lacks mlx5_1 on leaf2/3 (see port_down)")));
}

TEST(OneCause, AHostThatIsOffIsOneFinding) {
  FabricBuilder built = Design{}.build();
  std::vector<PortRef> ports{{built.node("leaf1"), 30}};
  for (unsigned rail = 0; rail < 4; ++rail) ports.push_back(built.pull({built.node(gpu(2, rail)), 1}));
  EXPECT_THAT(lines_of(built.fabric, after_ports_down(built.fabric, ports)),
              ElementsAre("port_down leaf1/30: down",
                          "port_down leaf1/3: down; likewise leaf2/3, leaf3/3, leaf4/3; all probably led to one host"));
}

TEST(OneCause, AnAbsentLeafJoinsItsSpinePortsAndNoOther) {
  FabricBuilder built = Design{}.build();
  std::vector<PortRef> ports{{built.node("spine1"), 30}};
  for (PortNumber port = 33; port <= 40; ++port) ports.push_back(*built.fabric.port({built.node("leaf3"), port}).peer);
  built.remove("leaf3");
  EXPECT_THAT(lines_of(built.fabric, after_ports_down(built.fabric, ports)),
              ElementsAre("port_down spine1/30: down", testing::EndsWith("and 3 more; all probably led to one leaf"),
                          StartsWith("missing_adapter fabric: a leaf is absent")));
  EXPECT_EQ(after_ports_down(built.fabric, ports, {.skipped = {"missing_adapter"}}).size(), 2U);
}

TEST(Planted, ALeafThatHasLostNearlyAll) {
  FabricBuilder built = Design{}.build();
  for (PortNumber port = 34; port <= 40; ++port) built.pull({built.node("leaf2"), port});
  EXPECT_THAT(
      pattern_findings(built.fabric),
      ElementsAre("uplinks leaf2: 1 of 8 uplinks, 2800 Gb/s (88%) lost: port 34 to spine1; ports 35, 36 to spine2; "
                  "ports 37, 38 to spine3; ports 39, 40 to spine4"));
}

TEST(Planted, UplinksThatAreSpreadUnevenly) {
  FabricBuilder built = Design{}.build();
  built.pull({built.node("leaf3"), 35});
  built.connect({built.node("leaf3"), 35}, built.vacant("spine1"));
  EXPECT_THAT(pattern_findings(built.fabric), ElementsAre("uplinks leaf3/35 - spine1/17: uplinks spread unevenly: too "
                                                          "many go to spine1, and it lacks port 35 to spine2"));
}

TEST(Planted, UplinksExchangedBetweenPodsWhoseSpinesAreFull) {
  FabricBuilder built = Design{.units = 4, .pods = 2, .cores = 32}.build();
  built.swap({built.node("leaf1"), 33}, {built.node("leaf17"), 33});
  EXPECT_THAT(pattern_findings(built.fabric),
              ElementsAre(StartsWith("uplinks leaf1/33"), StartsWith("uplinks leaf17/33")));
  EXPECT_EQ(shape_of(built.fabric).pods.size(), 2U);
}

TEST(Planted, ADeadSpineShowsAgainstTheOtherPods) {
  FabricBuilder built = Design{.units = 1, .pods = 3}.build();
  built.remove("spine2");
  EXPECT_THAT(pattern_findings(built.fabric),
              testing::AllOf(testing::SizeIs(4),
                             testing::Each(HasSubstr("6 of 8 uplinks, 800 Gb/s (25%) lost: ports 35, 36"))));
}

TEST(Planted, OnAndInsideDirectors) {
  FabricBuilder built = under_directors(2, 3, 2, 1);
  built.pull({built.node("leaf7"), 22});
  built.pull({built.node("MF0;director2:MCS8500/L03/U1"), 24});
  EXPECT_THAT(pattern_findings(built.fabric),
              ElementsAre(HasSubstr("3 of 4 uplinks, 400 Gb/s (25%) lost: port 22 to director1/L04/U1"),
                          HasSubstr("5 of 6 uplinks, 400 Gb/s (17%) lost: port 24 to director2/S04/U1")));
}

TEST(Planted, AmongMoreStorageLeavesThanComputeLeaves) {
  FabricBuilder built = Design{.units = 1}.build();
  for (unsigned leaf = 0; leaf < 5; ++leaf) {
    built.hosts(nth("storage", leaf), 6, "oss");
    for (unsigned spine = 0; spine < 4; ++spine) built.uplink(nth("storage", leaf), nth("spine", spine));
  }
  built.pull({built.node("leaf2"), 36});
  EXPECT_THAT(pattern_findings(built.fabric), ElementsAre(StartsWith("uplinks leaf2/36 - spine2/4: 7 of 8")));
}

TEST(Planted, AnAdapterOnASparePortOfAnotherRail) {
  FabricBuilder built = Design{}.build();
  const PortRef adapter{built.node(gpu(2, 1)), 1};
  built.pull(adapter);
  built.connect(adapter, built.vacant("leaf7"));
  EXPECT_THAT(pattern_findings(built.fabric),
              ElementsAre("rail gpu003 mlx5_1/1 - leaf7/9: mlx5_1 is on the leaf for mlx5_2, and belongs on leaf2"));
  EXPECT_EQ(findings_on(built.fabric).front().hint, "move the cable at leaf7/9 to leaf2/3");
}

TEST(Planted, TwoHostsExchangedWithinARail) {
  FabricBuilder built = Design{}.build();
  built.swap({built.node(gpu(2, 1)), 1}, {built.node(gpu(12, 1)), 1});
  EXPECT_THAT(pattern_findings(built.fabric),
              ElementsAre(StartsWith("rail gpu003 mlx5_1/1 - leaf6/5"), StartsWith("rail gpu013 mlx5_1/1 - leaf2/3")));
}

TEST(Planted, ALostCardThatRenumbersTheOthersIsNoWrongRail) {
  FabricBuilder built = Design{}.build();
  built.pull({built.node(gpu(0, 1)), 1});
  for (const unsigned rail : {2U, 3U}) built.fabric.nodes[built.node(gpu(0, rail))].name = gpu(0, rail - 1);
  EXPECT_THAT(pattern_findings(built.fabric), ElementsAre(testing::EndsWith("on leaf2/1")));
}

TEST(Planted, ALeafThatIsThereWithoutItsHosts) {
  for (const unsigned left : {0U, 1U}) {
    FabricBuilder built = Design{}.build();
    for (unsigned host = left; host < 8; ++host) built.pull({built.node(gpu(host, 2)), 1});
    EXPECT_THAT(
        pattern_findings(built.fabric),
        ElementsAre(StartsWith(fmt::format("missing_adapter leaf3: on this leaf, {} hosts lack mlx5_2", 8 - left))));
  }
}

TEST(Analogy, FollowsTheNumbersThatDiffer) {
  EXPECT_EQ(model::name_by_analogy("B09-01-05", "B09-03-05", "A09-01-01"), "A09-03-01");
  EXPECT_EQ(model::name_by_analogy("leaf1", "leaf2", "leaf9"), "leaf10");
  EXPECT_EQ(model::name_by_analogy("leaf12", "leaf11", "leaf10"), "leaf9");
  EXPECT_EQ(model::name_by_analogy("east1", "west1", "east2"), std::nullopt);
  EXPECT_EQ(model::name_by_analogy("leaf9", "leaf1", "leaf2"), std::nullopt);
}

}  // namespace
}  // namespace ibsh::test
