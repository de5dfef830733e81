#pragma once

#include "sim/sa_view.h"

namespace ibsh::sim {

/// The simulated SA's multicast groups. They start as the switches' tables have them; a join changes no table.
class MulticastGroups {
 public:
  explicit MulticastGroups(const SaCall& call);

  /// Finds members or, with a Set or a Delete, has one join or leave. Returns the status.
  std::uint16_t answer(SaCall& call);

 private:
  struct Group {
    wire::MemberRecord record{};
    std::map<model::PortRef, unsigned> join_states;
    bool is_permanent = false;
  };

  Group& add_ipoib_group(Lid mlid);
  void read_table(const SaCall& call, model::PortRef at);
  void find(SaCall& call) const;
  std::uint16_t create(const SaCall& call, Group*& group);
  std::uint16_t change(SaCall& call);

  std::map<Lid, Group> groups_;
};

}  // namespace ibsh::sim
