#include "commands/firmware/firmware_burn.h"

#include <unistd.h>

#include <filesystem>

#include "base/text.h"
#include "commands/firmware/firmware_options.h"
#include "commands/routes/outage_preview.h"
#include "commands/vendor_device.h"
#include "firmware/managed_burn.h"
#include "firmware/raw_burn.h"
#include "firmware/restart.h"

namespace ibsh::commands {
namespace {

using engine::Task;
using firmware::Job;
using firmware::Jobs;
using mgmt::Endpoint;
using Planner = std::function<Task<std::unique_ptr<Job>>(Endpoint)>;

std::vector<Endpoint> targets_in(Session& session, const Arguments& arguments) {
  std::vector<Problem> none;
  return named_endpoints(session, std::span(arguments.words).subspan(1), Purpose::change, none);
}

/// The order of restarts, and the wait for each, need the shortest directed routes as they are now.
void find_routes(Session& session, std::vector<Endpoint>& endpoints) {
  const model::Fabric& fabric = session.current_fabric();
  for (Endpoint& endpoint : endpoints) {
    const auto node = std::ranges::find(fabric.nodes, endpoint.guid, &model::Node::guid);
    if (node == fabric.nodes.end() || !node->route || fabric.is_disputed(endpoint.guid))
      fail(ErrorKind::target, "{} has no certain place in the fabric, so it cannot be restarted in order",
           endpoint.name);
    endpoint.path = *node->route;
  }
}

Task<> plan_one(const Planner& planner, Endpoint endpoint, std::unique_ptr<Job>& job, std::optional<Error>& refusal) {
  try {
    job = co_await planner(endpoint);
  } catch (const Error& error) {
    refusal = Error(error.kind(), fmt::format("{}: {}", endpoint.name, error.what()));
  }
}

/// If any target is refused, all are, and every reason is given.
Jobs plan_all(Session& session, const std::vector<Endpoint>& endpoints, const Planner& planner) {
  Jobs jobs(endpoints.size());
  std::vector<std::optional<Error>> refusals(endpoints.size());
  std::vector<Task<>> tasks;
  tasks.reserve(endpoints.size());
  for (std::size_t i = 0; i < endpoints.size(); ++i)
    tasks.push_back(plan_one(planner, endpoints[i], jobs[i], refusals[i]));
  run_all(session.engine(), std::move(tasks), "checking the targets");
  std::erase(refusals, std::nullopt);
  if (refusals.empty()) return jobs;
  std::string reasons;
  for (const auto& refusal : refusals)
    reasons += fmt::format("{}{}", refusals.size() > 1 ? "\n  " : " ", refusal->what());
  fail(refusals.front()->kind(), "nothing was written.{}", reasons);
}

Value rows_of(const Jobs& jobs) {
  const bool has_backups = std::ranges::any_of(jobs, [](const auto& job) { return job->report.backup.has_value(); });
  List rows;
  for (const auto& job : jobs) {
    const firmware::Report& report = job->report;
    Record row{{"guid", job->endpoint.guid},           {"name", job->endpoint.name},
               {"outcome", to_string(report.outcome)}, {"ok", !report.has_failed},
               {"version", name_of(report.running)},   {"detail", report.detail}};
    if (has_backups) row.push_back({"backup", report.backup.value_or("")});
    rows.emplace_back(std::move(row));
  }
  return rows;
}

bool is_due_to_restart(const Job& job) { return job.has_work() || job.report.outcome == firmware::Outcome::updated; }

/// The plan in the form of a result.
Value plan_of(Jobs& jobs, bool restarts) {
  for (const auto& job : jobs) {
    const bool will_restart = restarts && is_due_to_restart(*job);
    job->report.detail =
        fmt::format("{}{}{}", job->has_work() ? "would " : "", job->plan(), will_restart ? "; would restart it" : "");
  }
  Value rows = rows_of(jobs);
  for (const auto& job : jobs) job->report.detail.clear();
  return rows;
}

void require_consent(Session& session, const Value& plan, std::size_t count) {
  List shown;
  for (const Value& row : *plan.as<List>())
    shown.emplace_back(Record{{"name", *row.find("name")}, {"guid", *row.find("guid")}, {"plan", *row.find("detail")}});
  const auto answer =
      session.monitor().confirm(render_table(shown), fmt::format("Change {}?", counted(count, "device")));
  if (!answer)
    fail(ErrorKind::refused,
         "nothing was written: there is no terminal to ask on. See the plan with -dry-run, then add -yes");
  if (!*answer) fail(ErrorKind::refused, "nothing was written, since the answer was not yes");
}

Result carry_out(Session& session, const Arguments& arguments, Jobs jobs,
                 std::optional<FirmwareVersion> restart_into = {}) {
  const Value plan = plan_of(jobs, restart_into.has_value());
  std::vector<Guid> restarting;
  for (const auto& job : jobs) {
    if (restart_into && is_due_to_restart(*job)) restarting.push_back(job->endpoint.guid);
  }
  preview_restarts(session, restarting);
  if (arguments.has("dry-run")) return {plan};
  if (!arguments.has("yes")) require_consent(session, plan, jobs.size());
  firmware::Crew crew(session.engine(), session.monitor());
  const Monitor::Uninterrupted until_reported(session.monitor());
  run_jobs(crew, jobs);
  if (restart_into) restart_updated(crew, jobs, *restart_into);
  Result result{rows_of(jobs)};
  for (const auto& job : jobs) {
    const firmware::Report& report = job->report;
    const Problem state{
        job->endpoint.guid, job->endpoint.name, {}, fmt::format("{}: {}", to_string(report.outcome), report.detail)};
    if (report.has_failed) result.problems.push_back(state);
    // An interrupted script never sees the rows.
    if (!report.has_failed && session.monitor().is_stop_requested()) session.monitor().warn(state.describe());
  }
  return result;
}

void refuse_made_up(const Session& session, const image::Image& image, const std::string& path) {
  if (image.is_made_up && !session.is_simulated())
    fail(ErrorKind::refused, "{} is from `ib sim image`, and holds no code: it is only for the simulator", quote(path));
}

Task<std::unique_ptr<Job>> plan_managed(engine::Engine& engine, const firmware::ManagedBurn& burn, bool restarts,
                                        Endpoint endpoint) {
  std::unique_ptr<Job> job = co_await plan_managed_burn(engine, burn, endpoint);
  if (restarts) co_await firmware::require_restartable(engine, endpoint);
  co_return job;
}

Result burn_managed(Session& session, const Arguments& arguments, firmware::Content bytes) {
  if (arguments.has("backup-dir"))
    fail(ErrorKind::usage, "-backup-dir goes with -method sector or i2c; see `ib fw backup`");
  image::Image image = image_in(bytes, arguments.words[0]);
  refuse_made_up(session, image, arguments.words[0]);
  const firmware::ManagedBurn burn{std::move(bytes), std::move(image), arguments.has("force"),
                                   arguments.has("break-lock")};
  const bool restarts = arguments.has("reset");
  std::vector<Endpoint> endpoints = targets_in(session, arguments);
  if (restarts) find_routes(session, endpoints);
  Jobs jobs = plan_all(session, endpoints,
                       std::bind_front(plan_managed, std::ref(session.engine()), std::cref(burn), restarts));
  return carry_out(session, arguments, std::move(jobs), restarts ? std::optional(burn.image.version) : std::nullopt);
}

/// Whom raw bytes are meant for, as far as they say.
struct Addressee {
  std::optional<Guid> guid;
  std::string psid;
  std::optional<image::Image> image;
  bool is_forced = false;
};

void require_fit(const Addressee& meant, const mgmt::Identity& identity) {
  const auto refuse = [](std::string_view reason) {
    fail(ErrorKind::refused, "{}. Add -force to write it anyway", reason);
  };
  if (!meant.psid.empty() && !identity.psid.empty() && meant.psid != identity.psid)
    refuse(fmt::format("its PSID is {}, but the file is for {}", quote(identity.psid), quote(meant.psid)));
  const wire::ChipModel* model = wire::find_chip_model(&wire::ChipModel::pci_id, identity.pci_id);
  if (model == nullptr || meant.guid) return;
  const wire::Chip chip{model->hardware_id};
  if (meant.image && !meant.image->supports(chip))
    refuse(fmt::format("its chip is {}, but the image is for {}", to_string(chip), meant.image->chip_names()));
  if (model->manages_updates) refuse(fmt::format("a {} manages its own updates, and takes no raw image", model->name));
}

Task<std::unique_ptr<Job>> plan_raw(engine::Engine& engine, const firmware::RawBurn& burn, const Addressee& meant,
                                    Endpoint endpoint) {
  if (meant.guid && meant.guid != endpoint.guid)
    fail(ErrorKind::refused, "its GUID is {}, but the backup is of {}", to_string(endpoint.guid),
         to_string(*meant.guid));
  const mgmt::Identity identity = co_await identity_if_told(engine, endpoint.lid);
  if (!meant.is_forced) require_fit(meant, identity);
  co_return make_raw_job(burn, std::move(endpoint), identity);
}

Result write_raw(Session& session, const Arguments& arguments, firmware::RawBurn burn, Addressee meant) {
  burn.microcode = microcode_in(arguments);
  burn.backup_folder = arguments.option("backup-dir").value_or(".");
  burn.is_simulated = session.is_simulated();
  std::error_code means_no;
  if (!std::filesystem::is_directory(burn.backup_folder, means_no) || ::access(burn.backup_folder.c_str(), W_OK) != 0)
    fail(ErrorKind::file, "backups cannot be saved in {}: name a writable folder with -backup-dir",
         quote(burn.backup_folder));
  meant.is_forced = arguments.has("force");
  if (arguments.words.size() > 2 && burn.geometry.method == firmware::Method::sector)
    session.monitor().warn(
        "every target gets the same bytes: if the file holds a device's GUIDs, they will all have those");
  return carry_out(session, arguments,
                   plan_all(session, targets_in(session, arguments),
                            std::bind_front(plan_raw, std::ref(session.engine()), std::cref(burn), std::cref(meant))));
}

}  // namespace

Result burn_firmware(Session& session, const Arguments& arguments) {
  if (!arguments.has("dry-run")) session.require_writable();
  const std::string& path = arguments.words[0];
  const auto storage = storage_in(arguments);
  firmware::Content bytes = read_firmware_file(path);
  if (firmware::is_backup(bytes)) fail(ErrorKind::file, "{} is a backup: use `ib fw restore`", quote(path));
  if (!storage) return burn_managed(session, arguments, std::move(bytes));
  for (const char* option : {"reset", "break-lock"}) {
    if (arguments.has(option)) fail(ErrorKind::usage, "-{} goes with -method managed", option);
  }
  Addressee meant;
  if (image::has_known_format(bytes)) {
    meant.image = image_in(bytes, path);
    refuse_made_up(session, *meant.image, path);
    meant.psid = meant.image->psid;
  }
  return write_raw(session, arguments, {std::move(bytes), storage->address, storage->geometry}, meant);
}

Result restore_firmware(Session& session, const Arguments& arguments) {
  if (!arguments.has("dry-run")) session.require_writable();
  firmware::Backup backup = backup_in(read_firmware_file(arguments.words[0]), arguments.words[0]);
  // The simulator's twin of a real switch has that switch's GUID.
  if (backup.is_simulated && !session.is_simulated())
    fail(ErrorKind::refused, "{} is a backup of a simulated device", quote(arguments.words[0]));
  if (const auto size = arguments.option("sector-size")) {
    if (backup.geometry.method != firmware::Method::sector)
      fail(ErrorKind::usage, "-sector-size goes with a backup of -method sector");
    backup.geometry.sector_size = static_cast<std::uint32_t>(parse_size(*size, 1, firmware::largest_storage));
    backup.geometry.check();
    if (backup.address % backup.geometry.sector_size != 0)
      fail(ErrorKind::value, "the backup starts within such a sector");
  }
  return write_raw(session, arguments, {std::move(backup.content), backup.address, backup.geometry},
                   {backup.guid, backup.psid});
}

}  // namespace ibsh::commands
