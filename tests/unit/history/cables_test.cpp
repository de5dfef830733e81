// What the simulator cannot do: move a cable to another port.

#include "history/journal.h"
#include "readings/catalog.h"
#include "readings/module.h"
#include "tests/support/fabrics.h"

namespace ibsh::history {
namespace {

/// Hosts a and b, at these ports of one switch, whose cables have these serial numbers.
model::Fabric cabled(PortNumber port_of_b, const std::map<PortNumber, std::string>& serials) {
  model::Fabric fabric = test::topology(fmt::format(R"(
Switch 3 "s"
[1] "a"[1] # 4xHDR
[{0}] "b"[1] # 4xHDR
Hca 1 "a"
[1] "s"[1] # 4xHDR
Hca 1 "b"
[1] "s"[{0}] # 4xHDR
)",
                                                    port_of_b));
  const auto modules = readings::new_samples<readings::Module>();
  for (const auto& [port, serial] : serials) modules->add(fabric.key({0, port}), {.serial = serial});
  modules->seal();
  fabric.readings[readings::Module::topic] = modules;
  return fabric;
}

std::vector<std::string> events_between(model::Fabric before, model::Fabric after) {
  const Timestamp now(std::chrono::hours(1));
  const State none;
  State first{.round = Round{1, now}, .fabric = std::move(before)};
  Journal journal({}, now, now);
  note_links({none, first, now}, {}, journal);
  note_devices({none, first, now}, journal);
  State second = first;
  second.fabric = std::move(after);
  note_links({first, second, now}, {}, journal);
  note_devices({first, second, now}, journal);
  std::vector<std::string> lines;
  for (const Event& event : std::move(journal).take_all())
    lines.push_back(fmt::format("{} {}: {}", to_string(event.kind), event.at->port, event.message));
  return lines;
}

TEST(Cables, OneThatMovesIsFollowedByItsSerialNumber) {
  EXPECT_THAT(events_between(cabled(2, {{1, "A1"}, {2, "B2"}}), cabled(3, {{1, "A1"}, {3, "B2"}})),
              testing::ElementsAre("link_moved 3: the cable led to s/2 before",
                                   "cable_moved 3: B2 is plugged in; it was in s/2"));
}

TEST(Cables, TwoThatChangePlacesHaveBothMoved) {
  EXPECT_THAT(events_between(cabled(2, {{1, "A1"}, {2, "B2"}}), cabled(2, {{1, "B2"}, {2, "A1"}})),
              testing::ElementsAre("cable_moved 1: B2 has taken the place of A1; it was in s/2",
                                   "cable_moved 2: A1 has taken the place of B2; it was in s/1"));
}

}  // namespace
}  // namespace ibsh::history
