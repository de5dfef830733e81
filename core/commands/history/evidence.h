#pragma once

#include "commands/history/access.h"
#include "suspects/paths.h"

namespace ibsh::commands {

/// All that can be known of a time: from the history, from a look at the fabric for what no round has seen yet, and
/// where the history does not reach, from what the devices remembered.
class Evidence {
 public:
  /// `store` is null without a history.
  Evidence(Session& session, std::shared_ptr<const history::Store> store, history::Window window, model::Timestamp now);

  model::Fabric fabric;
  std::vector<history::Event> events;
  std::vector<Problem> problems;  ///< if nothing at all is known of the time

  /// The fabric with its LIDs and port GUIDs at this time.
  model::Fabric addressed_at(model::Timestamp time) const;
  /// Sentences on what could have happened on these paths unseen, and on what touched the whole fabric.
  std::vector<std::string> caveats(const suspects::Paths& paths) const;

 private:
  void gather_without_history();
  void gather_from_history();
  bool needs_look(const history::Round& last) const;
  void look(history::Round& last);
  void add_remembered(const history::Round& first, const history::Round& last);
  void add_ports_down_from_start();
  std::string clock(model::Timestamp time) const { return history::short_time(time, now_); }

  Session& session_;
  std::shared_ptr<const history::Store> store_;
  history::Window window_;
  model::Timestamp now_;
  std::vector<std::string> caveats_;
};

}  // namespace ibsh::commands
