#include "firmware/restart.h"

#include "base/text.h"
#include "mgmt/identity.h"
#include "wire/link_rate.h"

namespace ibsh::firmware {
namespace {

using namespace std::chrono_literals;
using namespace wire;
using engine::Task;
using mgmt::Identity;

/// As mstflint asks, which leaves the device time to reply.
constexpr std::chrono::seconds reset_delay{15};
/// A device that has answered throughout, this long after the request, did not get it.
constexpr std::chrono::seconds longest_delay{60};
constexpr std::chrono::minutes longest_restart{10};
/// Optical links take a minute or two to train, and then wait for the SM.
constexpr std::chrono::minutes longest_training{5};
constexpr transport::Duration restart_poll_interval = 1s;

template <class Layout>
Task<Layout> read_attribute(engine::Engine& engine, mgmt::SmpPath path, std::uint32_t modifier = 0) {
  const engine::Reply reply = co_await ask(engine, mgmt::smp_request(path, wire::Method::get, Layout::id, modifier));
  if (!reply.ok()) throw Error(reply.error_kind(), reply.describe(smp_attribute_name(Layout::id)));
  co_return reply.attribute<Layout>();
}

/// A port with a link, as far as a restart must bring it back.
struct LinkState {
  PortNumber port = 0;
  PortState state{};
  Width width;
  Speed speed;
};

/// How the link is worse than before; empty if it is not.
std::string loss_of(const LinkState& before, const std::vector<LinkState>& links) {
  const auto now = std::ranges::find(links, before.port, &LinkState::port);
  if (now == links.end()) return fmt::format("port {} is down", before.port);
  if (now->state < before.state) return fmt::format("port {} is {}", before.port, to_string(now->state));
  if (rank(now->width) >= rank(before.width) && rank(now->speed) >= rank(before.speed)) return "";
  return fmt::format("port {} runs at {}{}, not {}{}", before.port, to_string(now->width), to_string(now->speed),
                     to_string(before.width), to_string(before.speed));
}

class Restart {
 public:
  Restart(Crew& crew, Job& job, std::string label)
      : crew_(crew),
        engine_(crew.engine()),
        endpoint_(job.endpoint),
        report_(job.report),
        version_(job.change->to),
        label_(std::move(label)) {}

  Task<> run() {
    for (unsigned sends = 0; sends < most_sends; ++sends) {
      crew_.stop_if_asked();
      const std::vector<LinkState> links = co_await read_links();
      const Identity before = co_await look();
      start_ = engine_.now();
      const engine::Reply reply = co_await ask(engine_, mgmt::reset_device(endpoint_.lid, reset_delay.count()));
      if (!reply.ok() && !reply.is_in_doubt()) throw Error(reply.error_kind(), reply.describe("the restart"));
      const Report burnt = std::exchange(report_, {Outcome::unknown, "it was told to restart"});
      const std::optional<Identity> after = co_await await_return(before);
      if (after) {
        judge(*after);
        co_await await_links(links);
        co_return;
      }
      report_ = burnt;
      if (reply.ok()) fail(ErrorKind::not_applied, "it acknowledged the restart, but kept running");
    }
    fail(ErrorKind::timeout, "the restart was sent {} times, and never arrived", most_sends);
  }

 private:
  void judge(const Identity& after) {
    report_ = {Outcome::updated, fmt::format("restarted, and runs {}", to_string(after.version)), false, after.version};
    if (after.version == version_) return;
    report_.outcome = Outcome::incomplete;
    fail(ErrorKind::not_applied, "it did not boot {}", to_string(version_));
  }

  /// Returns the time since the request to restart.
  Task<std::chrono::seconds> wait_a_moment(std::string_view awaited, std::chrono::seconds limit) {
    co_await pause(engine_, restart_poll_interval);
    crew_.stop_if_asked();
    const auto waited = std::chrono::floor<std::chrono::seconds>(engine_.now() - start_);
    crew_.monitor().progress(fmt::format("{}, waiting for {}", label_, awaited),
                             static_cast<std::size_t>(waited.count()), static_cast<std::size_t>(limit.count()),
                             "seconds at most");
    co_return waited;
  }

  Task<std::vector<LinkState>> read_links() {
    const NodeInfo node = co_await read_attribute<NodeInfo>(engine_, endpoint_.path);
    const PortInfo own = co_await read_attribute<PortInfo>(engine_, endpoint_.path);
    std::vector<LinkState> links;
    for (unsigned number = 1; number <= node.num_ports; ++number) {
      const PortInfo port = co_await read_attribute<PortInfo>(engine_, endpoint_.path, number);
      if (has_link(port))
        links.push_back(
            {static_cast<PortNumber>(number), state_of(port), {port.link_width_active}, active_speed(port, own)});
    }
    co_return links;
  }

