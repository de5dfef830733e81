#include "commands/survey.h"

#include "base/text.h"
#include "collect/collector.h"
#include "commands/source.h"
#include "commands/targets.h"
#include "readings/catalog.h"

namespace ibsh::commands {
namespace {

using model::NodeId;
using model::PortRef;
using model::Reading;

class Surveyor {
 public:
  Surveyor(Session& session, const model::Topics& topics, const SurveyOptions& options)
      : session_(session), options_(options) {
    out_.topics = topics;
    for (const model::Topic& topic : topics) {
      const Reading& reading = readings::reading_named(topic.name());
      if (reading.is_of_ports() && (of_ports_ == nullptr || reading.subject == Reading::Subject::port))
        of_ports_ = &reading;
    }
  }

  Survey of_file(const std::string& path, std::span<const std::string> targets) {
    out_.fabric = load_fabric(session_, path);
    std::vector<std::string> absent;
    for (const model::Topic& topic : out_.topics) {
      if (!out_.fabric.readings.contains(topic)) absent.push_back(to_string(topic));
    }
    const std::string lack = fmt::format("{} has no readings of {}", printable(path), join(absent, ", "));
    if (absent.size() == out_.topics.size()) fail(ErrorKind::file, "{}: take a new `ib snapshot`", lack);
    if (!absent.empty()) out_.problems.push_back({.message = lack});
    if (targets.empty()) choose_all();
    for (const std::string& target : targets) {
      const model::Selection selection = model::select(out_.fabric, target);
      if (!selection.absent.empty())
        out_.problems.push_back({.message = describe_absent(out_.fabric, selection.absent)});
      for (const model::Match& match : selection.matches) choose(match.node, match.port);
    }
    out_.are_named = !targets.empty();
    return std::move(out_);
  }

  Survey of_live(std::span<const std::string> words) {
    const auto targets = expand_targets(session_, words, options_.purpose, out_.problems);
    std::size_t failures = 0;
    out_.are_named = !targets.empty();
    if (targets.empty()) {
      out_.fabric = session_.current_fabric();
      choose_all();
    }
    for (const std::string& target : targets) {
      try {
        add(locate(session_, target, options_.purpose));
      } catch (const Error& error) {
        const model::Fabric* last = session_.last_fabric();
        const bool may_be_hidden = error.kind() == ErrorKind::target && last != nullptr && !last->gaps.empty();
        if ((error.kind() != ErrorKind::timeout && !may_be_hidden) || ++failures == targets.size()) throw;
        out_.problems.push_back({.message = error.what()});
      }
    }
    out_.fabric.taken_at = session_.now();
    collect::collect(session_.engine(), out_.fabric, out_.topics, session_.now(), scope_);
    return std::move(out_);
  }

 private:
  void choose_all() {
    for (const model::Gap& gap : out_.fabric.gaps) {
      const model::Node& node = out_.fabric.nodes[gap.at.node];
      out_.problems.push_back({node.guid, node.name, gap.at.port, gap.what});
    }
    for (const NodeId id : out_.fabric.nodes_in_order()) {
      if (options_.among == Reading::Devices::all || out_.fabric.nodes[id].is_switch()) choose(id, std::nullopt);
    }
  }

  void choose(NodeId id, std::optional<PortNumber> port) {
    if (scope_.only->try_emplace(id).second) out_.nodes.push_back(id);
    if (of_ports_ == nullptr) return;
    const model::Node& node = out_.fabric.nodes[id];
    if (port == 0 && of_ports_->subject == Reading::Subject::port)
      fail(ErrorKind::target, "port 0 of {} is the switch itself, and has no cable", node.name);
    if (port) out_.named_ports.insert({id, *port});
    for (const PortNumber number : port ? std::vector{*port} : of_ports_->subjects_in(node)) choose_port({id, number});
  }

  void choose_port(PortRef at) {
    if (scope_.only->at(at.node).insert(at.port).second) out_.ports.push_back(at);
  }

