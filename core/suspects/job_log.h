#pragma once

#include <map>
#include <vector>

#include "base/ids.h"
#include "history/times.h"

namespace ibsh::suspects {

/// A transfer that failed, or a port that its host saw go down.
struct Failure {
  std::string host;
  std::string adapter;  ///< empty if the line does not say
  std::string peer;     ///< a name or an IP address
  std::optional<Lid> peer_lid;
  std::optional<Guid> peer_guid;
  bool is_of_own_port = false;

  auto operator<=>(const Failure&) const = default;
};

/// Reads what NCCL and UCX print, a line at a time. Its texts are printable.
class JobLog {
 public:
  static constexpr std::size_t most_entries = 65536;

  /// `now` settles times without a date.
  explicit JobLog(model::Timestamp now) : now_(now) {}
  void read_line(std::string_view line);

  std::set<std::string> hosts;                   ///< all that printed something
  std::map<std::string, std::string> addresses;  ///< the host that has each, as it said at its start
  std::vector<Failure> failures;                 ///< each once
  std::size_t errors_of_hosts = 0;               ///< failed transfers whose status rules out the fabric

  /// That of the first failure, or else of the nearest line that has one.
  std::optional<model::Timestamp> time() const { return failed_at_ ? failed_at_ : last_time_; }

 private:
  void add(Failure failure);
  void read_nccl(std::string_view line, const std::string& host);
  void read_ucx(std::string_view line, const std::string& host);

  model::Timestamp now_;
  std::optional<model::Timestamp> last_time_;
  std::optional<model::Timestamp> failed_at_;
  std::set<Failure> known_;
  std::map<std::string, Failure> awaiting_peer_;  ///< by host: UCX names the peer on a later line
  std::string last_ucx_host_;
};

/// The file may be compressed with gzip.
JobLog read_job_log(const std::string& path, model::Timestamp now);

}  // namespace ibsh::suspects
