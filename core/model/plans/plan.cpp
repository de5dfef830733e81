#include "model/plans/plan.h"

#include <fmt/format.h>

#include <variant>

#include "base/text.h"
#include "model/files/limits.h"
#include "model/plans/binding.h"

namespace ibsh::model {
namespace {

std::string end_identity(const PlannedEnd& end) {
  return lowercase(fmt::format("{}\n{}\n{}\n{}\n{}", end.name, end.number.value_or(0), end.label, end.adapter,
                               end.adapter_port.value_or(0)));
}

/// A sheet may list each cable from both ends.
void drop_repeated_cables(std::vector<PlannedCable>& cables) {
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  std::vector<PlannedCable> kept;
  for (PlannedCable& cable : cables) {
    const std::string a = end_identity(cable.ends[0]);
    const std::string b = end_identity(cable.ends[1]);
    const auto [place, is_new] = places.emplace(std::minmax(a, b), kept.size());
    if (is_new) {
      kept.push_back(std::move(cable));
    } else if (PlannedRate& first = kept[place->second].rate; !first.gbps && !first.rate.width && !first.rate.speed) {
      first = cable.rate;
    }
  }
  cables = std::move(kept);
}

class PlanBuilder {
 public:
  PlanBuilder(const TextFile& file, const Fabric& actual, Plan& plan) : file_(file), actual_(actual), plan_(plan) {}

  /// Comes before `add`, for every end.
  void make_room(const BoundEnd& end) {
    if (const auto key = key_of(end)) highest_ports_[*key] = std::max(highest_ports_[*key], end.port);
  }

  void add(PlannedCable& cable, const std::array<BoundEnd, 2>& bound) {
    const auto a = shared_place(bound[0]);
    const auto b = shared_place(bound[1]);
    // The two rows of a cable may spell it differently.
    if (is_listed(a, b, bound[1]) || is_listed(b, a, bound[0])) return;
    const std::array ends{a ? *a : on_new_node(bound[0], bound[0].port), b ? *b : on_new_node(bound[1], bound[1].port)};
    plan_.rows.push_back(std::move(cable.row));
    for (const std::size_t side : {0U, 1U}) {
      const PlannedEnd& end = cable.ends[side];
      const bool cell_has_name = lowercase(end.cell).starts_with(lowercase(end.name));
      const std::string name = end.is_on_blade ? end.name.substr(0, end.name.rfind("/L")) : end.name;
      const Plan::Source source{
          plan_.rows.size() - 1,
          cell_has_name ? end.cell : std::string(trim(fmt::format("{} {}", name, port_words(end))))};
      if (const auto [first, added] = plan_.sources.emplace(ends[side], source); !added) {
        file_.fail_at(plan_.rows.back().line,
                      fmt::format("{} already has another cable, at line {}", plan_.fabric.label(ends[side]),
                                  plan_.rows[first->second.row].line));
      }
    }
    plan_.fabric.connect(ends[0], ends[1]);
    plan_.fabric.port(ends[0]).rate = cable.rate.against(actual_rate(bound));
  }

 private:
  static std::string port_words(const PlannedEnd& end) {
    const bool is_bare = !end.cell.empty() && end.cell.find_first_not_of("0123456789/") == std::string::npos;
    return is_bare ? "port " + end.cell : end.cell;
  }

  using Key = std::variant<std::string, NodeId>;

  /// None for an adapter that is known only by this cable.
  static std::optional<Key> key_of(const BoundEnd& end) {
    if (end.node) return *end.node;
    return end.absent_key.empty() ? std::nullopt : std::optional<Key>(end.absent_key);
  }

  PortRef on_new_node(const BoundEnd& end, PortNumber port_count) {
    within(file_.name, [&] { guard_.count_node(port_count); });
    const auto type = end.is_switch ? wire::NodeType::switch_node : wire::NodeType::ca;
    plan_.fabric.nodes.push_back({.type = end.node ? actual_.nodes[*end.node].type : type,
                                  .description = end.name,
                                  .name = end.name,
                                  .ports = std::vector<Port>(port_count + 1U)});
    return {static_cast<NodeId>(plan_.fabric.nodes.size() - 1), end.port};
  }

  std::optional<PortRef> shared_place(const BoundEnd& end) {
    const auto key = key_of(end);
    if (!key) return std::nullopt;
    if (!ids_.contains(*key)) ids_[*key] = on_new_node(end, highest_ports_.at(*key)).node;
    return PortRef{ids_[*key], end.port};
  }

  bool is_listed(std::optional<PortRef> near, std::optional<PortRef> far, const BoundEnd& far_end) const {
    const auto peer = near ? plan_.fabric.port(*near).peer : std::nullopt;
    return peer && (far ? peer == far : equal_ignoring_case(plan_.fabric.nodes[peer->node].name, far_end.name));
  }

  /// Of the cable that is at one of these ends now; an adapter's, if one of them is misplaced.
  wire::Rate actual_rate(const std::array<BoundEnd, 2>& ends) const {
    wire::Rate rate;
    for (const BoundEnd& end : ends) {
      if (!end.node || end.port > actual_.nodes[*end.node].port_count()) continue;
      const PortRef at{*end.node, end.port};
      const auto& peer = actual_.port(at).peer;
      if (peer && (!rate.speed || !end.is_switch)) rate = rate_of(actual_, {at, *peer});
    }
    return rate;
  }

  const TextFile& file_;
  const Fabric& actual_;
  Plan& plan_;
  SizeGuard guard_;
  std::map<Key, NodeId> ids_;
  std::map<Key, PortNumber> highest_ports_;
};

}  // namespace

Plan read_plan(const TextFile& sheet, const Fabric& actual, Monitor& monitor) {
  auto [headings, cables] = read_plan_sheet(sheet, monitor);
  drop_repeated_cables(cables);
  const auto bound = bind_ends(cables, actual, sheet);
  Plan plan{.headings = std::move(headings)};
  PlanBuilder builder(sheet, actual, plan);
  for (const auto& ends : bound) {
    for (const BoundEnd& end : ends) builder.make_room(end);
  }
  for (std::size_t cable = 0; cable < cables.size(); ++cable) builder.add(cables[cable], bound[cable]);
  return plan;
}

}  // namespace ibsh::model
