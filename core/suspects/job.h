#pragma once

#include "model/fabric.h"
#include "suspects/job_log.h"

namespace ibsh::suspects {

/// Ports that a log says could not reach each other.
struct BrokenPair {
  std::vector<model::PortRef> from;
  std::vector<model::PortRef> to;  ///< empty if the log does not say, or names nothing that is known
  bool is_of_own_port = false;
};

/// The part of a fabric that a job used.
struct Job {
  std::map<std::string, std::set<model::PortRef>> hosts;  ///< each one's cabled ports
  std::vector<BrokenPair> broken;
  std::set<std::string> unknown_hosts;
  std::set<std::string> unknown_peers;
  std::vector<std::string> understood;  ///< each failure in the log, in words
};

/// Fails for a name that is a switch's.
void add_hosts(Job& job, const model::Fabric& fabric, std::span<const std::string> hostlists);

/// `addressed` is the fabric at the time of the log, with its LIDs and port GUIDs.
void add_log(Job& job, const model::Fabric& fabric, const model::Fabric& addressed, const JobLog& log);

}  // namespace ibsh::suspects
