#include "readings/error_details.h"

#include "mgmt/pma.h"
#include "readings/declare.h"

namespace ibsh::readings {
namespace {

using wire::detail_counters;
using wire::PortDetails;

/// Both, if the counters were not asked for.
std::set<std::uint16_t> details_to_read(const model::Fabric& fabric, model::PortRef at) {
  if (!fabric.readings.contains(Counters::topic)) return {PortDetails::rcv_errors_id, PortDetails::xmit_discards_id};
  const auto* counters = model::row_at<Counters>(fabric, at);
  return counters != nullptr ? details_behind(*counters) : std::set<std::uint16_t>();
}

void take_details(ErrorDetails& row, std::uint16_t attribute_id, const PortDetails& details) {
  for (std::size_t i = 0; i < detail_counters.size(); ++i) {
    if (detail_counters[i].attribute_id != attribute_id) continue;
    const std::uint16_t count = details.counts[detail_counters[i].place];
    row.values[i] = {count, count == all_ones(16)};
  }
}

/// One after another, so that a device which meets them with silence costs one timeout.
engine::Task<> read_error_details(Device& device) {
  std::set<std::uint16_t> lacking;
  for (const PortNumber number : device.ports) {
    const model::PortRef at{device.access.id, number};
    const std::set<std::uint16_t> wanted = details_to_read(device.access.fabric, at);
    ErrorDetails row;
    for (const std::uint16_t id : wanted) {
      if (lacking.contains(id)) continue;
      const engine::Request request = mgmt::read_details({device.access.lid_of(at), number}, id);
      const engine::Reply reply = co_await engine::ask(device.access.engine, request);
      if (reply.ok()) {
        take_details(row, id, reply.attribute<PortDetails>());
      } else if (reply.outcome == engine::Outcome::bad_status && reply.status != wire::status::busy) {
        lacking.insert(id);
      } else {
        throw Error(reply.error_kind(), reply.describe(wire::details_name(id)));
      }
    }
    if (row.values != ErrorDetails().values) device.add(row, number);
  }
}

Declaration declare_error_details() {
  std::vector<model::Field> fields;
  fields.reserve(detail_counters.size());
  for (std::size_t i = 0; i < detail_counters.size(); ++i) {
    fields.push_back(
        {detail_counters[i].name,
         Role::counter,
         {},
         fmt::format("{}, a part of {}", detail_counters[i].spec_name, detail_counters[i].total),
         [i](const void* row) { return from_count(static_cast<const ErrorDetails*>(row)->values[i]); },
         [i](void* row, const Value& value) { static_cast<ErrorDetails*>(row)->values[i] = model::to_count(value); }});
  }
  return {.reading = of<ErrorDetails>({.help = "A port's discards and receive errors, by their cause",
                                       .subject = Subject::linked_port,
                                       .fields = std::move(fields)}),
          .via = Declaration::Via::standard,
          .read = read_error_details,
          .is_called_for = [](const model::Fabric& fabric, model::PortRef at) {
            return !details_to_read(fabric, at).empty();
          }};
}

const Entry error_details_entry(declare_error_details);

}  // namespace

std::set<std::uint16_t> details_behind(const Counters& counters) {
  static const auto totals = [] {
    std::set<std::pair<std::size_t, std::uint16_t>> all;
    for (const wire::DetailCounter& detail : detail_counters)
      all.emplace(wire::counter_index(detail.total), detail.attribute_id);
    return all;
  }();
  std::set<std::uint16_t> attributes;
  for (const auto& [total, attribute_id] : totals) {
    if (counters.values[total].value_or(model::CounterValue{}).count > 0) attributes.insert(attribute_id);
  }
  return attributes;
}

}  // namespace ibsh::readings
