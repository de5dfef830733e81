#include "firmware/job.h"

#include <set>

namespace ibsh::firmware {

std::string_view to_string(Outcome outcome) {
  switch (outcome) {
    case Outcome::untouched: return "untouched";
    case Outcome::updated: return "updated";
    case Outcome::incomplete: return "incomplete";
    case Outcome::unknown: break;
  }
  return "unknown";
}

void Report::add_failure(std::string_view what) {
  detail += fmt::format("{}{}", detail.empty() ? "" : "; ", what);
  has_failed = true;
}

void Report::add_failure(const Error& error) {
  add_failure(error.what());
  if (!failure_kind) failure_kind = error.kind();
}

std::string describe_time_left(transport::Duration time) {
  using namespace std::chrono;
  if (time < 90s) return fmt::format("about {} s left", ceil<seconds>(time).count());
  return fmt::format("about {} min left", round<minutes>(time).count());
}

void Crew::start_progress(std::string task, std::size_t later_rounds) {
  label_ = task_ = std::move(task);
  later_rounds_ = later_rounds;
  done_ = known_ = 0;
}

void Crew::advance(std::size_t bytes) {
  constexpr std::size_t kibibyte = 1024;
  constexpr std::chrono::seconds estimate_interval{1};
  const transport::Time now = engine_.now();
  // The erase before the first byte says nothing of the pace.
  if (done_ == 0) next_estimate_ = (started_ = now) + estimate_interval;
  done_ += bytes;
  const std::size_t all = std::max(done_, known_);
  if (now >= next_estimate_ && done_ > 0) {
    const double share = static_cast<double>(all * (later_rounds_ + 1) - done_) / static_cast<double>(done_);
    label_ = fmt::format("{} ({})", task_,
                         describe_time_left(std::chrono::duration_cast<transport::Duration>((now - started_) * share)));
    next_estimate_ = now + estimate_interval;
  }
  monitor_.progress(label_, done_ / kibibyte, all / kibibyte, "KiB");
}

void Crew::stop_if_asked() const {
  if (monitor_.is_stop_requested()) fail(ErrorKind::interrupted, "interrupted");
}

void Crew::run(std::vector<engine::Task<>> tasks) {
  const engine::Engine::Uninterrupted whole(engine_);
  run_all(engine_, std::move(tasks), "");
}

void Crew::run(engine::Task<> task) {
  const engine::Engine::Uninterrupted whole(engine_);
  run_one(engine_, std::move(task), "");
}

namespace {

engine::Task<> run_to_end(Job& job, Crew& crew) {
  co_await job.run(crew);
  job.has_ended = true;
}

std::string psid_of(const Job& job) { return job.change ? job.change->psid : ""; }

/// How many rounds the jobs that have not ended will take, if each PSID is proven by its first.
std::size_t rounds_left(const Jobs& jobs, std::set<std::string> proven) {
  std::size_t alone = 0;
  bool has_rest = false;
  for (const auto& job : jobs) {
    if (job->has_ended || !job->has_work()) continue;
    const bool is_first = proven.insert(psid_of(*job)).second;
    alone += is_first ? 1 : 0;
    has_rest |= !is_first;
  }
  return alone + (has_rest ? 1 : 0);
}

void run_in_order(Crew& crew, Jobs& jobs) {
  std::set<std::string> proven;
  const Job* failed = nullptr;
  for (const auto& job : jobs) {
    if (failed != nullptr || !job->has_work() || proven.contains(psid_of(*job))) continue;
    crew.start_progress("burning " + job->endpoint.name, rounds_left(jobs, proven) - 1);
    crew.run(run_to_end(*job, crew));
    if (job->report.has_failed) failed = job.get();
    if (job->report.outcome == Outcome::updated) proven.insert(psid_of(*job));
  }
  std::vector<engine::Task<>> rest;
  for (const auto& job : jobs) {
    if (job->has_ended) continue;
    if (failed == nullptr || !job->has_work()) {
      rest.push_back(run_to_end(*job, crew));
    } else {
      job->report.add_failure(
          fmt::format("not started, since {} went first and did not finish", failed->endpoint.name));
    }
  }
  crew.start_progress(fmt::format("burning the other {}", rest.size()));
  crew.run(std::move(rest));
}

}  // namespace

void run_jobs(Crew& crew, Jobs& jobs) {
  try {
    run_in_order(crew, jobs);
  } catch (const Error& error) {
    // The local port has failed, and what became of each target is still owed.
    for (const auto& job : jobs) {
      if (!job->has_ended) job->report.add_failure(error);
    }
  }
}

bool is_refusal(const Error& error) { return error.kind() == ErrorKind::status || error.kind() == ErrorKind::refused; }

engine::Task<std::optional<Error>> attempt(engine::Task<> task) {
  try {
    co_await task;
  } catch (const Error& error) {
    co_return error;
  }
  co_return std::nullopt;
}

}  // namespace ibsh::firmware
