#include "report/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "model/names.h"
#include "report/switch_rows.h"

namespace ibsh::report {
namespace {

using model::NodeId;

constexpr double letter_width = 6.7;
constexpr double least_labelled_pitch = 17;
constexpr double caption_width = 64;
constexpr double padding = 10;      // of a frame
constexpr double least_pitch = 11;  // of the switches in it
constexpr double row_width = Layout::width - caption_width;

template <class Number>
double real(Number number) {
  return static_cast<double>(number);
}

/// Names that are alike mostly differ at their ends, so the middle goes.
std::string shortened(std::string_view name) {
  constexpr std::size_t head = 8;
  constexpr std::size_t tail = 11;
  if (display_width(name) <= head + 1 + tail) return std::string(name);
  const auto whole_letter = [name](std::size_t at) {
    while (at > 0 && (static_cast<unsigned char>(name[at]) & 0xc0U) == 0x80U) --at;
    return at;
  };
  return fmt::format("{}…{}", name.substr(0, whole_letter(head)), name.substr(whole_letter(name.size() - tail)));
}

std::string tier_name(std::size_t index, std::size_t count) {
  constexpr std::array<std::string_view, 3> names{"Leaves", "Spines", "Core"};
  if (count == 1) return "Switches";
  return count <= names.size() ? std::string(names[index]) : fmt::format("Tier {}", index + 1);
}

class Arrangement {
 public:
  Arrangement(const model::Fabric& fabric, const model::Shape& shape)
      : fabric_(fabric), shape_(shape), rows_(switch_rows(shape)) {}

  Layout lay_out() && {
    const bool has_room = std::ranges::all_of(
        rows_, [](const auto& row) { return real(row.size()) * least_labelled_pitch <= row_width; });
    if (rows_.empty()) {
      layout_.height = place_labelled(fabric_.nodes_in_order(), 20, "Hosts") + 20;
    } else if (has_room) {
      place_in_rows();
    } else {
      place_in_frames();
    }
    const auto first_absent = layout_.nodes.lower_bound(static_cast<NodeId>(fabric_.nodes.size()));
    layout_.absent_leaves.insert(first_absent, layout_.nodes.end());
    layout_.nodes.erase(first_absent, layout_.nodes.end());
    return std::move(layout_);
  }

 private:
  std::string label_of(NodeId id) const {
    if (const auto index = absent_index(shape_, id)) {
      const std::string& likely = shape_.absent_leaves[*index].likely_name;
      return likely.empty() ? "absent" : shortened(likely);
    }
    std::string name = short_name(fabric_.nodes[id]);
    constexpr std::string_view maker = " Mellanox Technologies";
    if (const std::size_t at = name.find(maker); at != std::string::npos) name.erase(at, maker.size());
    return shortened(name);
  }

  std::vector<model::Link> hosts_on(NodeId id) const {
    return absent_index(shape_, id) ? std::vector<model::Link>() : host_links(fabric_, id);
  }

  /// Spreads nodes over a row whose top is at `y`, and returns its bottom.
  double place_labelled(const std::vector<NodeId>& row, double y, std::string caption) {
    const double pitch = row_width / real(row.size());
    double length = 0;
    for (const NodeId id : row) length = std::max(length, (real(display_width(label_of(id))) * letter_width) + 14);
    const bool is_upright = length > pitch - 6;
    const bool is_of_switches = absent_index(shape_, row.front()) || fabric_.nodes[row.front()].is_switch();
    const double width =
        is_upright ? std::min(pitch - 3, 26.0) : std::min(pitch - 6, std::max(length, is_of_switches ? 120.0 : 0));
    const double height = is_upright ? length : 24 + (6 * real(is_of_switches));
    double x = caption_width + (pitch / 2);
    for (const NodeId id : row) {
      layout_.nodes[id] = {{x, y + (height / 2), width, height}, {label_of(id), is_upright}};
      x += pitch;
    }
    layout_.captions.push_back({y + (height / 2), std::move(caption)});
    return y + height;
  }

  /// Each host once, in the order of the leaves; none unless all of them are on leaves and there is room.
  std::vector<NodeId> unfolded_hosts() const {
    std::vector<NodeId> hosts;
    for (const auto& row : rows_) {
      for (const NodeId id : row) {
        for (const model::Link& link : hosts_on(id)) {
          if (std::ranges::count(hosts, link.b.node) == 0) hosts.push_back(link.b.node);
          if (&row != &rows_.front() || real(hosts.size()) * least_labelled_pitch > row_width) return {};
        }
      }
    }
    return hosts;
  }

  void place_in_rows() {
    constexpr double between_tiers = 130;
    constexpr double to_hosts = 56;
    const auto hosts = unfolded_hosts();
    double y = 44 - between_tiers;
    for (std::size_t tier = rows_.size(); tier-- > 0;) {
      y = place_labelled(rows_[tier], y + between_tiers, tier_name(tier, rows_.size()));
      if (!hosts.empty()) continue;
      for (const NodeId id : rows_[tier]) {
        const Box& box = layout_.nodes[id].box;
        fold_hosts(id, {box.x, tier == 0 ? y + to_hosts : box.top() - 30, std::min(box.width, 44.0), 18});
      }
    }
    if (hosts.empty()) layout_.captions.push_back({y + to_hosts, "Hosts"});
    layout_.height = (hosts.empty() ? y + to_hosts + 9 : place_labelled(hosts, y + to_hosts + 14, "Hosts")) + 16;
    std::vector<std::vector<NodeId>> units(shape_.units.size());
    for (const NodeId id : rows_.front()) {
      if (const auto place = rail_place(shape_, id)) units[place->unit].push_back(id);
    }
    add_brackets(units, "Unit");
    if (shape_.pods.size() < 2) return;
    std::vector<std::vector<NodeId>> pods;
    for (const Rows& pod : pod_rows(shape_)) pods.push_back(pod.front());
    pods.resize(shape_.pods.size());
    add_brackets(pods, "Pod");
  }

