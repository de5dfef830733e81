#pragma once

#include "history/observer.h"
#include "history/series.h"
#include "model/node_names.h"

namespace ibsh::history {

/// A round that has been read and compared, but not saved.
struct Step {
  State state;
  std::vector<Event> events;  ///< the new ones, which have no id, and those that lasted until this round
  bool has_swept = false;
  bool has_rates = false;  ///< there is an earlier round, and neither a gap nor a step of the clock since
};

/// `usual` is the time that recent rounds were apart.
Step take_step(const Source& source, const State& before, Effort effort, std::optional<Duration> usual = {});

/// Adds rounds to one history, which no other recorder can have meanwhile.
class Recorder {
 public:
  /// Without a path, the history is in memory.
  Recorder(const std::optional<std::string>& path, bool is_simulated, const model::NodeNames& names);

  /// Takes a round and saves it, whole or not at all. Returns its new events. `interval` is when the next is due.
  std::vector<Event> record(const Source& source, std::optional<Duration> interval);

  const std::shared_ptr<Store>& store() const { return store_; }
  const State& state() const { return state_; }

 private:
  class Lock {
   public:
    explicit Lock(const std::optional<std::string>& path);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    int descriptor_ = -1;
  };

  void save(Step& step);

  Lock lock_;
  std::shared_ptr<Store> store_;
  State state_;
};

/// The same source, whose sweeps fail unless they are of the file's fabric.
Source checked_against(const Store& store, Source source);
// These fail unless the file is about this fabric.
void require_same_kind(const Store& store, bool is_simulated);
void require_same_fabric(const Store& store, const model::Fabric& fabric);

}  // namespace ibsh::history
