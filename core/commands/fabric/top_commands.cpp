#include <cmath>

#include "base/text.h"
#include "commands/source.h"
#include "readings/counters.h"
#include "report/traffic.h"
#include "report/wording.h"

namespace ibsh::commands {
namespace {

using namespace std::chrono_literals;
using report::LinkRates;
using report::Measure;

/// On the screen, each is chosen by its first letter.
constexpr std::array<wire::Named<Measure>, 4> measures{{{"all", Measure::all},
                                                        {"traffic", Measure::traffic},
                                                        {"congestion", Measure::congestion},
                                                        {"errors", Measure::errors}}};

struct Settings {
  std::chrono::milliseconds interval = 1s;
  wire::Named<Measure> measure = measures.front();
  std::optional<std::size_t> count;
};

Settings settings_in(const Arguments& arguments) {
  Settings settings;
  settings.interval = interval_in(arguments, 0.1, 3600).value_or(settings.interval);
  if (const auto text = arguments.option("count"))
    settings.count = within("-count", [&] { return parse_in_range(*text, 1, 1'000'000); });
  const std::string name = arguments.option("by").value_or("all");
  const auto found = std::ranges::find(measures, name, &wire::Named<Measure>::name);
  if (found == measures.end())
    fail(ErrorKind::usage, "-by: {} is not one of all, traffic, congestion or errors", quote(name));
  settings.measure = *found;
  return settings;
}

/// Reads the counters again and again, and knows the rates between the last two readings.
class Sampler {
 public:
  explicit Sampler(Session& session) : session_(session) { sweep(); }

  /// Waits for whatever is left of `interval` since the last reading.
  void sample(std::chrono::milliseconds interval) {
    // Cables and LIDs change, and counters carry no GUID.
    if (session_.now() > swept_at_ + 1min) sweep();
    session_.pause(std::max(read_at_ + interval - session_.now(), 0ms));
    model::Fabric before = fabric_;
    read_at_ = session_.now();
    refresh_counters(session_, fabric_);
    links_ = report::link_rates(before, fabric_);
    // A rate needs both readings.
    std::set<model::PortRef> failed_now;
    for (const model::Unread& unread : fabric_.unread) failed_now.insert(unread.at);
    std::erase_if(before.unread, [&](const model::Unread& unread) { return failed_now.contains(unread.at); });
    before.unread.insert(before.unread.end(), fabric_.unread.begin(), fabric_.unread.end());
    problems_ = problems_in(before);
  }

  const model::Fabric& fabric() const { return fabric_; }
  const model::Fabric& named_apart() const { return named_apart_; }
  const std::vector<LinkRates>& links() const { return links_; }
  const std::vector<Problem>& problems() const { return problems_; }

 private:
  void sweep() {
    fabric_ = read_fabric(session_, {readings::Counters::topic});
    named_apart_ = fabric_;
    report::tell_names_apart(named_apart_);
    swept_at_ = read_at_ = session_.now();
  }

