#include "model/diff.h"

#include "base/cells.h"
#include "readings/firmware.h"
#include "tests/support/fabrics.h"
#include "tests/support/readings.h"

namespace ibsh::model {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> changes(const Fabric& before, const Fabric& after) {
  std::vector<std::string> lines;
  for (const Change& change : compare(before, after).changes) {
    lines.push_back(fmt::format("{} {} {} > {}", name_of(change), change.name, cell_text(change.before, "?"),
                                cell_text(change.after, "?")));
  }
  return lines;
}

TEST(Diff, FirmwareChangesOnlyIfBothAreKnown) {
  using readings::Firmware;
  Fabric before = test::topology(test::odd_fabric);
  Fabric after = before;
  test::set_rows<Firmware>(
      before, {{{0}, {"MT_1", {20, 31, 1014}}}, {{1}, {"MT_1", {20, 31, 1014}}}, {{2}, {"MT_1", {20, 31, 1014}}}});
  test::set_rows<Firmware>(after, {{{0}, {"MT_1", {20, 39, 1002}}}, {{1}, {"MT_2", {20, 31, 1014}}}});
  EXPECT_THAT(changes(before, after), ElementsAre("firmware_changed s1 20.31.1014 (MT_1) > 20.31.1014 (MT_2)",
                                                  "firmware_changed h1 20.31.1014 > 20.39.1002"));
}

TEST(Diff, AnUnreadDescriptionOrLidIsNoChangeButALostLidIs) {
  Fabric before = test::topology(test::odd_fabric);
  Fabric after = before;
  before.port({0, 1}).lid = Lid{7};
  after.nodes[0].description.reset();
  after.nodes[0].name = to_string(after.nodes[0].guid);
  EXPECT_THAT(changes(before, after), IsEmpty());
  after.port({0, 1}).info.emplace();
  EXPECT_THAT(changes(before, after), ElementsAre("lid_changed 0x0000000000100000 7 > 0"));
}

TEST(Diff, EachCablePulledIsOneChangeAndEachUnreadIsNone) {
  const Fabric whole = test::topology(test::odd_fabric);
  for (const Link& link : whole.links()) {
    Fabric cut = whole;
    cut.port(link.a).peer = cut.port(link.b).peer = std::nullopt;
    EXPECT_THAT(changes(whole, cut), ElementsAre(testing::StartsWith("link_removed")));
    EXPECT_THAT(changes(cut, whole), ElementsAre(testing::StartsWith("link_added")));
    cut.gaps = {{link.a, "no reply"}, {link.b, "no reply"}};
    EXPECT_THAT(changes(whole, cut), IsEmpty());
    EXPECT_THAT(changes(cut, whole), IsEmpty());
    EXPECT_EQ(compare(whole, cut).unread_after.cables.size(), 1);
  }
}

}  // namespace
}  // namespace ibsh::model
