#include "report/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "model/names.h"
#include "model/pairing.h"
#include "report/layout.h"
#include "report/switch_rows.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

using checks::Finding;
using model::NodeId;
using model::PortRef;

struct Point {
  double x = 0;
  double y = 0;
};

/// A cable's course: straight, or bowed if its ends are level.
struct Course {
  Point from;
  Point to;
  double bow = 0;

  Point at(double share) const {
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share) - (2 * share * (1 - share) * bow)};
  }
  std::string path() const {
    const std::string control = bow > 0 ? fmt::format("Q{:.1f} {:.1f} ", (from.x + to.x) / 2, from.y - bow) : "L";
    return fmt::format("M{:.1f} {:.1f}{}{:.1f} {:.1f}", from.x, from.y, control, to.x, to.y);
  }
};

std::string rectangle(const Box& box, std::string_view kind) {
  return fmt::format(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="{:.0f}"/>)", kind,
                     box.x - (box.width / 2), box.top(), box.width, box.height,
                     std::min({box.width / 4, box.height / 4, 6.0}));
}

std::string text_at(Point at, std::string_view kind, std::string_view text, bool is_upright = false) {
  return fmt::format(R"svg(<text class="{}" transform="translate({:.1f} {:.1f}){}">{}</text>)svg", kind, at.x, at.y,
                     is_upright ? " rotate(-90)" : "", html_text(text));
}

/// page.css has this many colours for rails.
std::string rail_style(unsigned rail) { return fmt::format("rail{}", rail % 8 + 1); }

class Picture {
 public:
  Picture(const model::Fabric& fabric, const model::Shape& shape, std::span<const model::UplinkFault> uplink_faults)
      : fabric_(fabric), shape_(shape), layout_(lay_out(fabric, shape)) {
    for (const model::UplinkFault& fault : uplink_faults) uplink_faults_[fault.node] = &fault;
    for (const auto& [id, placed] : layout_.nodes) spread_cables(id, placed.box);
  }

  std::string draw(std::span<const Finding> findings) {
    std::string marks;
    std::string badges;
    auto absent = layout_.absent_leaves.begin();
    for (std::size_t i = 0; i < findings.size(); ++i) {
      const Finding& finding = findings[i];
      if (finding.severity == checks::Severity::info) continue;
      if (finding.at) {
        mark(finding, i + 1, marks, badges);
      } else if (finding.code == "missing_adapter" && absent != layout_.absent_leaves.end()) {
        // These findings have no place, and come in the order of the absent leaves.
        badges += badge(finding, i + 1, html_text(finding.message), corner_of((absent++)->second.box));
      }
    }
    return fmt::format(
        R"(<div class="scroll"><svg viewBox="0 0 {} {:.0f}" role="group" aria-label="The fabric by tiers">)"
        "{}{}{}{}{}{}</svg></div>{}",
        Layout::width, layout_.height, frames(), cables(), nodes(), absent_leaves(), marks, badges, rail_legend());
  }

 private:
  const PlacedNode* placed(NodeId id) const {
    const auto found = layout_.nodes.find(id);
    return found != layout_.nodes.end() ? &found->second : nullptr;
  }

  /// Cables leave a box side by side, in the order of where they lead, so that parallel ones stay apart.
  void spread_cables(NodeId id, const Box& box) {
    std::array<std::vector<std::tuple<double, PortNumber, PortNumber>>, 2> sides;
    for (const PortNumber number : fabric_.nodes[id].linked_ports()) {
      const auto& peer = fabric_.port({id, number}).peer;
      const PlacedNode* other = peer ? placed(peer->node) : nullptr;
      if (peer && other == nullptr) continue;
      const bool is_down = other == nullptr || other->box.y > box.y;
      sides[is_down ? 1 : 0].emplace_back(other != nullptr ? other->box.x : Layout::width,
                                          peer && peer->node < id ? peer->port : number, number);
    }
    for (auto& side : sides) {
      std::ranges::sort(side);
      for (std::size_t i = 0; i < side.size(); ++i) {
        const double share = ((static_cast<double>(i) + 0.5) / static_cast<double>(side.size())) - 0.5;
        sockets_[{id, std::get<2>(side[i])}] = {box.x + (share * box.width * 0.8),
                                                &side == sides.data() ? box.top() : box.bottom()};
      }
    }
  }

  static std::optional<Course> course_to_folded(const PlacedNode* holder) {
    if (holder == nullptr || !holder->folded_hosts) return std::nullopt;
    const Box& box = holder->box;
    const Box& hosts = *holder->folded_hosts;
    return hosts.y > box.y ? Course{{box.x, box.bottom()}, {box.x, hosts.top()}}
                           : Course{{box.x, box.top()}, {box.x, hosts.bottom()}};
  }

