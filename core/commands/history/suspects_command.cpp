#include <sys/stat.h>

#include <cmath>

#include "base/hostlist.h"
#include "base/text.h"
#include "checks/family.h"
#include "commands/fabric/finding_rows.h"
#include "commands/history/evidence.h"
#include "commands/history/history_commands.h"
#include "suspects/job_text.h"
#include "suspects/ranking.h"

namespace ibsh::commands {
namespace {

using namespace std::chrono_literals;
using suspects::Suspect;

/// What the options say of the job, before any fabric is known.
struct JobAccount {
  JobAccount(Session& session, const Arguments& arguments, model::Timestamp now) {
    if (!arguments.has("hosts") && !arguments.has("log"))
      fail(ErrorKind::usage, "`ib suspects` needs the job's -hosts, as in -hosts 'gpu[001-016]', or its -log");
    history::Window usual{now - 15min, now};
    if (const auto hosts = arguments.option("hosts")) {
      text = within("-hosts", [&] { return suspects::read_job_text(*hosts, now); });
      if (!text.unread_time.empty() && !arguments.has("since")) {
        fail(ErrorKind::value, "-hosts: the job's time {} is not in ISO 8601: unset SLURM_TIME_FORMAT, or give -since",
             quote(text.unread_time));
      }
      usual = {text.start.value_or(text.end.value_or(now) - 15min), text.end ? *text.end + 1min : now};
    }
    if (const auto path = arguments.option("log")) {
      log = suspects::read_job_log(*path, now);
      if (log->hosts.empty() && text.hostlists.empty())
        fail(ErrorKind::file, "{} has no line from NCCL or UCX that names a host: give the job's -hosts",
             printable(*path));
      // A cause shows up to ten minutes before a job ends, and is noticed up to five after.
      auto time = log->time();
      if (!time && !text.end && !arguments.has("since")) time = written_at(session, *path);
      if (time)
        usual = {std::max(*time - 10min, text.start.value_or(model::Timestamp())),
                 std::max(std::min(*time + 5min, now), *time)};
      if (!log->failures.empty()) question.failed_at = log->time();
    }
    question.window = window_in(arguments, now, usual);
    question.now = now;
  }

