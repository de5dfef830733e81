#include "commands/firmware/firmware_jobs.h"

#include "base/text.h"
#include "checks/family.h"
#include "collect/settings.h"
#include "commands/routes/outage_preview.h"
#include "commands/vendor_device.h"
#include "diagnosis/outage_summary.h"
#include "firmware/restart.h"
#include "model/lid_owners.h"

namespace ibsh::commands {
namespace {

using engine::Task;
using firmware::Job;
using firmware::Jobs;
using mgmt::Endpoint;

Task<> note_refusal(Task<> work, const Endpoint& endpoint, std::optional<Error>& refusal) {
  refusal = co_await firmware::attempt(std::move(work));
  if (refusal) refusal = Error(refusal->kind(), fmt::format("{}: {}", endpoint.name, refusal->what()));
}

Task<> plan_into(const Planner& planner, const Endpoint& endpoint, std::unique_ptr<Job>& job) {
  job = co_await planner(endpoint);
}

constexpr std::string_view without_sm =
    "no master SM answers, so a switch that restarts gets no routes, and carries no traffic until an SM runs";

bool has_master_sm(Session& session) {
  model::Fabric fabric = session.current_fabric();
  collect::read_settings(session.engine(), session.settings(), fabric, {model::Topic::managers});
  return std::ranges::any_of(fabric.nodes, [](const model::Node& node) {
    return std::ranges::any_of(node.ports, [](const model::Port& port) {
      return port.manager && port.manager->state == wire::SmState::master;
    });
  });
}

/// The burns and the question may have taken hours. A failure that is noted here keeps every switch from restarting.
void recheck_sm(Session& session, const std::vector<Job*>& restarts) {
  try {
    if (!has_master_sm(session)) fail(ErrorKind::no_sm, "{}", without_sm);
  } catch (const Error& error) {
    for (Job* job : restarts)
      job->report.add_failure(Error(error.kind(), fmt::format("not restarted: {}", error.what())));
  }
}

/// The restarts of a plan.
struct Restarts {
  std::vector<Job*> order;
  std::optional<model::Fabric> routed;  ///< none if the routes could not be read
};

Restarts plan_restarts(Session& session, const Arguments& arguments, const Jobs& jobs) {
  if (!arguments.has("reset")) return {};
  Restarts restarts{restart_order(jobs)};
  if (!restarts.order.empty() && !has_master_sm(session)) {
    if (!arguments.has("force"))
      fail(ErrorKind::refused, "nothing was written: {}. Start one, or add -force", without_sm);
    session.monitor().warn(without_sm);
  }
  std::vector<Guid> guids;
  guids.reserve(restarts.order.size());
  for (const Job* job : restarts.order) guids.push_back(job->endpoint.guid);
  restarts.routed = preview_restarts(session, guids);
  return restarts;
}

Record outcome_row(const Job& job, std::string detail) {
  const firmware::Report& report = job.report;
  return {{"guid", job.endpoint.guid},
          {"name", job.endpoint.name},
          {"outcome", to_string(report.outcome)},
          {"ok", !report.has_failed && !report.lacks_image},
          {"version", name_of(report.running)},
          {"detail", std::move(detail)}};
}

Problem state_of(const Job& job, const std::string& detail) {
  return {job.endpoint.guid, job.endpoint.name, {}, fmt::format("{}: {}", to_string(job.report.outcome), detail)};
}

Record plan_row(const Job& job, const Restarts& restarts) {
  std::string detail = fmt::format("{}{}", job.has_work() ? "would " : "", job.plan());
  Value order;
  Value cut_off;
  Value lost_routes;
  if (const auto turn = std::ranges::find(restarts.order, &job); turn != restarts.order.end()) {
    order = static_cast<std::size_t>(turn - restarts.order.begin()) + 1;
    detail += "; would restart it";
    if (const auto& fabric = restarts.routed) {
      const model::Match down{diagnosis::place_of(*fabric, job.endpoint.guid)};
      const routing::Outage outage = routing::assess_outage(*fabric, {&down, 1});
      const std::vector<std::string> labels = diagnosis::labels_of(*fabric, outage.cut_off);
      cut_off = List(labels.begin(), labels.end());
      lost_routes = outage.lost_routes;
      detail += ": " + diagnosis::verdict_on(*fabric, outage);
    }
  }
  Record row = outcome_row(job, std::move(detail));
  const auto& change = job.change;
  row.insert(row.end(), {{"from", name_of(job.report.running)},
                         {"to", change ? Value(to_string(change->to)) : Value()},
                         {"image", change ? Value(change->file) : Value()}});
  if (!restarts.order.empty())
    row.insert(row.end(), {{"order", order}, {"cut_off", cut_off}, {"lost_routes", lost_routes}});
  return row;
}

/// For a screen, and in the order of the restarts.
Value plan_in_brief(List rows) {
  std::ranges::stable_sort(rows, {}, [](const Value& row) {
    const Value* order = row.find("order");
    return order != nullptr && !order->is_unknown() ? *order->as<std::uint64_t>() : all_ones(64);
  });
  List brief;
  for (const Value& row : rows) {
    Record shown;
    for (const char* key : {"order", "name", "guid", "from", "to", "image", "detail"}) {
      if (const Value* value = row.find(key)) shown.push_back({key, *value});
    }
    brief.emplace_back(std::move(shown));
  }
  return brief;
}

Result plan_of(const Jobs& jobs, const Restarts& restarts) {
  Result plan;
  List rows;
  for (const auto& job : jobs) {
    rows.emplace_back(plan_row(*job, restarts));
    if (job->report.lacks_image) plan.problems.push_back(state_of(*job, job->plan()));
  }
  plan.summary = plan_in_brief(rows);
  plan.value = std::move(rows);
  return plan;
}

void require_consent(Session& session, const Arguments& arguments, const Value& plan, const Jobs& jobs) {
  const auto changing =
      static_cast<std::size_t>(std::ranges::count_if(jobs, [](const auto& job) { return !job->report.lacks_image; }));
  const auto answer =
      session.monitor().confirm(render_table(plan), fmt::format("Change {}?", counted(changing, "device")));
  if (!answer)
    fail(ErrorKind::refused,
         "nothing was written: there is no terminal to ask on. See the plan with -dry-run, then add -yes");
  if (!*answer) fail(ErrorKind::refused, "nothing was written, since the answer was not yes");
  // The answer may have taken hours.
  if (!std::ranges::equal(firmware_targets(session, arguments), jobs, {}, &Endpoint::guid,
                          [](const auto& job) { return job->endpoint.guid; }))
    fail(ErrorKind::target, "nothing was written: the targets now mean other devices than the plan shows");
}

Result outcomes_of(Session& session, const Jobs& jobs) {
  const bool has_backups = std::ranges::any_of(jobs, [](const auto& job) { return job->report.backup.has_value(); });
  Result result;
  List rows;
  for (const auto& job : jobs) {
    const firmware::Report& report = job->report;
    Record row = outcome_row(*job, report.detail);
    if (has_backups) row.push_back({"backup", report.backup.value_or("")});
    rows.emplace_back(std::move(row));
    if (report.has_failed || report.lacks_image) {
      result.problems.push_back(state_of(*job, report.detail));
    } else if (session.monitor().is_stop_requested()) {
      // An interrupted script never sees the rows.
      session.monitor().warn(state_of(*job, report.detail).describe());
    }
  }
  result.value = std::move(rows);
  return result;
}

/// It tells the state of every target, since the script gets no rows.
std::optional<Error> failure_of(const Jobs& jobs) {
  std::optional<ErrorKind> kind;
  std::size_t failures = 0;
  std::string states;
  for (const auto& job : jobs) {
    if (!kind) kind = job->report.failure_kind;
    failures += job->report.has_failed ? 1 : 0;
    states += "\n  " + state_of(*job, job->report.detail).describe();
  }
  if (failures == 0) return std::nullopt;
  return Error(kind.value_or(ErrorKind::not_applied),
               fmt::format("{} of {} did not finish.{}", failures, counted(jobs.size(), "device"), states));
}

}  // namespace

std::vector<Endpoint> firmware_targets(Session& session, const Arguments& arguments) {
  // Each call needs a sweep of its own. It is left to the look-up, which first asks the last one for namesakes.
  session.start_command();
  std::vector<Problem> none;
  std::vector<Endpoint> targets =
      named_endpoints(session, std::span(arguments.words).subspan(1), Purpose::change, none);
  const model::Fabric& fabric = session.command_sweep();
  const model::LidOwners owners(fabric);
  for (Endpoint& target : targets) {
    // Vendor MADs go by LID, and the routes may turn to its other owner at any moment.
    if (owners.is_shared(target.lid))
      fail(ErrorKind::ambiguous, "nothing was written. {}: LID {} belongs to {}", target.name, target.lid.value,
           checks::some_of(diagnosis::labels_of(fabric, owners.of(target.lid))));
    if (fabric.is_disputed(target.guid))
      fail(ErrorKind::ambiguous, "nothing was written. {}: more than one node may have its GUID", target.name);
    if (!arguments.has("reset")) continue;
    const auto node = std::ranges::find(fabric.nodes, target.guid, &model::Node::guid);
    if (node == fabric.nodes.end() || !node->route)
      fail(ErrorKind::target, "{} has no certain place in the fabric, so it cannot be restarted in order", target.name);
    target.path = *node->route;
  }
  return targets;
}

void examine_all(Session& session, const std::vector<Endpoint>& targets,
                 const std::function<Task<>(std::size_t index)>& examine) {
  std::vector<std::optional<Error>> refusals(targets.size());
  std::vector<Task<>> tasks;
  tasks.reserve(targets.size());
  for (std::size_t i = 0; i < targets.size(); ++i) tasks.push_back(note_refusal(examine(i), targets[i], refusals[i]));
  run_all(session.engine(), std::move(tasks), "checking the targets");
  std::erase(refusals, std::nullopt);
  if (refusals.empty()) return;
  std::string reasons;
  for (const auto& refusal : refusals)
    reasons += fmt::format("{}{}", refusals.size() > 1 ? "\n  " : " ", refusal->what());
  fail(refusals.front()->kind(), "nothing was written.{}", reasons);
}

Jobs plan_all(Session& session, const std::vector<Endpoint>& targets, const Planner& planner) {
  Jobs jobs(targets.size());
  examine_all(session, targets, [&](std::size_t i) { return plan_into(planner, targets[i], jobs[i]); });
  return jobs;
}

Result carry_out(Session& session, const Arguments& arguments, Jobs jobs) {
  const Restarts restarts = plan_restarts(session, arguments, jobs);
  if (arguments.has("dry-run")) return plan_of(jobs, restarts);
  if (!arguments.has("yes")) require_consent(session, arguments, *plan_of(jobs, restarts).summary, jobs);

  firmware::Crew crew(session.engine(), session.monitor());
  const Monitor::Uninterrupted until_reported(session.monitor());
  run_jobs(crew, jobs);
  if (!restarts.order.empty()) {
    if (!arguments.has("force") && !failure_of(jobs)) recheck_sm(session, restarts.order);
    restart_updated(crew, jobs);
  }
  Result result = outcomes_of(session, jobs);
  if (const auto failure = failure_of(jobs); failure && !arguments.has("keep-going")) throw Error(*failure);
  return result;
}

}  // namespace ibsh::commands
