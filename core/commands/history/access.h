#pragma once

// What the commands of this folder share.

#include "commands/command.h"
#include "history/recorder.h"

namespace ibsh::commands {

/// Null if nothing has been recorded.
std::shared_ptr<const history::Store> open_history(Session& session);
std::shared_ptr<const history::Store> require_history(Session& session);

history::Source live_source(Session& session);

/// The time that `15m` counts back from. A simulated history may be ahead of a simulator that has just started.
model::Timestamp now_in(Session& session, const history::Store* store);
std::optional<model::Timestamp> time_option(const Arguments& arguments, std::string_view name, model::Timestamp now);
/// From -since and -until; `usual` is for those that are missing.
history::Window window_in(const Arguments& arguments, model::Timestamp now, history::Window usual);

/// Every node that the history knows, with the cables as they were at this round, or at the last.
model::Fabric named_atlas(Session& session, const history::Store& store, std::optional<std::int64_t> round = {});

/// Puts events into rows and words, by the names that a fabric has.
class EventPresenter {
 public:
  /// The fabric must outlive it.
  explicit EventPresenter(const model::Fabric& fabric);

  /// `guid`, `name`, `port`, `peer_guid`, `peer_name`, `peer_port`.
  Record port_keys(const std::optional<model::PortKey>& at, const std::optional<model::PortKey>& peer) const;
  /// "leaf3/1/17/1 - gpu001 mlx5_0/1"
  std::string place(const std::optional<model::PortKey>& at, const std::optional<model::PortKey>& peer) const;
  Record row(const history::Event& event) const;
  Record table_row(const history::Event& event, model::Timestamp now) const;

 private:
  std::string label(const model::PortKey& key) const;

  const model::Fabric& fabric_;
  history::PortFinder finder_;
  std::map<std::string, std::size_t> namesakes_;
};

}  // namespace ibsh::commands
