#pragma once

#include <random>

#include "sim/administrator.h"
#include "sim/congestion_agent.h"
#include "sim/garble.h"
#include "transport/transport.h"

namespace ibsh::sim {

/// The built-in fabric, as the adapters of the host on the topology's first port. It sees only MAD bytes.
/// Its clock moves only while a transport waits, and waiting takes no real time.
class Simulator : public transport::Adapters {
 public:
  explicit Simulator(model::Fabric topology) : network_(std::move(topology)), manager_(network_) {}

  std::vector<transport::LocalPort> ports() override;
  /// The transport must not outlive the simulator.
  std::unique_ptr<transport::Transport> open(const transport::LocalPort& port) override;

  /// The network, once the SM has caught up with it.
  Network& network();
  SubnetManager& manager() { return manager_; }
  /// Faults that hold for every device, on top of its own.
  Faults& common_faults() { return common_faults_; }
  Garbling& garbling() { return garbling_; }
  transport::Time now() const { return clock_; }
  void wait(transport::Duration time) { clock_ += time; }

 private:
  class Link;

  std::optional<Delivery> deliver(model::PortRef from, const transport::Address& to, const wire::Mad& request);
  bool misses_request(model::NodeId id);
  /// Empty if there is no reply.
  std::vector<std::uint8_t> reply_to(model::PortRef from, model::PortRef at, const wire::Mad& request);
  std::optional<wire::Mad> answer(model::PortRef at, const wire::Mad& request);
  std::uint32_t random_below(std::uint64_t limit) { return static_cast<std::uint32_t>(random_() % limit); }

  Network network_;
  SubnetManager manager_;
  Administrator administrator_{network_, manager_};
  CongestionAgents congestion_;
  Faults common_faults_;
  Garbling garbling_;
  std::mt19937 random_;  ///< always seeded alike, so that a run with faults can be repeated
  transport::Time clock_{};
};

}  // namespace ibsh::sim
