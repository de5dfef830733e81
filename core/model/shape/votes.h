#pragma once

#include <algorithm>
#include <map>

namespace ibsh::model {

/// Two thirds, of at least three.
constexpr bool is_clear_majority(std::size_t part, std::size_t whole) { return whole >= 3 && 3 * part >= 2 * whole; }

/// Three quarters.
constexpr bool is_most(std::size_t part, std::size_t whole) { return 4 * part >= 3 * whole; }

/// An eighth at most.
constexpr bool is_slight_share(std::size_t part, std::size_t whole) { return 8 * part <= whole; }

/// Counts how often each value occurs.
template <class T>
class Votes {
 public:
  void add(const T& value, std::size_t count = 1) {
    counts_[value] += count;
    total_ += count;
  }

  std::size_t total() const { return total_; }
  std::size_t of(const T& value) const {
    const auto found = counts_.find(value);
    return found != counts_.end() ? found->second : 0;
  }
  const std::map<T, std::size_t>& counts() const { return counts_; }

  /// The commonest value; of several, the greatest. There must be a vote.
  const T& winner() const {
    return std::ranges::max_element(counts_.rbegin(), counts_.rend(), {},
                                    [](const auto& entry) { return entry.second; })
        ->first;
  }
  /// Whether the winner has more than half of the votes.
  bool has_majority() const { return total_ > 0 && 2 * of(winner()) > total_; }
  bool has_clear_majority() const { return total_ > 0 && is_clear_majority(of(winner()), total_); }

 private:
  std::map<T, std::size_t> counts_;
  std::size_t total_ = 0;
};

}  // namespace ibsh::model
