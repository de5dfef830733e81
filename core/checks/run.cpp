#include "checks/codes.h"
#include "checks/family.h"
#include "checks/pattern.h"
#include "checks/physical.h"
#include "model/forwarding.h"
#include "readings/adaptive_routing.h"
#include "readings/bit_errors.h"
#include "readings/down_port.h"
#include "readings/error_details.h"
#include "readings/far_end.h"
#include "readings/firmware.h"
#include "readings/module.h"
#include "readings/sensors.h"
#include "readings/uptime.h"

namespace ibsh::checks {
namespace {

using model::Topic;

struct Family {
  std::vector<std::string_view> codes;
  std::optional<Topic> needs;  ///< without it the family has nothing to judge
  void (*check)(const model::Fabric&, const Options&, Findings&);
  model::Topics aids;  ///< they tell it more, and nothing goes unjudged without them
};

/// Causes come before their effects: findings of one severity are listed in this order.
const std::vector<Family>& families() {
  static const std::vector<Family> all{
      {{"no_sm", "multiple_masters"}, Topic::managers, check_managers},
      {{"duplicate_guid", "duplicate_lid", "no_lid"}, {}, check_addresses},
      {{"sm_lid"}, Topic::managers, check_sm_lids},
      {{"unresponsive"}, Topic::losses, check_silent_nodes, {readings::FarEnd::topic}},
      {{"lossy_link"}, Topic::losses, check_reach},
      {{"port_state"}, Topic::ports, check_port_states},
      {{"port_down"}, readings::DownPort::topic, check_down_ports},
      {{"route_missing", "route_dead_port", "route_loop", "route_wrong_target", "route_long", "credit_loop"},
       Topic::routes,
       check_routes,
       route_details()},
      {{"multicast_loop", "multicast_split"}, Topic::multicast, check_multicast},
      {{"plane"}, {}, check_planes},
      {{"module"}, readings::Module::topic, check_modules},
      {{"ber"}, readings::BitErrors::topic, check_bit_errors},
      {{"link_flap"}, readings::BitErrors::topic, check_flaps, {readings::Counters::topic}},
      {{"missing_adapter", "rail", "uplinks"}, {}, check_pattern},
      {{"link_width", "link_speed"}, {}, check_rates},
      {{"node_gone", "link_moved", "link_degraded"}, {}, check_changes},
      {{"restarted", "port_errors", "counter_saturated", "counter_reset"},
       readings::Counters::topic,
       check_counters,
       {readings::ErrorDetails::topic, readings::Uptime::topic}},
      {{"pkey"}, Topic::p_keys, check_partitions},
      {{"mtu_mismatch"}, Topic::ports, check_mtus},
      {{"vl_mismatch"}, Topic::qos, check_lanes},
      {{"supply"}, readings::Supply::topic, check_supplies},
      {{"fan"}, readings::Fan::topic, check_fans},
      {{"temperature"}, readings::Temperature::topic, check_temperatures},
      {{"firmware_mixed"}, readings::Firmware::topic, check_firmware},
      {{"factory_name"}, {}, check_descriptions},
  };
  return all;
}

bool is_wanted(const Family& family, const Options& options) {
  return std::ranges::any_of(family.codes, [&](std::string_view code) { return !options.skipped.contains(code); });
}

bool needs_baseline(std::string_view name) {
  const Code* code = find_code(name);
  return code != nullptr && code->area == Area::changes;
}

model::Topics needed_topics(const Options& options) {
  model::Topics topics = options.further_topics;
  for (const Family& family : families()) {
    if (family.needs && is_wanted(family, options)) topics.insert(*family.needs);
  }
  if (!options.skipped.contains("credit_loop")) topics.insert(Topic::qos);
  if (!options.judges_qos) topics.erase(Topic::qos);
  return topics;
}

/// Not if every device that was asked lacks the reading, or failed to give it.
bool has_any_of(const model::Fabric& fabric, const Topic& topic) {
  const model::Samples* samples = samples_of(fabric, topic);
  if (samples == nullptr || !samples->keys().empty()) return fabric.topics.contains(topic);
  return samples->unsupported.empty() && std::ranges::count(fabric.unread, topic, &model::Unread::topic) == 0;
}

}  // namespace

std::set<std::string_view> codes_examined(const model::Fabric& fabric, const Options& options) {
  const model::Topics topics = needed_topics(options);
  std::set<std::string_view> codes;
  for (const Family& family : families()) {
    if (family.needs && !(topics.contains(*family.needs) && has_any_of(fabric, *family.needs))) continue;
    for (const std::string_view code : family.codes) {
      if (!options.skipped.contains(code) && (options.baseline != nullptr || !needs_baseline(code))) codes.insert(code);
    }
  }
  return codes;
}

model::Topics route_details() { return {readings::AdaptiveRouting::topic, model::route_levels_topic}; }

std::vector<std::string> built_in_codes() {
  std::vector<std::string> codes;
  for (const Family& family : families()) codes.insert(codes.end(), family.codes.begin(), family.codes.end());
  codes.emplace_back("incomplete");
  return codes;
}

std::vector<std::string> codes_judged_in(const model::Fabric& fabric) {
  std::vector<std::string> codes{"incomplete"};
  for (const Family& family : families()) {
    if (!family.needs || fabric.topics.contains(*family.needs))
      codes.insert(codes.end(), family.codes.begin(), family.codes.end());
  }
  std::erase_if(codes, [](const std::string& code) { return needs_baseline(code); });
  return codes;
}

model::Topics topics_for(const Options& options) {
  model::Topics topics = needed_topics(options);
  for (const Family& family : families()) {
    if (is_wanted(family, options)) topics.insert(family.aids.begin(), family.aids.end());
  }
  return topics;
}

std::vector<Finding> run_checks(const model::Fabric& fabric, const Options& options) {
  model::Topics topics = needed_topics(options);
  Findings findings;
  for (const Family& family : families()) {
    if (!family.needs || topics.contains(*family.needs)) family.check(fabric, options, findings);
  }
  for (const Topic& topic : topics_of_suspects()) {
    if (topics.contains(readings::BitErrors::topic) && fabric.topics.contains(topic)) topics.insert(topic);
  }
  check_coverage(fabric, topics, findings);
  std::erase_if(findings, [&](const Finding& finding) { return options.skipped.contains(finding.code); });
  fold_stalled_switches(fabric, options, findings);
  reword_internal_links(fabric, findings);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace ibsh::checks
