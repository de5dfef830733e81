#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ibsh::model {

/// Where a cabling plan's sheet has what.
struct PlanColumns {
  struct End {
    std::size_t name = 0;
    std::size_t port = 0;
  };

  std::array<End, 2> ends{{{0, 1}, {2, 3}}};
  std::vector<std::size_t> rates;           ///< a rate, or a width and a speed
  std::vector<std::size_t> racks;           ///< of both ends, or of each
  std::optional<std::size_t> far_location;  ///< stands for the second end's rack, if that has no column
  std::optional<std::size_t> unit;          ///< the height in the first rack
  std::optional<std::size_t> link_type;
};

/// Understands headings such as `a_name, a_port, b_name, b_port` and `Switch, Switch port, Host, Host port`.
/// None unless they name two ports, and a node for each.
std::optional<PlanColumns> find_plan_columns(std::span<const std::string> headings);

}  // namespace ibsh::model
