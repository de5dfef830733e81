#include "routing/cycle.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <unordered_map>

namespace ibsh::routing {
namespace {

using Vertex = std::uint32_t;

std::optional<Vertex> vertex_on_a_cycle(std::size_t size, const std::vector<Vertex>& starts,
                                        const Successors& successors) {
  enum class Mark : std::uint8_t { unseen, on_path, done };
  struct Visit {
    Vertex vertex;
    std::vector<Vertex> untried;
  };
  std::vector<Mark> marks(size);
  std::vector<Visit> path;
  const auto enter = [&](Vertex vertex) {
    if (marks[vertex] != Mark::unseen) return;
    marks[vertex] = Mark::on_path;
    path.push_back({vertex, successors(vertex)});
  };
  for (const Vertex start : starts) {
    for (enter(start); !path.empty();) {
      Visit& last = path.back();
      if (last.untried.empty()) {
        marks[last.vertex] = Mark::done;
        path.pop_back();
        continue;
      }
      const Vertex next = last.untried.back();
      last.untried.pop_back();
      if (marks[next] == Mark::on_path) return next;
      enter(next);
    }
  }
  return std::nullopt;
}

std::vector<Vertex> shortest_cycle_through(Vertex start, const Successors& successors) {
  std::unordered_map<Vertex, Vertex> before;
  for (std::deque<Vertex> frontier{start}; !before.contains(start); frontier.pop_front()) {
    for (const Vertex next : successors(frontier.front())) {
      if (before.try_emplace(next, frontier.front()).second) frontier.push_back(next);
    }
  }
  std::vector<Vertex> cycle{before[start]};
  while (cycle.back() != start) cycle.push_back(before[cycle.back()]);
  std::ranges::reverse(cycle);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

}  // namespace

std::vector<Vertex> find_cycle(std::size_t size, const std::vector<Vertex>& starts, const Successors& successors) {
  const auto vertex = vertex_on_a_cycle(size, starts, successors);
  return vertex ? shortest_cycle_through(*vertex, successors) : std::vector<Vertex>();
}

}  // namespace ibsh::routing