  std::optional<Course> course_at(PortRef at) const {
    const auto& peer = fabric_.port(at).peer;
    if (peer && !sockets_.contains(at))
      return course_to_folded(placed(placed(at.node) != nullptr ? at.node : peer->node));
    if (!sockets_.contains(at)) return std::nullopt;
    const Point from = sockets_.at(at);
    if (!peer) return Course{from, {from.x + 14, from.y + 26}};
    const Point to = sockets_.at(*peer);
    return Course{from, to, from.y == to.y ? std::clamp(std::abs(from.x - to.x) / 4, 24.0, 80.0) : 0};
  }

  /// The box that stands for a node: its own, or that of the hosts it is folded in with.
  std::optional<Box> box_of(NodeId id) const {
    if (const PlacedNode* own = placed(id)) return own->box;
    for (const model::Port& port : fabric_.nodes[id].ports) {
      const PlacedNode* holder = port.peer ? placed(port.peer->node) : nullptr;
      if (holder != nullptr) return holder->folded_hosts.value_or(holder->box);
    }
    return std::nullopt;
  }

  void mark(const Finding& finding, std::size_t number, std::string& marks, std::string& badges) {
    const checks::Place& at = *finding.at;
    const std::string severity = to_string(finding.severity);
    std::optional<Course> course;
    if (at.port.value_or(0) != 0) course = course_at({at.node, *at.port});
    const auto box = box_of(at.node);
    if (!box) return;
    const std::string title = html_text(fmt::format("{}: {}", place_text(fabric_, at), finding.message));
    std::string shape =
        course ? fmt::format(R"(<path class="mark" d="{}"/>)", course->path()) : rectangle(*box, "mark");
    const auto peer = course ? fabric_.port({at.node, *at.port}).peer : std::nullopt;
    if (peer && !sockets_.contains(*peer))
      shape += rectangle(*box_of(placed(at.node) != nullptr ? peer->node : at.node), "mark");
    if (const model::UplinkFault* fault = uplink_fault_in(finding)) shape += missing_cables(*fault);
    // The worst come first in the list, and last in the picture, on top.
    if (marked_.insert(shape).second)
      marks.insert(0, fmt::format(R"(<g class="{}"><title>{}</title>{}</g>)", severity, title, shape));

    badges += badge(finding, number, title, course ? *course : corner_of(*box));
  }

  static Course corner_of(const Box& box) {
    const double clear = box.height < 14 ? 5 : 0;  // so as not to hide a small box
    const Point corner{box.x + (box.width / 2) + clear, box.top() - clear};
    return {corner, corner};
  }

  std::string badge(const Finding& finding, std::size_t number, const std::string& title, const Course& course) {
    constexpr std::size_t most_badges = 50;
    if (number > most_badges) return "";
    const Point spot = free_spot(course);
    return fmt::format(
        R"(<a class="badge {}" href="#finding-{}"><title>{}</title><circle cx="{:.1f}" cy="{:.1f}" r="9"/>{}</a>)",
        to_string(finding.severity), number, title, spot.x, spot.y, text_at(spot, "", std::to_string(number)));
  }

  /// A missing uplink may be reported as a port that went down, at either end.
  const model::UplinkFault* uplink_fault_in(const Finding& finding) const {
    for (const auto& end : {finding.at, finding.peer}) {
      const auto found = end ? uplink_faults_.find(end->node) : uplink_faults_.end();
      if (found == uplink_faults_.end()) continue;
      const bool is_at_missing_port =
          end->port && std::ranges::count(found->second->missing, end->port, &model::MissingUplink::port) > 0;
      if (finding.code == "uplinks" || is_at_missing_port) return found->second;
    }
    return nullptr;
  }

  /// Each leaves the switch apart from the others. One whose far end is unknown is a stub.
  std::string missing_cables(const model::UplinkFault& fault) const {
    const Box& box = placed(fault.node)->box;
    std::string paths;
    double share = -0.5;
    for (const model::MissingUplink& cable : fault.missing) {
      share += 1 / static_cast<double>(fault.missing.size() + 1);
      const Point from{box.x + (share * box.width), box.top()};
      const Box* above = cable.parent ? &placed(*cable.parent)->box : nullptr;
      const Point to =
          above != nullptr ? Point{above->x + (share * above->width), above->bottom()} : Point{from.x, from.y - 26};
      paths += Course{from, to}.path();
    }
    return fmt::format(R"(<path class="missing" d="{}"/>)", paths);
  }

  /// Along the course if there is room, else beside it.
  Point free_spot(const Course& course) {
    constexpr double clearance = 19;
    const auto is_free = [&](Point spot) {
      return std::ranges::none_of(
          spots_, [&](Point other) { return std::hypot(spot.x - other.x, spot.y - other.y) < clearance; });
    };
    Point spot;
    for (const double share : {0.5, 0.3, 0.7, 0.5}) {
      spot = course.at(share);
      if (is_free(spot)) break;
    }
    const double step = spot.x < Layout::width * 0.8 ? clearance : -clearance;
    while (!is_free(spot)) spot.x += step;
    return spots_.emplace_back(spot);
  }

