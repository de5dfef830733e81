#include "report/reading_metrics.h"

namespace ibsh::report {

using Role = model::Field::Role;

ReadingMetrics::ReadingMetrics(const model::Samples& samples) : samples_(samples) {
  const model::Reading& reading = samples.reading();
  prefix_ = reading.metric_prefix.empty() ? "ibsh_" + to_string(reading.topic) : std::string(reading.metric_prefix);
  for (const model::Field& field : reading.fields) {
    if (field.role != Role::state && field.role != Role::gauge && field.role != Role::counter) continue;
    std::string name = fmt::format("{}_{}", prefix_, field.name);
    if (!name.ends_with(field.unit)) name += fmt::format("_{}", field.unit);
    if (field.role == Role::counter) name += "_total";
    families_.push_back(
        {&field, name, fmt::format("{}{}.", field.role == Role::state ? "1, with the state: " : "", field.help)});
  }
}

void ReadingMetrics::add(Exposition& out, const model::PortKey& key, const std::string& labels) const {
  const model::Reading& reading = samples_.reading();
  const auto [first, last] = samples_.places_of(key);
  for (std::size_t place = first; place < last; ++place) {
    const void* row = samples_.row(place);
    Record indexes;
    Record identity;
    for (const model::Field& field : reading.fields) {
      if (field.role == Role::index) indexes.push_back({std::string(field.name), field.get(row)});
      if (field.role == Role::identity) identity.push_back({std::string(field.name), field.get(row)});
    }
    const std::string own = Exposition::joined(labels, indexes);
    if (const std::string all = Exposition::joined(own, identity); all != own)
      out.add(prefix_ + "_info", fmt::format("{}.", reading.help), all, 1U);
    for (const Family& family : families_) add_value(out, family, family.field->get(row), own);
  }
}

void ReadingMetrics::add_value(Exposition& out, const Family& family, const Value& value,
                               const std::string& labels) const {
  if (value.is_unknown()) return;
  if (family.field->role == Role::state) {
    out.add(family.name, family.help, Exposition::joined(labels, {{std::string(family.field->name), value}}), 1U);
  } else if (family.field->role == Role::counter) {
    const model::CounterValue count = *model::to_count(value);
    out.add(family.name, family.help, labels, count.count);
    if (!count.saturated) return;
    out.add(prefix_ + "_saturated", "Present for a counter that is stuck at its maximum, and counts no more.",
            Exposition::joined(labels, {{"counter", family.field->name}}), 1U);
  } else if (const auto* lanes = value.as<List>()) {
    for (std::size_t lane = 0; lane < lanes->size(); ++lane)
      out.add(family.name, family.help, Exposition::joined(labels, {{"lane", lane}}), (*lanes)[lane]);
  } else {
    out.add(family.name, family.help, labels, value);
  }
}

}  // namespace ibsh::report
