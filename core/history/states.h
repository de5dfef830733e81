#pragma once

// The readings in the file. A subject gets a new row only when something that matters about it has changed.

#include "history/store.h"
#include "readings/counters.h"

namespace ibsh::history {

bool have_same_errors(const readings::Counters& was, const readings::Counters& is);

class StateWriter {
 public:
  StateWriter(Store& store, std::int64_t round);
  void add(std::string_view reading, const PortKey& key, std::string_view rows);

 private:
  Store& store_;
  std::int64_t round_;
  Statement insert_;
};

/// Notes the names of a reading's fields, and returns true, if they are not those that it had.
bool save_layout(const Store& store, std::string_view reading, std::int64_t round, const List& layout);

using StateVisitor = std::function<void(const PortKey&, std::int64_t saved_in, const List& rows)>;
/// Visits each subject's rows as they were at this round.
void visit_states(const Store& store, std::string_view reading, std::int64_t round, const StateVisitor& visit);
/// Empty if it had none.
List state_of(const Store& store, std::string_view reading, const PortKey& key, std::int64_t round);
/// The subjects that ever had a row.
std::set<PortKey> subjects_of(const Store& store, const model::Topic& topic);

void save_readings(Store& store, std::int64_t round, const State& before, const State& after);
/// Null if the file has nothing of this reading.
std::shared_ptr<model::Samples> reading_at(const Store& store, const model::Reading& reading, std::int64_t round);
/// Each port's first bit errors that these rounds saved, unless they are also its last.
std::shared_ptr<model::Samples> first_bit_errors_between(const Store& store, std::int64_t first, std::int64_t last);

/// Of the counters and bit errors that these rounds saved, keeps only each port's last.
void thin_states(const Store& store, std::int64_t first_round, std::int64_t last_round);

}  // namespace ibsh::history
