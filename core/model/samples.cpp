#include "model/samples.h"

#include "model/reading.h"

namespace ibsh::model {

void Samples::seal() {
  std::ranges::sort(unsupported);
  std::vector<std::size_t> sources(keys_.size());
  std::iota(sources.begin(), sources.end(), 0);
  std::ranges::sort(
      sources, [this](std::size_t a, std::size_t b) { return keys_[a] != keys_[b] ? keys_[a] < keys_[b] : a < b; });
  // In place, cycle by cycle: the rows are most of a large fabric's memory.
  for (std::size_t start = 0; start < sources.size(); ++start) {
    std::size_t place = start;
    while (sources[place] != start) {
      std::swap(keys_[place], keys_[sources[place]]);
      swap_rows(place, sources[place]);
      place = std::exchange(sources[place], place);
    }
    sources[place] = place;
  }
}

std::pair<std::size_t, std::size_t> Samples::places_of(const PortKey& key) const {
  const auto [first, last] = std::ranges::equal_range(keys_, key);
  return {first - keys_.begin(), last - keys_.begin()};
}

const Samples* samples_of(const Fabric& fabric, const Topic& topic) {
  const auto found = fabric.readings.find(topic);
  return found == fabric.readings.end() ? nullptr : found->second.get();
}

std::string_view to_string(Status status) {
  constexpr std::array<std::string_view, 4> names{"known", "unsupported", "not_asked", "unanswered"};
  return names.at(static_cast<std::size_t>(status));
}

Coverage::Coverage(const Fabric& fabric, const Topic& topic) : fabric_(fabric), samples_(samples_of(fabric, topic)) {
  for (const Unread& unread : fabric.unread) {
    if (unread.topic == topic) failures_.emplace(unread.at, &unread);
  }
}

const Unread* Coverage::failure_at(PortRef at) const {
  auto found = failures_.find(at);
  if (found == failures_.end()) found = failures_.find({at.node, 0});
  return found == failures_.end() ? nullptr : found->second;
}

Status Coverage::status_of(PortRef at) const {
  if (samples_ == nullptr) return Status::not_asked;
  if (const auto [first, last] = samples_->places_of(fabric_.key(at)); first != last) return Status::known;
  if (failure_at(at) != nullptr) return Status::unanswered;
  const auto lacks = [this](PortRef subject) {
    return std::ranges::binary_search(samples_->unsupported, fabric_.key(subject));
  };
  const bool is_unsupported =
      !samples_->reading().applies_to(fabric_.nodes[at.node]) || lacks(at) || lacks({at.node, 0});
  return is_unsupported ? Status::unsupported : Status::not_asked;
}

void keep_only(Fabric& fabric, const Topic& topic, const std::set<PortRef>& ports) {
  const Samples* all = samples_of(fabric, topic);
  if (all == nullptr) return;
  const std::shared_ptr<Samples> kept = all->reading().make_samples(all->reading());
  for (const PortRef at : ports) {
    const auto [first, last] = all->places_of(fabric.key(at));
    for (std::size_t place = first; place < last; ++place) kept->add_copy(fabric.key(at), all->row(place));
  }
  kept->unsupported = all->unsupported;
  kept->seal();
  fabric.readings[topic] = kept;
}

}  // namespace ibsh::model