  Task<> await_links(const std::vector<LinkState>& before) {
    const auto limit = std::chrono::ceil<std::chrono::seconds>(engine_.now() - start_) + longest_training;
    for (std::chrono::seconds waited{};;) {
      std::vector<std::string> losses;
      try {
        const std::vector<LinkState> links = co_await read_links();
        for (const LinkState& link : before) losses.push_back(loss_of(link, links));
        std::erase(losses, "");
      } catch (const Error& error) {
        losses.emplace_back(error.what());
      }
      if (losses.empty()) break;
      if (waited >= limit)
        fail(ErrorKind::not_applied, "but after {} minutes, not all of its {} are back: {}", longest_training.count(),
             counted(before.size(), "link"), join(losses, ", "));
      waited = co_await wait_a_moment("its links", limit);
    }
    report_.detail += fmt::format(", with its {} back", counted(before.size(), "link"));
  }

  /// None if it is still running as before.
  Task<std::optional<Identity>> await_return(const Identity& before) {
    constexpr std::chrono::seconds clock_error{5};
    while (engine_.now() - start_ < longest_restart) {
      const std::chrono::seconds waited = co_await wait_a_moment("its answer", longest_restart);
      try {
        const Identity now = co_await look();
        const bool has_restarted = now.uptime > 0s && now.uptime + clock_error < before.uptime + waited;
        if (has_restarted || now.version != before.version) co_return now;
        if (waited > longest_delay) co_return std::nullopt;
      } catch (const Error& error) {
        last_failure_ = error.what();
      }
    }
    fail(ErrorKind::timeout, "it is not back after {} minutes: {}", longest_restart.count(), last_failure_);
  }

  /// The SM may have given it another LID.
  Task<Identity> look() {
    const PortInfo port = co_await read_attribute<PortInfo>(engine_, endpoint_.path);
    if (!assigned_lid(port.base_lid)) fail(ErrorKind::port_down, "it has no LID: is an SM running?");
    endpoint_.lid = Lid{port.base_lid};
    co_await confirm_endpoint(engine_, endpoint_);
    co_return co_await mgmt::read_identity(engine_, endpoint_.lid);
  }

  Crew& crew_;
  engine::Engine& engine_;
  mgmt::Endpoint& endpoint_;
  Report& report_;
  FirmwareVersion version_;
  std::string label_;
  transport::Time start_{};
  std::string last_failure_;
};

}  // namespace

Task<> require_restartable(engine::Engine& engine, const mgmt::Endpoint& endpoint) {
  if (!endpoint.is_switch) fail(ErrorKind::refused, "-reset is for switches: an adapter needs its host to be rebooted");
  const SwitchInfo info = co_await read_attribute<SwitchInfo>(engine, endpoint.path);
  const Identity identity = co_await mgmt::read_identity(engine, endpoint.lid);
  if (switch_info::enhanced_port0.get(info) != 0 && (identity.capabilities & GeneralInfo::can_reset_managed) == 0)
    fail(ErrorKind::refused,
         "it is a managed switch that cannot be restarted in-band: leave out -reset, and use its console");
}

std::vector<Job*> restart_order(const Jobs& jobs) {
  std::vector<Job*> order;
  for (const auto& job : jobs) {
    if (job->change && (job->has_work() || job->report.outcome == Outcome::updated)) order.push_back(job.get());
  }
  std::ranges::stable_sort(order, std::greater(),
                           [](const Job* job) { return std::get<DirectedRoute>(job->endpoint.path).hops().size(); });
  return order;
}

void restart_updated(Crew& crew, Jobs& jobs) {
  std::vector<Job*> order = restart_order(jobs);
  std::erase_if(order, [](const Job* job) { return job->report.outcome != Outcome::updated; });
  const auto first_failed = std::ranges::find_if(jobs, [](const auto& job) { return job->report.has_failed; });
  const Job* failed = first_failed == jobs.end() ? nullptr : first_failed->get();
  const transport::Time start = crew.engine().now();
  const std::ptrdiff_t count = std::ssize(order);
  std::ptrdiff_t done = 0;
  for (Job* job : order) {
    if (failed != nullptr) {
      if (!job->report.has_failed)
        job->report.add_failure(fmt::format("not restarted, since {} did not finish", failed->endpoint.name));
      continue;
    }
    const std::string left =
        done == 0 ? "" : ", " + describe_time_left((crew.engine().now() - start) / done * (count - done));
    Restart restart(crew, *job, fmt::format("restarting {} ({} of {}{})", job->endpoint.name, ++done, count, left));
    try {
      crew.run(restart.run());
    } catch (const Error& error) {
      job->report.add_failure(error);
    }
    if (job->report.has_failed) failed = job;
  }
}

}  // namespace ibsh::firmware