  Session& session_;
  model::Fabric fabric_;
  model::Fabric named_apart_;
  model::Timestamp swept_at_;
  model::Timestamp read_at_;
  std::vector<LinkRates> links_;
  std::vector<Problem> problems_;
};

/// To three digits, or a whole number if that has more.
Value rounded(std::optional<double> number, double unit = 1) {
  if (!number) return {};
  const double scaled = *number / unit;
  if (scaled >= 100 || scaled == 0) return static_cast<std::uint64_t>(std::min(std::round(scaled), 1e19));
  const double factor = std::pow(10.0, 2 - std::floor(std::log10(scaled)));
  return std::round(scaled * factor) / factor;
}

Record full_row(const model::Fabric& fabric, const LinkRates& link) {
  const model::Node* peer = link.peer ? &fabric.nodes[link.peer->node] : nullptr;
  return {{"guid", fabric.nodes[link.at.node].guid},
          {"name", fabric.nodes[link.at.node].name},
          {"port", link.at.port},
          {"peer_guid", peer != nullptr ? Value(peer->guid) : Value()},
          {"peer_name", peer != nullptr ? Value(peer->name) : Value()},
          {"peer_port", peer != nullptr ? Value(link.peer->port) : Value()},
          {"xmit_bytes_per_second", link.xmit_bytes},
          {"rcv_bytes_per_second", link.rcv_bytes},
          {"utilization", link.utilization},
          {"xmit_wait_per_second", link.xmit_wait},
          {"peer_xmit_wait_per_second", link.peer_xmit_wait},
          {"errors_per_second", link.errors},
          {"notes", List(link.notes.begin(), link.notes.end())}};
}

Record table_row(const model::Fabric& fabric, const LinkRates& link) {
  constexpr double gigabit = 1e9 / 8;
  // Management traffic alone must not fill the columns with exponents.
  const auto coarse = [](std::optional<double> number, double step) {
    return number ? std::optional(std::round(*number / step) * step) : std::nullopt;
  };
  return {{"port", fabric.label(link.at)},
          {"peer", link.peer ? Value(fabric.label(*link.peer)) : Value()},
          {"out Gb/s", rounded(coarse(link.xmit_bytes, gigabit / 1000), gigabit)},
          {"in Gb/s", rounded(coarse(link.rcv_bytes, gigabit / 1000), gigabit)},
          {"load %", rounded(coarse(link.utilization, 0.1))},
          {"wait/s", link.is_wait_saturated ? Value() : rounded(std::max(link.xmit_wait, link.peer_xmit_wait))},
          {"errors/s", rounded(link.errors)},
          {"notes", join(link.notes, ", ")}};
}

Result result_of(const Sampler& sampler, const Settings& settings, std::size_t room) {
  List rows;
  List table;
  for (const LinkRates& link : top_links(sampler.links(), settings.measure.code, settings.count.value_or(room))) {
    rows.emplace_back(full_row(sampler.fabric(), link));
    table.emplace_back(table_row(sampler.named_apart(), link));
  }
  Result result{std::move(rows), sampler.problems(), Value(std::move(table))};
  if (const auto stuck = std::ranges::count_if(sampler.links(), &LinkRates::is_wait_saturated); stuck > 0) {
    result.footer = fmt::format("xmit_wait is saturated on {}, whose congestion is unknown until it is cleared.",
                                counted(static_cast<std::size_t>(stuck), "link"));
  }
  return result;
}

void watch(Monitor& monitor, Sampler& sampler, Settings& settings) {
  using Clock = std::chrono::steady_clock;
  constexpr std::size_t heading_lines = 4;
  const std::unique_ptr<Monitor, void (*)(Monitor*)> screen(&monitor, [](Monitor* shown) { shown->show_ended(); });
  // The screen waits in real time, since on the simulator `sample` waits for none.
  for (auto due = Clock::now() + settings.interval;;) {
    const Result result =
        result_of(sampler, settings, std::max(monitor.screen_lines().value_or(0), heading_lines + 1) - heading_lines);
    const std::string heading = fmt::format(
        "{} by {}, every {} s{}\nKeys: t traffic, c congestion, e errors, a all, q quit\n",
        counted(sampler.links().size(), "link"), settings.measure.name,
        std::chrono::duration<double>(settings.interval).count(),
        result.problems.empty()
            ? ""
            : fmt::format(". PARTIAL: {}, listed when you quit", counted(result.problems.size(), "problem")));
    const auto key =
        monitor.show(heading, *result.summary, std::chrono::ceil<std::chrono::milliseconds>(due - Clock::now()));
    if (key == 'q') return;
    for (const auto& measure : measures) {
      if (key == measure.name.front()) settings.measure = measure;
    }
    if (key) continue;
    sampler.sample(settings.interval);
    due = Clock::now() + settings.interval;
  }
}

Result top(Session& session, const Arguments& arguments) {
  constexpr std::size_t usual_count = 20;
  Settings settings = settings_in(arguments);
  Sampler sampler(session);
  const model::Fabric& fabric = sampler.fabric();
  if (!fabric.unread.empty() && samples_of(fabric, readings::Counters::topic)->keys().empty())
    fail(ErrorKind::timeout, "no port's counters could be read; {}: {}", fabric.label(fabric.unread.front().at),
         fabric.unread.front().why);
  sampler.sample(settings.interval);
  if (!arguments.has("once") && !arguments.has("format") && session.monitor().screen_lines())
    watch(session.monitor(), sampler, settings);
  return result_of(sampler, settings, usual_count);
}

}  // namespace

std::vector<Command> top_commands() {
  return {
      {"top",
       {},
       {{"by", "MEASURE", "rank by traffic, congestion or errors; by default, all three share the list"},
        {"count", "N", "list this many links, instead of 20 or a screenful"},
        {"interval", "SECONDS", "between readings; 1 by default"},
        {"once", "", "take one sample, even on a terminal"}},
       "Show the busiest, most congested and most error-prone links, as rates",
       "On a terminal it refreshes until q is pressed; otherwise it takes one sample. It clears no counter. One that "
       "was reset or is stuck at its maximum gives no rate, and a note says so.",
       "ib top -once -count 5",
       top}};
}

}  // namespace ibsh::commands
