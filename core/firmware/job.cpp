#include "firmware/job.h"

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

void Crew::start_progress(std::string task) {
  task_ = std::move(task);
  done_ = known_ = 0;
}

void Crew::advance(std::size_t bytes) {
  constexpr std::size_t kibibyte = 1024;
  done_ += bytes;
  monitor_.progress(task_, done_ / kibibyte, std::max(done_, known_) / kibibyte, "KiB");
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

void run_in_order(Crew& crew, Jobs& jobs) {
  auto next = jobs.begin();
  const Job* failed = nullptr;
  for (bool is_proven = false; next != jobs.end() && !is_proven && failed == nullptr; ++next) {
    Job& job = **next;
    crew.start_progress("burning " + job.endpoint.name);
    crew.run(run_to_end(job, crew));
    if (job.report.has_failed) failed = &job;
    is_proven = job.has_work() && job.report.outcome == Outcome::updated;
  }
  std::vector<engine::Task<>> rest;
  crew.start_progress(fmt::format("burning the other {}", jobs.end() - next));
  for (; next != jobs.end(); ++next) {
    if (failed == nullptr || !(*next)->has_work()) {
      rest.push_back(run_to_end(**next, crew));
    } else {
      (*next)->report.add_failure(
          fmt::format("not started, since {} went first and did not finish", failed->endpoint.name));
    }
  }
  crew.run(std::move(rest));
}

}  // namespace

void run_jobs(Crew& crew, Jobs& jobs) {
  try {
    run_in_order(crew, jobs);
  } catch (const Error& error) {
    // The local port has failed, and what became of each target is still owed.
    for (const auto& job : jobs) {
      if (!job->has_ended) job->report.add_failure(error.what());
    }
  }
}

engine::Task<std::optional<Error>> attempt(engine::Task<> task) {
  try {
    co_await task;
  } catch (const Error& error) {
    co_return error;
  }
  co_return std::nullopt;
}

}  // namespace ibsh::firmware