  /// By the session's clock.
  static std::optional<model::Timestamp> written_at(Session& session, const std::string& path) {
    struct stat status {};
    if (session.is_simulated() || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return model::Timestamp(std::chrono::seconds(status.st_mtime));
  }

  suspects::JobText text;
  std::optional<suspects::JobLog> log;
  suspects::Question question;
};

std::vector<std::string> understanding_of(const JobAccount& account, const suspects::Job& job) {
  std::vector<std::string> sentences;
  if (!account.log) return sentences;
  const auto time = account.log->time();
  sentences.push_back(
      fmt::format("The log {}, and {}.",
                  job.understood.empty() ? "has no failed transfer" : "says that " + checks::some_of(job.understood),
                  time ? "its time is " + history::short_time(*time, account.question.now) : "gives no time"));
  if (!job.unknown_peers.empty()) {
    sentences.push_back(fmt::format("No host is known for {}: add the job's -hosts.",
                                    checks::some_of(std::vector(job.unknown_peers.begin(), job.unknown_peers.end()))));
  }
  if (account.log->errors_of_hosts > 0)
    sentences.emplace_back("It has errors of memory access or of ill-formed requests, which no link causes.");
  return sentences;
}

std::string verdict_on(std::span<const Suspect> found, const suspects::Job& job, std::size_t links,
                       const suspects::Question& question) {
  const std::string scope =
      fmt::format("the {} among {}, from {} to {}", counted(links, "link"), counted(job.hosts.size(), "host"),
                  history::short_time(question.window.since, question.now),
                  history::short_time(question.window.until, question.now));
  if (found.empty()) return fmt::format("The fabric looks innocent: nothing happened on {}.", scope);
  const std::string count = job.hosts.empty()
                                ? fmt::format("{} that may hide the job's hosts.", counted(found.size(), "suspect"))
                                : fmt::format("{} on {}.", counted(found.size(), "suspect"), scope);
  if (found.front().is_chronic) return count + " None is known to have changed in that time.";
  return fmt::format("{}\nNext: {}.", count, found.front().hint);
}

Result result_of(const model::Fabric& fabric, std::span<const Suspect> found) {
  const EventPresenter presenter(fabric);
  List rows;
  List table;
  for (const Suspect& suspect : found) {
    const model::PortKey at = fabric.key(suspect.at);
    const auto peer = suspect.peer ? std::optional(fabric.key(*suspect.peer)) : std::nullopt;
    Record row{{"rank", rows.size() + 1}, {"kind", to_string(suspect.kind)}};
    Record table_row = row;
    std::ranges::move(presenter.port_keys(at, peer), std::back_inserter(row));
    row.insert(row.end(), {{"time", history::iso_time(suspect.time)},
                           {"chronic", suspect.is_chronic},
                           {"score", static_cast<std::uint64_t>(std::ceil(suspect.score))},
                           {"evidence", suspect.evidence},
                           {"hint", suspect.hint}});
    table_row.insert(table_row.end(), {{"place", presenter.place(at, peer)}, {"evidence", suspect.evidence}});
    rows.emplace_back(std::move(row));
    table.emplace_back(std::move(table_row));
  }
  return {.value = rows,
          .summary = found.empty() ? Value("") : Value(std::move(table)),
          .has_findings = !found.empty(),
          .for_scripts = with_every_key(rows)};
}

}  // namespace

Result find_suspects(Session& session, const Arguments& arguments) {
  const auto store = open_history(session);
  const JobAccount account(session, arguments, now_in(session, store.get()));
  const suspects::Question& question = account.question;
  Evidence evidence(session, store, question.window, question.now);
  model::Fabric& fabric = evidence.fabric;

  suspects::Job job;
  add_hosts(job, fabric, account.text.hostlists);
  if (account.log) {
    const bool has_addresses = std::ranges::any_of(
        account.log->failures, [](const auto& failure) { return failure.peer_lid || failure.peer_guid; });
    add_log(job, fabric, has_addresses ? evidence.addressed_at(question.window.since) : model::Fabric(), *account.log);
  }
  suspects::drop_idle_links(fabric, evidence.events, question.window);
  const suspects::Paths paths(fabric, job);
  const std::vector<Suspect> found = rank_suspects(fabric, job, paths, evidence.events, question);
  if (!job.unknown_hosts.empty()) {
    const std::string unknown =
        fmt::format("no adapter {} is named for {}", store ? "in the history" : "on the fabric",
                    checks::some_of(std::vector(job.unknown_hosts.begin(), job.unknown_hosts.end())));
    if (job.hosts.empty() && found.empty())
      fail(ErrorKind::target, "{}: hosts are found by their adapters' descriptions, or by --node-name-map", unknown);
    evidence.problems.push_back({.message = unknown + ", so those paths are unknown"});
  }

  Result result = result_of(fabric, found);
  result.problems = std::move(evidence.problems);
  std::vector<std::string> lines = understanding_of(account, job);
  lines.push_back(found.empty() && !result.problems.empty()
                      ? "Nothing is to blame in what could be seen, which is not all."
                      : verdict_on(found, job, paths.ports().size() / 2, question));
  std::ranges::move(evidence.caveats(paths), std::back_inserter(lines));
  if (found.empty()) lines.emplace_back("It cannot see into the hosts: their GPUs, PCIe, memory and software.");
  result.footer = join(lines, "\n");
  // Only a table has a footer.
  if (arguments.printed_as.value_or(Format::table) != Format::table) session.monitor().warn(result.footer);
  return result;
}

}  // namespace ibsh::commands