  /// A line of brackets at the bottom. A unit whose leaves are in several pods gets none.
  void add_brackets(const std::vector<std::vector<NodeId>>& groups, std::string_view noun) {
    const double pitch = row_width / real(rows_.front().size());
    const std::size_t before = layout_.brackets.size();
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (groups[i].empty()) continue;
      const double left = layout_.nodes[groups[i].front()].box.x - (pitch / 2);
      const double right = layout_.nodes[groups[i].back()].box.x + (pitch / 2);
      if (right - left > pitch * (real(groups[i].size()) + 0.5)) continue;
      const std::string text = right - left > 56 ? fmt::format("{} {}", noun, i + 1) : std::to_string(i + 1);
      layout_.brackets.push_back({left + 3, right - 3, layout_.height - 4, text});
    }
    if (layout_.brackets.size() > before) layout_.height += 30;
  }

  void fold_hosts(NodeId id, const Box& box) {
    if (!hosts_on(id).empty()) layout_.nodes[id].folded_hosts = box;
  }

  /// Fills a frame whose top left corner is given, and returns its bottom.
  double place_frame(const Rows& rows, double left, double top, double width, std::string title) {
    const double inner = width - (2 * padding);
    const auto per_line = static_cast<std::size_t>(inner / least_pitch);
    std::size_t hosts = 0;
    std::size_t switches = 0;
    double y = top + 44;
    for (std::size_t tier = rows.size(); tier-- > 0;) {
      const std::vector<NodeId>& row = rows[tier];
      const std::size_t lines = (row.size() + per_line - 1) / per_line;
      for (std::size_t i = 0; i < row.size(); ++i) {
        const std::size_t columns = (row.size() + lines - 1) / lines;
        const double pitch = inner / real(columns);
        const std::size_t own_hosts = hosts_on(row[i]).size();
        if (i > 0 && i % columns == 0) y += hosts > 0 ? 46 : 16;
        const Box box{left + padding + (pitch * (real(i % columns) + 0.5)), y, std::min(pitch - 3, 14.0), 10};
        layout_.nodes[row[i]] = {.box = box, .frame = layout_.frames.size()};
        fold_hosts(row[i], {box.x, y + 23, box.width, 12});
        hosts += own_hosts;
      }
      switches += row.size();
      if (tier > 0) y += width > Layout::width / 2 ? 130 : 56;
    }
    y += hosts > 0 ? 42 : 18;
    const std::string remark =
        hosts > 0 ? counted(hosts, "adapter") : fmt::format("{} switch{}", switches, switches == 1 ? "" : "es");
    layout_.frames.push_back({{left + (width / 2), (top + y) / 2, width, y - top}, std::move(title), remark});
    return y;
  }

  std::string title_of(const Rows& pod, std::size_t index, double width) const {
    if (index >= shape_.pods.size()) return "In no pod";
    const auto& leaves = *std::ranges::find_if(pod, [](const auto& row) { return !row.empty(); });
    const auto fits = [width](const std::string& title) {
      constexpr double bold_letter_width = 7.8;
      constexpr double remark_width = 110;
      return (real(display_width(title)) * bold_letter_width) + remark_width < width;
    };
    std::string number = fmt::format("Pod {}", index + 1);
    std::string both = fmt::format("{}: {} to {}", number, label_of(leaves.front()), label_of(leaves.back()));
    if (leaves.size() > 1 && fits(both)) return both;
    std::string first = fmt::format("{}: {}{}", number, label_of(leaves.front()), leaves.size() > 1 ? " …" : "");
    if (fits(first)) return first;
    return number;
  }

  void place_in_frames() {
    constexpr double gap = 16;
    const auto pods = rows_.size() >= 3 ? pod_rows(shape_) : std::vector<Rows>();
    if (pods.size() < 2) {
      layout_.height = place_frame(rows_, 1, 1, Layout::width - 2, "All switches, leaves at the bottom") + 2;
      return;
    }
    double bottom = place_frame({rows_.begin() + 2, rows_.end()}, 1, 1, Layout::width - 2, "Core");
    // A tier is easiest to read on one line.
    std::size_t widest = 0;
    for (const Rows& pod : pods) widest = std::max({widest, pod[0].size(), pod[1].size()});
    const double wanted = (real(widest) * least_pitch) + (2 * padding) + gap;
    const auto most_columns = std::clamp<std::size_t>(static_cast<std::size_t>(Layout::width / wanted), 1, 4);
    const std::size_t lines = (pods.size() + most_columns - 1) / most_columns;
    const std::size_t columns = (pods.size() + lines - 1) / lines;
    const double width = ((Layout::width - 2 + gap) / real(columns)) - gap;
    double top = 0;
    for (std::size_t i = 0; i < pods.size(); ++i) {
      if (i % columns == 0) top = bottom + (i == 0 ? 3 * gap : gap);
      const double left = 1 + (real(i % columns) * (width + gap));
      bottom = std::max(bottom, place_frame(pods[i], left, top, width, title_of(pods[i], i, width)));
    }
    layout_.height = bottom + 2;
  }

  const model::Fabric& fabric_;
  const model::Shape& shape_;
  Rows rows_;
  Layout layout_;
};

}  // namespace

Layout lay_out(const model::Fabric& fabric, const model::Shape& shape) { return Arrangement(fabric, shape).lay_out(); }

}  // namespace ibsh::report
