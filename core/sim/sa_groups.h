#pragma once

#include "sim/sa_view.h"

namespace ibsh::sim {

/// The simulated SA's multicast groups. They start as the SM's.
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
  static void route(const SaCall& call, const Group& group);
  void find(SaCall& call) const;
  std::uint16_t create(const SaCall& call, Group*& group);
  std::uint16_t change(SaCall& call);

  std::map<Lid, Group> groups_;
};

}  // namespace ibsh::sim
