#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace ibsh::routing {

using Successors = std::function<std::vector<std::uint32_t>(std::uint32_t)>;

/// A short cycle in a directed graph of `size` vertices, among those that `starts` lead to; empty if there is none.
std::vector<std::uint32_t> find_cycle(std::size_t size, const std::vector<std::uint32_t>& starts,
                                      const Successors& successors);

}  // namespace ibsh::routing
