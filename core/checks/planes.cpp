#include "model/planes.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "checks/dead_ports.h"
#include "routing/switch_graph.h"

namespace ibsh::checks {
namespace {

using model::PortRef;

class PlaneJudge {
 public:
  PlaneJudge(const model::Fabric& fabric, const Options& options, Findings& out)
      : fabric_(fabric),
        planes_(fabric),
        is_wanted_(!options.skipped.contains("plane")),
        out_(out),
        dead_ports_(fabric, options, out) {
    for (const auto& chips : planes_.switches())
      most_chips_ = std::max<std::size_t>(most_chips_, plane_of_chip(fabric.nodes[chips.back()]));
    for (const auto& port : planes_.ports()) {
      if (!is_on_switch(port.front())) ++adapters_by_planes_[model_of(port.front())][port.size()];
      for (const PortRef at : port) {
        if (const auto crosses = is_crossed(at)) crossed_lead_[joins_switches(at) ? 1 : 0] += *crosses ? 1 : -1;
      }
    }
  }

  void run() && {
    if (planes_.ports().empty()) return;
    join_dead_cables();
    for (const auto& chips : planes_.switches()) judge_chips(chips, out_);
    for (const auto& port : planes_.ports()) {
      const std::vector<PortRef> cabled = cabled_among(port);
      if (cabled.empty() || report_strays(cabled)) continue;
      if (is_on_switch(port.front())) {
        judge_switch_port(port, cabled);
      } else {
        judge_adapter_port(port, cabled.front());
      }
    }
    for (Findings* alike : {&strays_, &down_}) {
      sort_by_place(fabric_, *alike);
      add_folded(fabric_, std::move(*alike), "cable", out_);
    }
    dead_ports_.finish();
  }

 private:
  using Model = std::pair<std::optional<std::uint16_t>, PortNumber>;

  Model model_of(PortRef at) const { return {fabric_.nodes[at.node].device_id, fabric_.nodes[at.node].port_count()}; }
  bool is_on_switch(PortRef at) const { return fabric_.nodes[at.node].is_switch(); }
  PortRef across(PortRef at) const { return *fabric_.port(at).peer; }
  bool joins_switches(PortRef at) const { return is_on_switch(at) && is_on_switch(across(at)); }
  std::uint8_t plane_at(PortRef at) const { return fabric_.port(at).plane; }

  std::vector<PortRef> cabled_among(std::span<const PortRef> ports) const {
    std::vector<PortRef> cabled;
    std::ranges::copy_if(ports, std::back_inserter(cabled),
                         [&](PortRef at) { return fabric_.port(at).peer.has_value(); });
    return cabled;
  }

  /// A pulled cable takes the same port on each chip, or on a switch of one chip, ports in a row.
  void join_dead_cables() {
    for (const auto& port : planes_.ports()) {
      if (is_on_switch(port.front())) dead_ports_.join_planes(port);
    }
    for (model::NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      const model::Node& node = fabric_.nodes[id];
      const auto is_plane_at = [&](PortNumber number) {
        return node.ports[number].peer && is_plane(fabric_, {{id, number}, across({id, number})});
      };
      if (!node.is_switch() || plane_of_chip(node) != 0 || std::ranges::none_of(node.linked_ports(), is_plane_at))
        continue;
      std::vector<PortRef> row;
      for (unsigned number = 1; number <= node.port_count(); ++number) {
        row.push_back({id, static_cast<PortNumber>(number)});
        if (row.size() == model::most_planes) dead_ports_.join_planes(std::exchange(row, {}));
      }
    }
  }

  /// Where a plane that is down would end, given a plane of its cable that is up.
  std::optional<PortRef> far_end_of(PortRef down, PortRef up) const {
    const PortRef peer = across(up);
    for (const PortRef at : planes_.of(peer)) {
      if (plane_at(at) == plane_at(down)) return at;
    }
    const int number = peer.port + plane_at(down) - plane_at(up);
    const bool is_in_row =
        planes_.of(peer).empty() && number > 0 && std::cmp_less_equal(number, fabric_.nodes[peer.node].port_count());
    return is_in_row ? std::optional(PortRef{peer.node, static_cast<PortNumber>(number)}) : std::nullopt;
  }

  /// A split cable takes two ports of one adapter.
  PortRef far_socket(PortRef at) const {
    return is_on_switch(across(at)) ? planes_.socket_of(across(at)) : PortRef{across(at).node, 0};
  }

  /// Whether a link joins different planes. Where a chip is missing, the numbers of the others are not certain.
  std::optional<bool> is_crossed(PortRef at) const {
    if (!fabric_.port(at).peer || planes_.of(across(at)).empty()) return std::nullopt;
    for (const PortRef end : {at, across(at)}) {
      if (is_on_switch(end) && planes_.of(end).size() != model::most_planes) return std::nullopt;
    }
    return plane_at(at) != plane_at(across(at));
  }

  void judge_chips(const std::vector<model::NodeId>& chips, Findings& out) const {
    const bool is_q3400 = fabric_.nodes[chips.front()].description.value_or("").find(":Q34") != std::string::npos;
    const std::size_t expected = is_q3400 ? model::most_planes : most_chips_;
    if (chips.size() >= expected) return;
    out.push_back(
        {Severity::error,
         "plane",
         chips.front(),
         {},
         fmt::format("only {} of this switch's {} chips are on the fabric, so each of its cables lacks a plane",
                     chips.size(), expected),
         "see the switch's log, and restart it if the chip does not come back"});
  }

