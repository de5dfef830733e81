#include "collect/clear_counters.h"

#include "mgmt/pma.h"
#include "mgmt/smp.h"
#include "readings/error_details.h"

namespace ibsh::collect {
namespace {

using model::PortRef;
using readings::Counters;

class CounterClearing {
 public:
  CounterClearing(engine::Engine& engine, const model::Fabric& fabric) : engine_(engine), fabric_(fabric) {}

  /// A request to clear carries no GUID, so the LID is asked whose it is right before.
  void start(Lid lid, const std::vector<PortRef>& ports) {
    engine_.submit(mgmt::smp_request(lid, wire::Method::get, wire::NodeInfo::id),
                   [this, lid, &ports](const engine::Reply& owner) {
                     for (const PortRef at : ports) clear_if_owned(lid, at, owner);
                   });
  }

  std::map<PortRef, model::Unread> take_failures() { return std::move(failures_); }

 private:
  void clear_if_owned(Lid lid, PortRef at, const engine::Reply& owner) {
    if (!owner.ok()) return note(at, owner.error_kind(), "not cleared: " + owner.describe("NodeInfo"));
    if (const Guid found{owner.attribute<wire::NodeInfo>().node_guid}; found != fabric_.nodes[at.node].guid) {
      return note(at, ErrorKind::target,
                  fmt::format("not cleared: LID {} now leads to another node, {}", lid.value, to_string(found)));
    }
    const Counters& read = *model::row_at<Counters>(fabric_, at);
    const auto capabilities = read.capabilities;
    for (const mgmt::CounterSet set : mgmt::counter_sets(capabilities)) {
      engine_.submit(mgmt::clear_counters({lid, at.port}, set, mgmt::select_all(set, capabilities)),
                     [this, at, set](const engine::Reply& reply) {
                       if (!reply.ok())
                         note(at, reply.error_kind(), reply.describe(fmt::format("clearing {}", to_string(set))));
                     });
    }
    // Left as they are, they would explain later errors by earlier causes. A device may refuse: they are optional.
    for (const std::uint16_t id : details_behind(read))
      engine_.submit(mgmt::clear_details({lid, at.port}, id), [](const engine::Reply& /*reply*/) {});
  }

  void note(PortRef at, ErrorKind kind, const std::string& why) {
    failures_.emplace(at, model::Unread{at, Counters::topic, why, kind});
  }

  engine::Engine& engine_;
  const model::Fabric& fabric_;
  std::map<PortRef, model::Unread> failures_;
};

}  // namespace

void clear_counters(engine::Engine& engine, model::Fabric& fabric, std::span<const PortRef> ports) {
  const model::Coverage coverage(fabric, Counters::topic);
  std::map<std::pair<model::NodeId, Lid>, std::vector<PortRef>> by_owner;
  for (const PortRef at : ports) {
    if (model::row_at<Counters>(fabric, at) != nullptr && coverage.failure_at(at) == nullptr)
      by_owner[{at.node, *fabric.nodes[at.node].end_port(at.port).lid}].push_back(at);
  }
  CounterClearing clearing(engine, fabric);
  for (const auto& [owner, own_ports] : by_owner) clearing.start(owner.second, own_ports);
  engine.run("clearing counters");
  for (auto& failure : clearing.take_failures()) fabric.unread.push_back(std::move(failure.second));
}

}  // namespace ibsh::collect
