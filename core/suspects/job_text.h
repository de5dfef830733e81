#pragma once

#include <vector>

#include "history/times.h"

namespace ibsh::suspects {

/// What a scheduler says of a job.
struct JobText {
  std::vector<std::string> hostlists;
  std::optional<model::Timestamp> start;
  std::optional<model::Timestamp> end;
  std::string unread_time;  ///< a start or an end in another form than ISO 8601
};

/// Takes hostlists with spaces or lines between them, or what `sacct`, `squeue` or `scontrol show job` prints.
JobText read_job_text(std::string_view text, model::Timestamp now);

}  // namespace ibsh::suspects