  std::string frames() const {
    std::string trunks;
    std::string out;
    for (const auto& [y, text] : layout_.captions) out += text_at({0, y}, "caption", text);
    for (const auto& [left, right, y, text] : layout_.brackets) {
      out += fmt::format(R"(<path class="bracket" d="M{:.1f} {:.1f}v5H{:.1f}v-5"/>)", left, y - 5, right) +
             text_at({(left + right) / 2, y + 11}, "group", text);
    }
    for (const auto& [box, title, remark] : layout_.frames) {
      const Box& core = layout_.frames.front().box;
      if (&box != &core) trunks += Course{{box.x, core.bottom()}, {box.x, box.top()}}.path();
      out += rectangle(box, "frame") + text_at({box.x - (box.width / 2) + 10, box.top() + 16}, "heading", title) +
             text_at({box.x + (box.width / 2) - 10, box.top() + 16}, "remark", remark);
    }
    return fmt::format(R"(<path class="trunk" d="{}"/>{})", trunks, out);
  }

  std::string cables() const {
    std::string drawn;
    std::size_t count = 0;
    for (const model::Link& link : fabric_.links()) {
      const PlacedNode* a = placed(link.a.node);
      const PlacedNode* b = placed(link.b.node);
      if (a == nullptr || b == nullptr || a->frame != b->frame) continue;
      drawn += course_at(link.a)->path();
      ++count;
    }
    std::string stems;
    for (const auto& [id, node] : layout_.nodes) {
      if (const auto course = course_to_folded(&node)) stems += course->path();
    }
    std::string open;
    for (const PortRef at : open_ends(fabric_)) {
      if (const auto course = course_at(at)) open += course->path();
    }
    constexpr std::size_t most_bold_cables = 150;
    return fmt::format(R"(<path class="cables{}" d="{}"/><path class="cables" d="{}"/><path class="open" d="{}"/>)",
                       count > most_bold_cables ? " many" : "", drawn, stems, open);
  }

  std::string nodes() const {
    std::string out;
    for (const auto& [id, spot] : layout_.nodes) {
      const model::Node& node = fabric_.nodes[id];
      const auto place = rail_place(shape_, id);
      const std::string rail = place ? fmt::format(": unit {}, rail {}", place->unit + 1, place->rail + 1) : "";
      out += fmt::format(R"(<g class="{}" data-guid="{}"><title>{}{}</title>{})", node.is_switch() ? "switch" : "host",
                         to_string(node.guid), html_text(short_name(node)), rail,
                         rectangle(spot.box, place ? "node " + rail_style(place->rail) : "node"));
      if (!spot.label.text.empty())
        out += text_at({spot.box.x, spot.box.y}, "name", spot.label.text, spot.label.is_upright);
      if (const auto& hosts = spot.folded_hosts) {
        out += rectangle(*hosts, "folded");
        if (!spot.label.text.empty())
          out += text_at({hosts->x, hosts->y}, "count", std::to_string(host_links(fabric_, id).size()));
      }
      out += "</g>\n";
    }
    return out;
  }

  std::string absent_leaves() const {
    std::string out;
    for (const auto& [id, spot] : layout_.absent_leaves) {
      out += fmt::format(R"(<g class="warning"><title>An absent leaf</title>{}{}</g>)", rectangle(spot.box, "missing"),
                         text_at({spot.box.x, spot.box.y}, "name", spot.label.text, spot.label.is_upright));
    }
    return out;
  }

  std::string rail_legend() const {
    std::string out;
    for (const auto& [number, rail] : rails_of(shape_)) {
      const std::vector<std::string> adapters(rail.adapters.begin(), rail.adapters.end());
      out += fmt::format(R"(<span class="{}">Rail {}: {}</span> )", rail_style(number), number + 1,
                         html_text(join(adapters, ", ")));
    }
    return out.empty() ? "" : fmt::format(R"(<p class="rails note">{}</p>)", out);
  }

  const model::Fabric& fabric_;
  const model::Shape& shape_;
  Layout layout_;
  std::map<NodeId, const model::UplinkFault*> uplink_faults_;
  std::map<PortRef, Point> sockets_;
  std::vector<Point> spots_;
  std::set<std::string> marked_;
};

}  // namespace

std::string draw_fabric(const model::Fabric& fabric, const model::Shape& shape,
                        std::span<const model::UplinkFault> uplink_faults, std::span<const Finding> findings) {
  return Picture(fabric, shape, uplink_faults).draw(findings);
}

}  // namespace ibsh::report
