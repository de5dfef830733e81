#pragma once

#include <list>
#include <unordered_map>

#include "collect/pathfinder.h"
#include "engine/engine.h"

namespace ibsh::collect {

/// A directed Get that the engine tries once only.
engine::Request single_try(const DirectedRoute& route, std::uint16_t attribute_id, std::uint32_t modifier = 0);
bool is_lost(const engine::Reply& reply);

/// Carries directed Gets to the nodes of a fabric, which may still be growing. It picks each route at the last moment
/// and repeats a lost request by another, so a dead cable costs a few timeouts and not one for every request behind it.
class Courier {
 public:
  Courier(engine::Engine& engine, model::Fabric& fabric, const engine::Settings& settings);

  /// Asks the node of `at`; an adapter through that very port, if it is cabled.
  void ask(model::PortRef at, std::uint16_t attribute_id, std::uint32_t modifier, engine::Callback on_reply);
  /// Asks whatever is behind a port for its NodeInfo, once: silence there says nothing about the way to the port.
  void ask_across(model::PortRef from, engine::Callback on_reply);
  /// Works until every request has ended. A callback may ask for more.
  void run(std::string_view task);

  /// How often a request deserves to be sent: more often once the fabric has shown that it loses some.
  unsigned tries() const;
  void note_recovery() { ++recoveries_; }
  Pathfinder& paths() { return paths_; }

 private:
  struct Errand {
    model::PortRef at;
    std::uint16_t attribute_id = 0;
    std::uint32_t modifier = 0;
    engine::Callback on_reply;
    bool goes_across = false;
    bool was_ever_lost = false;
    bool holds_place = false;  ///< under way, and not yet overdue
    unsigned losses = 0;
    DirectedRoute route;                         ///< of the latest try
    std::vector<model::PortRef> always_entered;  ///< by every try so far
    engine::Reply last_reply;
  };
  using Errands = std::list<Errand>;
  struct Desk {
    std::size_t under_way = 0;
    Errands waiting;
  };

  void dispatch();
  void send(Errands::iterator errand);
  void take_reply(Errands::iterator errand, const engine::Reply& reply);
  void free_place(Errand& errand);
  void note_loss(Errand& errand);
  bool has_untried_way(const Errand& errand);

  engine::Engine& engine_;
  model::Fabric& fabric_;
  Pathfinder paths_;
  const unsigned retries_;
  const std::size_t window_;
  unsigned recoveries_ = 0;
  std::size_t holding_places_ = 0;
  Errands ready_;
  Errands under_way_;
  Errands exhausted_;  ///< they wait until all else is done, since another way may yet be found
  std::unordered_map<model::NodeId, Desk> desks_;
};

}  // namespace ibsh::collect