  /// Puts as much of a device into the fabric as its readings need, so that no sweep is.
  void add(const Device& device) {
    const bool needs_links = of_ports_ != nullptr && of_ports_->subject == Reading::Subject::linked_port;
    if (needs_links && device.given_port) device.entered_port();
    std::vector<PortNumber> ends{device.is_switch() ? PortNumber{0} : wire::entry_port(device.info)};
    if (!device.is_switch() && !device.given_port && !device.end_ports.empty()) ends = device.end_ports;
    std::map<PortNumber, wire::PortInfo> infos;
    for (const PortNumber number : ends) infos[number] = device.end_port_info(number);
    if (needs_links && device.is_switch() && !device.given_port) {
      std::vector<std::uint32_t> numbers(device.info.num_ports);
      std::iota(numbers.begin(), numbers.end(), 1);
      for (const auto& block : device.smp.get_blocks(wire::PortInfo::id, numbers))
        infos[static_cast<PortNumber>(block.modifier)] = wire::recast<wire::PortInfo>(block.data);
    }
    const NodeId id = node_for(device, ends.front(), assigned_lid(infos[ends.front()].base_lid));
    std::vector<model::Port>& ports = out_.fabric.nodes[id].ports;
    for (const auto& [number, info] : infos) ports[number].info = info;
    if (ends.size() > 1) copy_planes(out_.fabric.nodes[id]);
    for (const PortNumber number : ends) {
      ports[number].lid = assigned_lid(infos[number].base_lid);
      confirm_lid({id, number});
    }
    choose(id, device.given_port);
    // An adapter's cable is most worth reading where it gives no link.
    if (of_ports_ == nullptr || needs_links || device.given_port) return;
    for (unsigned number = 1; number <= device.info.num_ports; ++number)
      choose_port({id, static_cast<PortNumber>(number)});
  }

  /// Only a sweep tells which ports are planes of one, and so share a LID by right.
  void copy_planes(model::Node& node) const {
    const model::Fabric* last = session_.last_fabric();
    if (last == nullptr) return;
    const auto swept = std::ranges::find(last->nodes, node.guid, &model::Node::guid);
    if (swept == last->nodes.end() || swept->ports.size() != node.ports.size()) return;
    for (std::size_t number = 0; number < node.ports.size(); ++number)
      node.ports[number].plane = swept->ports[number].plane;
  }

  NodeId node_for(const Device& device, PortNumber end, std::optional<Lid> lid) {
    for (auto [each, last] = by_guid_.equal_range(device.guid()); each != last; ++each) {
      const std::vector<model::Port>& ports = out_.fabric.nodes[each->second].ports;
      if (ports.size() == device.info.num_ports + 1U && (!ports[end].info || ports[end].lid == lid))
        return each->second;
    }
    model::Node node{.guid = device.guid(), .type = wire::type_of(device.info)};
    node.description = text_of(device.smp.get<wire::NodeDescription>().description);
    node.name = session_.names().name(node.guid, node.description);
    node.ports.resize(std::max(device.info.num_ports, end) + 1U);
    if (const auto* route = std::get_if<DirectedRoute>(&device.smp.path())) node.route = *route;
    out_.fabric.nodes.push_back(std::move(node));
    return by_guid_.emplace(device.guid(), out_.fabric.nodes.size() - 1)->second;
  }

  /// These MADs carry no GUID, so make sure that the LID leads here.
  void confirm_lid(PortRef at) {
    const model::Node& node = out_.fabric.nodes[at.node];
    const std::optional<Lid>& lid = node.ports[at.port].lid;
    if (!lid) return;
    try {
      const mgmt::SmpClient by_lid(session_.engine(), *lid, fmt::format("at LID {}", lid->value));
      if (Guid{by_lid.get<wire::NodeInfo>().node_guid} != node.guid)
        fail(ErrorKind::ambiguous, "another port has its LID {} too", lid->value);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::interrupted) throw;
      scope_.misaddressed.emplace(at, error);
    }
  }

