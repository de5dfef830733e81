#include "commands/routes/route_source.h"

#include "base/number.h"
#include "base/text.h"
#include "commands/output_file.h"
#include "model/files/table_file.h"

namespace ibsh::commands {

using model::Topic;

bool reads_live_tables(const Arguments& arguments) {
  return !arguments.has(from_option.name) && !arguments.has(tables_option.name);
}

model::Fabric routed_fabric(Session& session, const Arguments& arguments, model::Topics topics,
                            const model::Topics& needed) {
  const auto path = arguments.option(tables_option.name);
  model::Topics live = topics;
  if (path) std::erase_if(live, [](Topic topic) { return topic == Topic::routes || topic == Topic::multicast; });
  model::Fabric fabric = fabric_for(session, arguments, live);
  if (path) read_table_file(*path, fabric, session.monitor());
  if (arguments.has(adaptive_option.name)) readings::assume_adaptive_routing(fabric);
  topics.insert(needed.begin(), needed.end());
  std::erase_if(fabric.unread, [&](const model::Unread& unread) { return !topics.contains(unread.topic); });
  for (const Topic topic : needed) {
    if (fabric.topics.contains(topic) || reads_live_tables(arguments)) continue;
    fail(ErrorKind::file, "{} has no {} tables{}", printable(path ? *path : *arguments.option(from_option.name)),
         topic == Topic::routes ? "unicast" : "multicast",
         path ? "" : ": add -tables FILE, or have `ibsh --sim=FILE` route it by min-hop");
  }
  return fabric;
}

std::string adaptive_note(const model::Fabric& fabric, std::string_view if_on) {
  const auto is_adaptive = readings::routes_adaptively(fabric);
  if (!is_adaptive)
    return "These are the static routes. Whether adaptive routing is on is unknown: if it is, add -adaptive.";
  return *is_adaptive ? fmt::format("Adaptive routing is on, so {}.", if_on) : "";
}

void add_line(std::string& footer, std::string_view line) {
  if (!footer.empty() && !line.empty()) footer += '\n';
  footer += line;
}

routing::MinHopOptions min_hop_options(const Arguments& arguments) {
  routing::MinHopOptions options{arguments.has(dor_option.name), arguments.has(shifting_option.name)};
  if (const auto seed = arguments.option(scatter_option.name))
    options.scatter_seed = within("-scatter", [&] { return parse_number<std::uint32_t>(*seed); });
  options.keeps_existing = arguments.has("keep-existing");
  return options;
}

void check_output(const Session& session, const Arguments& arguments) {
  const auto path = arguments.option(output_option.name);
  if (!path) return;
  require_no_input(*path, arguments, {from_option.name, tables_option.name});
  const OutputFile trial(session, arguments, *path, table_file);
}

void write_table_file(const Session& session, const Arguments& arguments, const model::Fabric& fabric) {
  const auto path = arguments.option(output_option.name);
  if (!path) return;
  require_nothing_lost(*path, table_file, problems_in(fabric));
  OutputFile file(session, arguments, *path, table_file);
  write_tables(fabric, arguments.has("multicast"), [&](std::string_view text) { file.write(text); });
  file.commit();
}

}  // namespace ibsh::commands
