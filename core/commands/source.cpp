#include "commands/source.h"

#include "collect/collector.h"
#include "collect/losses.h"
#include "collect/service_levels.h"
#include "collect/settings.h"
#include "collect/tables.h"
#include "commands/history/past.h"
#include "model/files/fabric_file.h"
#include "model/forwarding.h"
#include "readings/catalog.h"
#include "readings/error_details.h"
#include "readings/uptime.h"

namespace ibsh::commands {

using model::Topic;

model::Topics usual_topics() {
  model::Topics topics = readings::all_topics();
  topics.insert(
      {Topic::losses, Topic::managers, Topic::p_keys, Topic::routes, Topic::multicast, model::route_levels_topic});
  return topics;
}

model::Fabric load_fabric(Session& session, const std::string& path) {
  model::Fabric fabric = model::read_fabric_file(path, readings::catalog());
  session.names().apply(fabric);
  session.learn_labels_of_file(fabric);
  return fabric;
}

model::Fabric read_fabric(Session& session, const model::Topics& topics, readings::Detail detail) {
  model::Fabric fabric = session.sweep();
  fabric.taken_at = session.now();
  collect::read_settings(session.engine(), session.settings(), fabric, topics);
  collect::read_tables(session.engine(), session.settings(), fabric, topics);
  if (topics.contains(model::route_levels_topic)) {
    mgmt::SaClient sa(session.engine(), session.local_port(), [&session] { return session.local_port(); });
    collect::read_route_levels(sa, fabric);
  }
  if (topics.contains(Topic::losses)) collect::survey_losses(session.engine(), fabric);
  collect::collect(session.engine(), fabric, topics, session.now(), {.detail = detail});
  return fabric;
}

void refresh_counters(Session& session, model::Fabric& fabric) {
  model::Topics topics{readings::Counters::topic};
  for (const Topic& topic : {readings::ErrorDetails::topic, readings::Uptime::topic}) {
    if (fabric.topics.contains(topic)) topics.insert(topic);
  }
  collect::collect(session.engine(), fabric, topics, session.now());
}

model::Fabric fabric_for(Session& session, const Arguments& arguments, const model::Topics& topics,
                         readings::Detail detail) {
  if (arguments.has(at_option.name)) return fabric_at_option(session, arguments, topics);
  const auto path = arguments.option(from_option.name);
  return path ? load_fabric(session, *path) : read_fabric(session, topics, detail);
}

std::optional<std::chrono::milliseconds> interval_in(const Arguments& arguments, double least, double most) {
  const auto text = arguments.option("interval");
  if (!text) return std::nullopt;
  const std::chrono::duration<double> seconds(within("-interval", [&] { return parse_real(*text, least, most); }));
  return std::chrono::round<std::chrono::milliseconds>(seconds);
}

}  // namespace ibsh::commands