  Session& session_;
  const SurveyOptions& options_;
  const Reading* of_ports_ = nullptr;
  Survey out_;
  collect::Scope scope_{
      .only = std::map<NodeId, std::set<PortNumber>>(), .asks_each = true, .detail = {readings::Depth::full}};
  std::multimap<Guid, NodeId> by_guid_;
};

std::vector<const model::Unread*> failures_in(const Survey& surveyed) {
  const std::set<NodeId> nodes(surveyed.nodes.begin(), surveyed.nodes.end());
  const std::set<PortRef> ports(surveyed.ports.begin(), surveyed.ports.end());
  std::vector<const model::Unread*> failures;
  for (const model::Unread& unread : surveyed.fabric.unread) {
    const bool is_chosen = unread.at.port == 0 ? nodes.contains(unread.at.node) : ports.contains(unread.at);
    if (is_chosen && surveyed.topics.contains(unread.topic)) failures.push_back(&unread);
  }
  return failures;
}

Problem problem_at(const model::Fabric& fabric, const model::Unread& unread) {
  const model::Node& node = fabric.nodes[unread.at.node];
  return {node.guid, node.name, unread.at.port == 0 ? std::nullopt : std::optional(unread.at.port), unread.why};
}

}  // namespace

Survey survey(Session& session, const Arguments& arguments, std::span<const std::string> targets,
              const model::Topics& topics, const SurveyOptions& options) {
  Surveyor surveyor(session, topics, options);
  const auto path = arguments.option(from_option.name);
  return path ? surveyor.of_file(*path, targets) : surveyor.of_live(targets);
}

std::vector<Problem> problems_of(const Survey& surveyed) {
  struct Group {
    std::size_t place = 0;
    std::set<PortNumber> ports;
  };
  std::vector<Problem> problems = surveyed.problems;
  std::map<std::pair<NodeId, std::string_view>, Group> groups;
  for (const model::Unread* unread : failures_in(surveyed)) {
    const auto [group, is_new] = groups.try_emplace({unread->at.node, unread->why}, Group{problems.size()});
    if (is_new) problems.push_back(problem_at(surveyed.fabric, *unread));
    group->second.ports.insert(unread->at.port);
  }
  for (const auto& [reason, group] : groups) {
    if (group.ports.size() > 1)
      problems[group.place].message += fmt::format("; so too for {} more of its ports", group.ports.size() - 1);
  }
  return problems;
}

void fail_survey(const Survey& surveyed, std::string_view what) {
  const auto failures = failures_in(surveyed);
  if (failures.empty()) {
    const bool is_one = surveyed.nodes.size() == 1;
    fail(ErrorKind::status, "no {0} could be read; {1} no registers for {0}s", what,
         is_one ? surveyed.fabric.nodes[surveyed.nodes.front()].name + ": it has" : "the devices have");
  }
  const std::string reason = problem_at(surveyed.fabric, *failures.front()).describe();
  if (problems_of(surveyed).size() == 1) throw Error(failures.front()->kind, reason);
  fail(failures.front()->kind, "no {} could be read; {}", what, reason);
}

void report_unsupported(Session& session, const Survey& surveyed, std::string_view what, Result& result) {
  std::vector<NodeId> lacking = surveyed.nodes;
  for (const model::Topic& topic : surveyed.topics) {
    if (!surveyed.fabric.readings.contains(topic)) continue;
    const model::Coverage coverage(surveyed.fabric, topic);
    std::erase_if(lacking, [&](NodeId id) { return coverage.status_of({id, 0}) != model::Status::unsupported; });
  }
  if (lacking.empty()) return;
  const std::string message = fmt::format("it has no registers for {}", what);
  const std::string& first = surveyed.fabric.nodes[lacking.front()].name;
  if (surveyed.are_named) {
    for (const NodeId id : lacking)
      result.problems.push_back({surveyed.fabric.nodes[id].guid, surveyed.fabric.nodes[id].name, {}, message});
  } else if (lacking.size() == 1) {
    session.monitor().warn(fmt::format("{} is left out: {}", first, message));
  } else {
    session.monitor().warn(fmt::format("{} and {} are left out: they have no registers for {}", first,
                                       counted(lacking.size() - 1, "other device"), what));
  }
}

List narrowed(const List& rows, std::initializer_list<std::string_view> keys) {
  List narrow;
  for (const Value& row : rows) {
    Record record;
    for (const std::string_view key : keys) record.push_back({std::string(key), *row.find(key)});
    narrow.emplace_back(std::move(record));
  }
  return narrow;
}

}  // namespace ibsh::commands
