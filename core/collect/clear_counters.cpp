#include "collect/clear_counters.h"

#include "mgmt/pma.h"
#include "readings/counters.h"

namespace ibsh::collect {

void clear_counters(engine::Engine& engine, model::Fabric& fabric, std::span<const model::PortRef> ports) {
  using readings::Counters;
  const model::Coverage coverage(fabric, Counters::topic);
  std::map<model::PortRef, model::Unread> failures;
  for (const model::PortRef at : ports) {
    const auto* read = model::row_at<Counters>(fabric, at);
    if (read == nullptr || coverage.failure_at(at) != nullptr) continue;
    const mgmt::PmaPort port{*fabric.nodes[at.node].end_port(at.port).lid, at.port};
    for (const mgmt::CounterSet set : mgmt::counter_sets(read->capabilities)) {
      engine.submit(mgmt::clear_counters(port, set, mgmt::select_all(set, read->capabilities)),
                    [&failures, at, set](const engine::Reply& reply) {
                      if (reply.ok()) return;
                      const std::string why = reply.describe(fmt::format("clearing {}", to_string(set)));
                      failures.emplace(at, model::Unread{at, Counters::topic, why, reply.error_kind()});
                    });
    }
  }
  engine.run("clearing counters");
  for (auto& failure : failures) fabric.unread.push_back(std::move(failure.second));
}

}  // namespace ibsh::collect
