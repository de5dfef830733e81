#pragma once

#include "base/firmware_version.h"
#include "mgmt/endpoint.h"

namespace ibsh::firmware {

using Content = std::vector<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

/// The state in which a device's firmware was left.
enum class Outcome {
  untouched,
  updated,
  incomplete,  ///< it was changed, and is known not to hold the image
  unknown,
};

std::string_view to_string(Outcome outcome);

struct Report {
  Outcome outcome = Outcome::untouched;
  std::string detail;
  bool has_failed = false;  ///< something that was asked for is not done, whatever the outcome
  std::optional<FirmwareVersion> running;
  std::optional<std::string> backup;
  bool lacks_image = false;               ///< a zip or folder has none for it, which does not hold up the others
  std::optional<ErrorKind> failure_kind;  ///< of the first error

  void add_failure(std::string_view what);
  void add_failure(const Error& error);
};

/// The image that a job brings.
struct Change {
  std::string file;
  std::string psid;
  FirmwareVersion to;
};

/// "about 3 min left"
std::string describe_time_left(transport::Duration time);

/// What the jobs of one command share: the engine, one line of progress, and the request to stop.
class Crew {
 public:
  Crew(engine::Engine& engine, Monitor& monitor) : engine_(engine), monitor_(monitor) {}

  engine::Engine& engine() { return engine_; }
  Monitor& monitor() { return monitor_; }

  /// `later_rounds` are as long as this one, and count in the time left.
  void start_progress(std::string task, std::size_t later_rounds = 0);
  void expect(std::size_t bytes) { known_ += bytes; }
  void advance(std::size_t bytes);
  /// Fails if the user wants to stop. Jobs call it only where stopping is safe.
  void stop_if_asked() const;

  /// Runs the tasks to their ends: a request to stop reaches them only through `stop_if_asked`.
  void run(std::vector<engine::Task<>> tasks);
  void run(engine::Task<> task);

 private:
  engine::Engine& engine_;
  Monitor& monitor_;
  std::string task_;
  std::string label_;  ///< the task, and the time left
  std::size_t later_rounds_ = 0;
  transport::Time started_{};
  transport::Time next_estimate_{};
  std::size_t done_ = 0;
  std::size_t known_ = 0;
};

/// The writing of one device, which has passed every check that needs no write.
class Job {
 public:
  explicit Job(mgmt::Endpoint target) : endpoint(std::move(target)) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  /// What `run` would do.
  virtual std::string plan() const = 0;
  /// False if it is known that `run` will change nothing.
  virtual bool has_work() const { return true; }
  /// Never fails: whatever happens goes into `report`.
  virtual engine::Task<> run(Crew& crew) = 0;

  mgmt::Endpoint endpoint;
  std::optional<Change> change;  ///< none for raw bytes
  Report report;                 ///< true at every step, in case the engine fails in the middle
  bool has_ended = false;
};

using Jobs = std::vector<std::unique_ptr<Job>>;

/// The first device of each PSID goes alone; then, if all of those went well, the rest go side by side.
void run_jobs(Crew& crew, Jobs& jobs);

/// Awaits a task, and returns what it failed with: a coroutine cannot wait within a `catch`.
engine::Task<std::optional<Error>> attempt(engine::Task<> task);

/// The device has answered, and said no.
bool is_refusal(const Error& error);

/// How often a request is sent when the device says each time that it did not get it.
constexpr unsigned most_sends = 5;

}  // namespace ibsh::firmware
