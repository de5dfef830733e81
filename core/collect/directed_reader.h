#pragma once

#include <list>
#include <set>
#include <unordered_map>

#include "collect/route_finder.h"
#include "engine/engine.h"

namespace ibsh::collect {

/// A directed Get that the engine tries once only.
engine::Request single_try(const DirectedRoute& route, std::uint16_t attribute_id, std::uint32_t modifier = 0);
bool is_lost(const engine::Reply& reply);

/// Carries directed Gets to the nodes of a fabric, which may still be growing. It picks each route at the last moment
/// and repeats a lost request by another, so a dead cable costs a few timeouts and not one for every request behind it.
class DirectedReader {
 public:
  DirectedReader(engine::Engine& engine, model::Fabric& fabric, const engine::Settings& settings);

  /// Asks the node of `at`; an adapter through that very port, if it is cabled.
  void ask(model::PortRef at, std::uint16_t attribute_id, std::uint32_t modifier, engine::Callback on_reply);
  /// Asks whatever is behind a port for its NodeInfo, once: silence there says nothing about the way to the port.
  /// `losses` counts the earlier tries.
  void ask_across(model::PortRef from, unsigned losses, engine::Callback on_reply);
  /// Whether a whole timeout has passed in silence behind this port.
  bool has_waited_out(model::PortRef from) const { return waited_out_.contains(from); }
  /// Works until every request has ended. A callback may ask for more.
  void run(std::string_view task);

  /// How often a request deserves to be sent: more often once the fabric has shown that it loses some.
  unsigned tries() const;
  RouteFinder& paths() { return paths_; }

 private:
  struct Transaction {
    model::PortRef at;
    std::uint16_t attribute_id = 0;
    std::uint32_t modifier = 0;
    engine::Callback on_reply;
    bool goes_across = false;
    bool was_ever_lost = false;
    bool is_brief = false;  ///< the latest try
    unsigned losses = 0;
    DirectedRoute route;                         ///< of the latest try
    std::vector<model::PortRef> always_entered;  ///< by every try so far
    engine::Reply last_reply;
  };
  using Transactions = std::list<Transaction>;
  struct NodeQueue {
    std::size_t under_way = 0;
    Transactions waiting;
  };

  void dispatch();
  void send(Transactions::iterator transaction);
  void take_reply(Transactions::iterator transaction, const engine::Reply& reply);
  void free_place(const Transaction& transaction);
  bool is_lossy() const;
  bool expects_loss(const Transaction& transaction) const;
  void note_loss(Transaction& transaction);
  bool has_untried_way(const Transaction& transaction);

  engine::Engine& engine_;
  model::Fabric& fabric_;
  RouteFinder paths_;
  const unsigned retries_;
  const std::size_t window_;
  unsigned recoveries_ = 0;
  std::set<model::PortRef> waited_out_;
  std::set<std::string> doubtful_routes_;  ///< those of the fabric, as their hops
  Transactions ready_;
  Transactions under_way_;
  Transactions exhausted_;  ///< they wait until all else is done, since another way may yet be found
  std::unordered_map<model::NodeId, NodeQueue> queues_;
};

}  // namespace ibsh::collect
