#include "report/timeline.h"

#include <fmt/chrono.h>

#include <cmath>
#include <ranges>

#include "base/text.h"
#include "model/names.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

using history::Event;

std::string utc_text(model::Timestamp time) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

std::string_view tone_of(Event::Kind kind) {
  using enum Event::Kind;
  if (kind == link_down || kind == link_flap || kind == switch_lost) return "error";
  if (kind == link_up || kind == link_restored || kind == finding_cleared) return "good";
  return Event{kind}.is_lasting() ? "warning" : "info";
}

class TimelineWriter {
 public:
  explicit TimelineWriter(const Timeline& timeline) : timeline_(timeline), finder_(timeline.atlas) {}

  std::string events_section() const {
    std::vector<std::string> rows;
    for (const auto& event : std::views::reverse(timeline_.events)) {
      rows.push_back(fmt::format(R"(<tr class="{}"><td>{}<td>{}<td>{}<td>{}<td>{})", tone_of(event.kind),
                                 utc_text(event.time), to_string(event.kind), place_html(event.at),
                                 place_html(event.peer), html_text(event.message)));
    }
    const std::string note =
        fmt::format("{}{} since {} UTC", timeline_.is_cut ? "The latest " : "",
                    rows.empty() ? "No events" : counted(rows.size(), "event"), utc_text(timeline_.window.since));
    return section("events", "Timeline", note,
                   rows.empty() ? "" : lanes() + table("<th>UTC<th>Event<th>At<th>Other end<th>What", rows));
  }

  std::string trends_section() const {
    std::vector<std::string> rows;
    for (const auto& [trend, series] : timeline_.worsening) {
      const auto at = finder_.find(trend.at);
      std::string peer;
      if (at && timeline_.atlas.port(*at).peer) peer = place_html(timeline_.atlas.key(*timeline_.atlas.port(*at).peer));
      rows.push_back(fmt::format(R"(<tr class="warning"><td>{}<td>{}<td>{:.1e}<td>{:.1e}<td>{})", place_html(trend.at),
                                 peer, trend.early, trend.late, curve(series)));
    }
    const std::string note = rows.empty()
                                 ? "No recorded bit error rate has risen fivefold in that time"
                                 : fmt::format("The raw bit error rate has risen fivefold or more at {}{}",
                                               counted(timeline_.worsening_count, "port"),
                                               rows.size() < timeline_.worsening_count ? "; these are the worst" : "");
    return section("trends", "Links that are getting worse", note,
                   rows.empty() ? "" : table("<th>Receiver<th>Other end<th>At first<th>Lately<th>Trend", rows));
  }

 private:
  static std::string section(std::string_view id, std::string_view title, std::string_view note,
                             std::string_view body) {
    return fmt::format(R"(<section id="{}"><div class="bar"><h2>{}</h2><p class="note">{}</p></div>{}</section>)", id,
                       title, note, body) +
           '\n';
  }

  static std::string table(std::string_view headings, std::span<const std::string> rows) {
    return fmt::format(R"(<div class="scroll"><table><thead><tr>{}</thead>{}</table></div>)", headings,
                       table_body(rows));
  }

  std::string place_html(const std::optional<model::PortKey>& key) const {
    const auto at = finder_.find(key);
    if (!at) return key ? to_string(key->node) : "";
    const model::Node& node = timeline_.atlas.nodes[at->node];
    return html_text(at->port != 0 ? model::panel_name(node, at->port) : model::short_name(node));
  }

  /// From 0 to 1.
  double share_of(model::Timestamp time) const {
    const history::Window& window = timeline_.window;
    return std::clamp(history::seconds_in(time - window.since) / history::seconds_in(window.until - window.since), 0.0,
                      1.0);
  }

  /// A lane for each kind of event, with a mark for each that is as long as it lasted.
  std::string lanes() const {
    constexpr double left = 120;
    constexpr double width = 1100;
    constexpr std::size_t lane_height = 20;
    std::map<Event::Kind, std::string> marks;
    for (const Event& event : timeline_.events) {
      const double start = share_of(event.kind == Event::Kind::gap ? *event.since : event.time);
      const double end =
          event.is_lasting() ? share_of(event.ended.value_or(timeline_.window.until)) : share_of(event.time);
      marks[event.kind] +=
          fmt::format(R"(<rect x="{:.1f}" y="4" width="{:.1f}" height="12"><title>{} {}: {}</title></rect>)",
                      left + (start * width), std::max((end - start) * width, 3.0), utc_text(event.time),
                      place_html(event.at), html_text(event.message));
    }
    std::string body;
    std::size_t top = 0;
    for (const auto& [kind, lane] : marks) {
      body += fmt::format(
          R"svg(<g class="lane {}" transform="translate(0 {})"><text class="caption" y="10">{}</text><path d="M{} 10h{}"/>{}</g>)svg",
          tone_of(kind), top, to_string(kind), left, width, lane);
      top += lane_height;
    }
    return fmt::format(
        R"(<div class="scroll"><svg viewBox="0 0 {} {}" role="img" aria-label="The events over time">{})"
        R"(<text class="caption" x="{}" y="{}">{}</text><text class="remark" x="{}" y="{}">{}</text></svg></div>)",
        left + width + 10, top + lane_height, body, left, top + 10, utc_text(timeline_.window.since), left + width,
        top + 10, utc_text(timeline_.window.until));
  }

  /// By powers of ten, with a break at each gap.
  std::string curve(std::span<const history::Point> series) const {
    constexpr std::size_t count = 80;
    auto levels = slices_of(series, history::Measure::ber, timeline_.window, count);
    double lowest = 0;
    for (auto& level : levels) {
      if (level) lowest = std::min(lowest, *(level = std::log10(std::max(*level, 1e-15))));
    }
    const double range = std::max(std::ranges::max(levels).value_or(0) - lowest, 1.0);
    std::string path;
    for (std::size_t i = 0; i < count; ++i) {
      if (levels[i])
        path += fmt::format("{}{} {:.1f}h3", i > 0 && levels[i - 1] ? 'L' : 'M', 3 * i,
                            22 - (20 * (*levels[i] - lowest) / range));
    }
    return fmt::format(
        R"(<svg class="curve" viewBox="0 0 240 24" role="img" aria-label="The rate over time"><path d="{}"/></svg>)",
        path);
  }

  const Timeline& timeline_;
  const history::PortFinder finder_;
};

}  // namespace

std::string timeline_html(const Timeline& timeline) {
  const TimelineWriter writer(timeline);
  return writer.events_section() + writer.trends_section();
}

}  // namespace ibsh::report
