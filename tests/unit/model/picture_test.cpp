#include "report/picture.h"

#include "model/shape/tiers.h"
#include "report/layout.h"
#include "tests/support/fabrics.h"

namespace ibsh::report {
namespace {

using model::NodeId;
using testing::ElementsAre;
using testing::HasSubstr;

struct Builder {
  NodeId add(wire::NodeType type) {
    const auto id = static_cast<NodeId>(fabric.nodes.size());
    fabric.nodes.push_back({.guid = Guid{id + 1U}, .type = type, .name = fmt::format("n{}", id), .ports = {{}}});
    return id;
  }
  std::vector<NodeId> switches(unsigned count) {
    std::vector<NodeId> ids(count);
    std::ranges::generate(ids, [this] { return add(wire::NodeType::switch_node); });
    return ids;
  }
  model::PortRef new_port(NodeId id) {
    fabric.nodes[id].ports.emplace_back();
    return {id, fabric.nodes[id].port_count()};
  }
  void mesh(const std::vector<NodeId>& lower, const std::vector<NodeId>& upper) {
    for (const NodeId a : lower) {
      for (const NodeId b : upper) fabric.connect(new_port(a), new_port(b));
    }
  }
  void hosts(const std::vector<NodeId>& leaves, unsigned each) {
    for (unsigned i = 0; i < each; ++i) {
      for (const NodeId leaf : leaves) mesh({add(wire::NodeType::ca)}, {leaf});
    }
  }

  model::Fabric fabric;
};

model::Fabric three_tiers(unsigned pods, unsigned radix) {
  Builder tree;
  const auto cores = tree.switches(radix);
  for (unsigned pod = 0; pod < pods; ++pod) {
    const auto leaves = tree.switches(radix);
    const auto spines = tree.switches(radix);
    tree.mesh(leaves, spines);
    for (unsigned i = 0; i < radix; ++i) tree.mesh({spines[i]}, {cores[i]});
    tree.hosts(leaves, radix);
  }
  return tree.fabric;
}

TEST(Tiers, AServiceNodeMakesNoLeafOfASpineAndAnEmptyLeafIsNoCore) {
  Builder tree;
  const auto leaves = tree.switches(4);
  const auto spines = tree.switches(2);
  tree.mesh(leaves, spines);
  tree.hosts({leaves[0], leaves[1]}, 8);
  tree.hosts({leaves[2], spines[0]}, 1);
  auto tiers = tiers_of(tree.fabric);
  tiers.resize(7);
  EXPECT_THAT(tiers, ElementsAre(1, 1, 1, 1, 2, 2, 0));
}

TEST(Layout, NothingOverlapsOrLeavesThePictureAtAnySize) {
  for (const auto& [pods, radix, frames] :
       {std::tuple(2U, 2U, 0U), std::tuple(4U, 8U, 0U), std::tuple(18U, 18U, 19U), std::tuple(2U, 64U, 3U)}) {
    const model::Fabric fabric = three_tiers(pods, radix);
    const Layout layout = lay_out(fabric, shape_of(fabric));
    EXPECT_EQ(layout.frames.size(), frames);
    std::vector<Box> boxes;
    for (const auto& [id, node] : layout.nodes) {
      boxes.push_back(node.box);
      if (node.folded_hosts) boxes.push_back(*node.folded_hosts);
    }
    EXPECT_GE(boxes.size(), radix + 3 * pods * radix);
    for (const Box& box : boxes) {
      const auto overlaps = [&](const Box& other) {
        return 2 * std::abs(box.x - other.x) < box.width + other.width &&
               2 * std::abs(box.y - other.y) < box.height + other.height;
      };
      ASSERT_EQ(std::ranges::count_if(boxes, overlaps), 1);
      ASSERT_TRUE(box.width >= 8 && box.x > 0 && box.x < Layout::width && box.top() >= 0 &&
                  box.bottom() <= layout.height);
    }
  }
}

TEST(Picture, MarksABadLinkOfEveryKindThoughHostsAreFolded) {
  const model::Fabric fabric = three_tiers(9, 8);
  const model::PortRef uplink{0, 1};
  const model::PortRef host{static_cast<NodeId>(fabric.nodes.size() - 1), 1};
  const std::vector<checks::Finding> findings{{checks::Severity::error, "a", uplink, {}, "first"},
                                              {checks::Severity::warning, "b", host, {}, "second"},
                                              {checks::Severity::info, "c", model::PortRef{0, 2}, {}, "third"}};
  const std::string svg = draw_fabric(fabric, shape_of(fabric), {}, findings);
  EXPECT_THAT(svg, HasSubstr(R"(<g class="error"><title>n0/1: first</title><path class="mark")"));
  EXPECT_THAT(svg, HasSubstr(R"(second</title><path class="mark")"));
  EXPECT_THAT(svg, HasSubstr(R"(href="#finding-2")"));
  EXPECT_THAT(svg, testing::Not(HasSubstr("third")));
  EXPECT_THAT(svg, testing::Not(HasSubstr(R"(class="host")")));
}

}  // namespace
}  // namespace ibsh::report
