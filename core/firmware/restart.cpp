#include "firmware/restart.h"

#include "mgmt/identity.h"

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
constexpr transport::Duration restart_poll_interval = 1s;

template <class Layout>
Task<Layout> read_attribute(engine::Engine& engine, mgmt::SmpPath path) {
  const engine::Reply reply = co_await ask(engine, mgmt::smp_request(path, wire::Method::get, Layout::id));
  if (!reply.ok()) throw Error(reply.error_kind(), reply.describe(smp_attribute_name(Layout::id)));
  co_return reply.attribute<Layout>();
}

class Restart {
 public:
  Restart(Crew& crew, Job& job, const FirmwareVersion& version)
      : crew_(crew), engine_(crew.engine()), endpoint_(job.endpoint), report_(job.report), version_(version) {}

  Task<> run() {
    for (unsigned sends = 0; sends < most_sends; ++sends) {
      crew_.stop_if_asked();
      const Identity before = co_await look();
      const transport::Time start = engine_.now();
      const engine::Reply reply = co_await ask(engine_, mgmt::reset_device(endpoint_.lid, reset_delay.count()));
      if (!reply.ok() && !reply.is_in_doubt()) throw Error(reply.error_kind(), reply.describe("the restart"));
      const Report burnt = std::exchange(report_, {Outcome::unknown, "it was told to restart"});
      const std::optional<Identity> after = co_await await_return(before, start);
      if (after) co_return judge(*after);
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

  /// None if it is still running as before.
  Task<std::optional<Identity>> await_return(const Identity& before, transport::Time start) {
    constexpr std::chrono::seconds clock_error{5};
    while (engine_.now() - start < longest_restart) {
      co_await pause(engine_, restart_poll_interval);
      crew_.stop_if_asked();
      const auto waited = std::chrono::floor<std::chrono::seconds>(engine_.now() - start);
      crew_.monitor().progress("waiting for " + endpoint_.name, static_cast<std::size_t>(waited.count()),
                               std::chrono::seconds(longest_restart).count(), "seconds at most");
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

void restart_updated(Crew& crew, Jobs& jobs, const FirmwareVersion& version) {
  std::vector<Job*> order;
  for (const auto& job : jobs) {
    if (job->report.outcome == Outcome::updated) order.push_back(job.get());
  }
  std::ranges::stable_sort(order, std::greater(),
                           [](const Job* job) { return std::get<DirectedRoute>(job->endpoint.path).hops().size(); });
  const auto first_failed = std::ranges::find_if(jobs, [](const auto& job) { return job->report.has_failed; });
  const Job* failed = first_failed == jobs.end() ? nullptr : first_failed->get();
  for (Job* job : order) {
    if (failed != nullptr) {
      job->report.add_failure(fmt::format("not restarted, since {} did not finish", failed->endpoint.name));
      continue;
    }
    Restart restart(crew, *job, version);
    try {
      crew.run(restart.run());
    } catch (const Error& error) {
      job->report.add_failure(error.what());
    }
    if (job->report.has_failed) failed = job;
  }
}

}  // namespace ibsh::firmware