  /// Whether the planes of a port do not all go where they should.
  bool report_strays(std::span<const PortRef> cabled) {
    const auto companions = [&](PortRef at) {
      return std::ranges::count(cabled, far_socket(at), [&](PortRef other) { return far_socket(other); });
    };
    const PortRef usual = std::ranges::max(cabled, {}, companions);
    std::vector<std::string> strays;
    std::optional<PortRef> first;
    bool has_any = false;
    for (const PortRef at : cabled) {
      // Nothing public says that a cable keeps the planes' numbers, so that holds only where most do.
      const bool crosses = is_crossed(at).value_or(false) && crossed_lead_[joins_switches(at) ? 1 : 0] < 0;
      if (far_socket(at) == far_socket(usual) && !crosses) continue;
      has_any = true;
      if (!reported_.insert(std::min(at, across(at))).second) continue;
      first = first.value_or(at);
      strays.push_back(fmt::format("plane {} leads to {}", plane_at(at), fabric_.label(across(at))));
    }
    if (!first) return has_any;
    const bool all_meet = std::cmp_equal(companions(usual), cabled.size());
    strays_.push_back(at_cable(
        fabric_, *first, Severity::error, "plane",
        fmt::format("{}, {}", join(strays, " and "),
                    all_meet ? "so planes are crossed"
                             : fmt::format("but plane {} to {}", plane_at(usual), fabric_.label(across(usual)))),
        "all planes of a port belong in one cable: look at the fibres of its splitter or patch panel"));
    return true;
  }

  void judge_switch_port(std::span<const PortRef> port, std::span<const PortRef> cabled) {
    const PortRef peer = across(cabled.front());
    const auto far = planes_.of(peer);
    // A plane that is up at the far end has gone elsewhere, which is reported there.
    if (cabled_among(far).size() > cabled.size()) return;
    const bool is_uplink = is_on_switch(peer) && !far.empty();
    if (is_uplink && fabric_.label(far.front()) < fabric_.label(port.front())) return;
    std::vector<PortRef> down;
    for (const PortRef at : port) {
      const bool has_far_chip =
          !is_uplink || far.size() == model::most_planes ||
          std::ranges::count(far, plane_at(at), [&](PortRef other) { return plane_at(other); }) > 0;
      if (has_far_chip && is_down(at)) down.push_back(at);
    }
    report_down(down, cabled.size(), cabled.front());
  }

  /// On a switch with all planes on one chip, only the adapter's like tell how many there should be.
  void judge_adapter_port(std::span<const PortRef> port, PortRef cabled) {
    if (!planes_.of(across(cabled)).empty()) return;
    const std::size_t usual =
        std::ranges::max_element(adapters_by_planes_.at(model_of(cabled)), {}, [](const auto& entry) {
          return std::pair(entry.second, entry.first);
        })->first;
    const model::Node& node = fabric_.nodes[cabled.node];
    std::vector<PortRef> down;
    for (std::size_t number = 1; number < node.ports.size() && port.size() + down.size() < usual; ++number) {
      const bool is_near = (number - 1) / usual == (cabled.port - 1U) / usual;
      const model::Port& each = node.ports[number];
      // A sweep reads no port of an adapter that it did not enter by, so a gap may hide one.
      const bool may_be_hidden =
          std::ranges::count(fabric_.gaps, across(cabled).node, [](const model::Gap& gap) { return gap.at.node; }) > 0;
      if (is_near && !each.peer && !may_be_hidden) down.push_back({cabled.node, static_cast<PortNumber>(number)});
    }
    report_down(down, port.size(), cabled);
  }

  bool is_down(PortRef at) const {
    return !fabric_.port(at).peer && routing::passage_at(fabric_, at) == routing::Passage::dead;
  }

  void report_down(std::span<const PortRef> down, std::size_t up, PortRef cabled) {
    if (down.empty() || !is_wanted_) return;
    std::vector<std::string> numbers;
    for (const PortRef at : down) numbers.push_back(std::to_string(plane_at(at)));
    down_.push_back(
        {Severity::warning, "plane", down.front(), Place(across(cabled).node),
         fmt::format("{} {} {} down, so the cable carries {} of its {} planes", down.size() > 1 ? "planes" : "plane",
                     join(numbers, ", "), down.size() > 1 ? "are" : "is", up, up + down.size()),
         "clean and reseat both ends of the cable, then swap it"});
    for (const PortRef at : down) {
      const auto near = dead_ports_.absorb(at);
      const auto far_end = far_end_of(at, cabled);
      const auto far = far_end ? dead_ports_.absorb(*far_end) : std::nullopt;
      if (near || far) down_.back().effects.push_back(fmt::format("plane {} {}", plane_at(at), near ? *near : *far));
    }
  }

  const model::Fabric& fabric_;
  const model::Planes planes_;
  const bool is_wanted_;
  Findings& out_;
  DeadPortFindings dead_ports_;
  std::size_t most_chips_ = 0;
  std::map<Model, std::map<std::size_t, std::size_t>> adapters_by_planes_;
  std::array<int, 2> crossed_lead_{};  ///< crossed less straight links: to adapters, and between switches
  std::set<PortRef> reported_;
  Findings strays_;
  Findings down_;
};

}  // namespace

void check_planes(const model::Fabric& fabric, const Options& options, Findings& out) {
  PlaneJudge(fabric, options, out).run();
}

}  // namespace ibsh::checks
