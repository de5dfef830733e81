#include "collect/cables.h"
#include "commands/devices/device_commands.h"
#include "commands/vendor_device.h"

namespace ibsh::commands {
namespace {

using collect::Cable;
using collect::Module;
using engine::Task;

struct Subject {
  mgmt::Endpoint device;
  std::set<PortNumber> ports;
  std::set<PortNumber> named_ports;  ///< these get a row even without a cage
  std::vector<Cable> cables;
};

/// A switch's ports count even without a link: a dead cable is the one most worth reading.
std::vector<Subject> all_subjects(Session& session, std::vector<Problem>& problems) {
  std::vector<Subject> subjects;
  std::map<Guid, const model::Node*> nodes;
  const auto devices = all_endpoints(session, Among::all_nodes, problems);
  for (const model::Node& node : session.last_fabric()->nodes) nodes[node.guid] = &node;
  for (const mgmt::Endpoint& device : devices) {
    Subject& subject = subjects.emplace_back(Subject{device});
    const model::Node& node = *nodes.at(device.guid);
    const auto linked = node.linked_ports();
    subject.ports.insert(linked.begin(), linked.end());
    for (std::size_t port = 1; node.is_switch() && port < node.ports.size(); ++port)
      subject.ports.insert(static_cast<PortNumber>(port));
  }
  return subjects;
}

std::vector<Subject> named_subjects(Session& session, const Arguments& arguments, std::vector<Problem>& problems) {
  std::vector<Subject> subjects;
  for_each_device(session, arguments.words, problems, [&](const Device& device) {
    if (device.given_port == 0)
      fail(ErrorKind::target, "port 0 of {} is the switch itself, and has no cable", device.name(session.names()));
    auto subject = std::ranges::find(subjects, device.guid(), [](const Subject& each) { return each.device.guid; });
    if (subject == subjects.end()) subject = subjects.insert(subject, Subject{register_endpoint(session, device)});
    if (device.given_port) subject->named_ports.insert(*device.given_port);
    for (unsigned port = 1; port <= device.info.num_ports; ++port) {
      if (!device.given_port || *device.given_port == port) subject->ports.insert(static_cast<PortNumber>(port));
    }
  });
  return subjects;
}

Task<> read_subject(engine::Engine& engine, Subject& subject) {
  const mgmt::RegisterClient registers = co_await registers_at(engine, subject.device);
  const std::vector<PortNumber> ports(subject.ports.begin(), subject.ports.end());
  subject.cables = co_await collect::read_cables(registers, subject.device.is_switch, ports);
}

std::string_view state_of(const Cable& cable) {
  if (cable.failure) return "unknown";
  if (!cable.plugged) return cable.cage ? "empty" : "no_cage";
  const std::string_view fault = fault_of(*cable.plugged);
  return fault.empty() ? "ok" : fault;
}

Value levels(const Module::Light& light) { return light.empty() ? Value() : Value(List(light.begin(), light.end())); }

Record row_of(const mgmt::Endpoint& device, const Cable& cable) {
  Record row{{"guid", device.guid},
             {"name", device.name},
             {"port", cable.port},
             {"cage", cable.cage},
             {"state", state_of(cable)}};
  const Module plugged = cable.plugged.value_or(Module{});
  const Record details{{"standard", to_string(plugged.standard)},
                       {"medium", to_string(plugged.medium)},
                       {"vendor", plugged.vendor},
                       {"part", plugged.part},
                       {"revision", plugged.revision},
                       {"serial", plugged.serial},
                       {"length_m", plugged.metres},
                       {"temperature", plugged.celsius},
                       {"temperature_limit", plugged.celsius_limit},
                       {"rx_dbm", levels(plugged.rx_dbm)},
                       {"rx_dbm_limit", plugged.rx_dbm_limit},
                       {"tx_dbm", levels(plugged.tx_dbm)}};
  for (const Member& detail : details) row.push_back({detail.key, cable.plugged ? detail.value : Value()});
  return row;
}

/// One problem for each reason, so that a silent switch is not reported once a port.
void add_problems(const Subject& subject, std::vector<Problem>& problems) {
  std::map<std::string, std::vector<PortNumber>> ports_by_reason;
  for (const Cable& cable : subject.cables) {
    if (cable.failure) ports_by_reason[cable.failure->what()].push_back(cable.port);
  }
  for (const auto& [reason, ports] : ports_by_reason) {
    problems.push_back(
        {subject.device.guid, subject.device.name, ports.front(),
         ports.size() == 1 ? reason : fmt::format("{}; so too for {} more of its ports", reason, ports.size() - 1)});
  }
}

Result show_cables(Session& session, const Arguments& arguments) {
  Result result;
  const bool were_named = !arguments.words.empty();
  auto subjects =
      were_named ? named_subjects(session, arguments, result.problems) : all_subjects(session, result.problems);
  std::vector<Task<>> tasks;
  tasks.reserve(subjects.size());
  for (Subject& subject : subjects) tasks.push_back(read_subject(session.engine(), subject));
  run_all(session.engine(), std::move(tasks), "reading cables");

  List rows;
  std::vector<mgmt::Endpoint> unsupported;
  bool has_read_any = false;
  bool saw_silence = false;
  for (const Subject& subject : subjects) {
    if (subject.cables.empty()) unsupported.push_back(subject.device);
    add_problems(subject, result.problems);
    for (const Cable& cable : subject.cables) {
      has_read_any |= !cable.failure;
      saw_silence |= cable.failure && cable.failure->kind() == ErrorKind::timeout;
      result.has_findings |= cable.plugged && !fault_of(*cable.plugged).empty();
      if (cable.plugged || cable.failure || arguments.has("all") || subject.named_ports.contains(cable.port))
        rows.emplace_back(row_of(subject.device, cable));
    }
  }
  report_unsupported(session, result, unsupported, were_named, "cables");
  if (!has_read_any) fail_survey(result, "cable", saw_silence);
  result.summary =
      rows.size() == 1
          ? rows.front()
          : narrowed(rows, {"name", "port", "state", "vendor", "part", "serial", "length_m", "temperature", "rx_dbm"});
  result.value = std::move(rows);
  return result;
}

}  // namespace

Command cable_command() {
  return {"cable",
          {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
          {{"all", "", "list empty cages too"}},
          "Show what is plugged into ports: part, serial, length, temperature and light",
          "A target without /PORT means all its ports, and no target the whole fabric. A module that is beyond its own "
          "warning thresholds makes the exit status 1.",
          "ib cable leaf1/5",
          show_cables};
}

}  // namespace ibsh::commands
