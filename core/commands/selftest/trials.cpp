#include "commands/selftest/trials.h"

#include "base/number.h"
#include "base/text.h"
#include "commands/dispatch.h"
#include "commands/selftest/other_tool.h"
#include "readings/catalog.h"
#include "readings/firmware.h"

namespace ibsh::commands {
namespace {

using Outcome = Trial::Outcome;
using Words = std::vector<std::string>;

// Each list has our name for a value, and then the other tool's.
constexpr std::string_view node_info_names =
    "ports NumPorts guid Guid port_guid PortGuid system_guid SystemGuid vendor_id VendorId device_id DevId "
    "revision Revision partition_cap PartCap";
constexpr std::string_view port_info_names =
    "state LinkState phys_state PhysLinkState link_width_active LinkWidthActive lid Lid lmc LMC sm_lid SMLid "
    "capability_mask CapMask neighbor_mtu NeighborMTU operational_vls OperVLs hoq_life HoqLife";
constexpr std::string_view switch_info_names =
    "linear_fdb_cap LinearFdbCap multicast_fdb_cap McastFdbCap linear_fdb_top LinearFdbTop life_time LifeTime";
constexpr std::string_view error_names =
    "symbol_errors SymbolErrorCounter link_downed LinkDownedCounter rcv_errors PortRcvErrors "
    "xmit_discards PortXmitDiscards";
constexpr std::string_view packet_names = "xmit_packets PortXmitPkts rcv_packets PortRcvPkts";
constexpr std::string_view general_info_names = "pci_id hw_dev_id psid fw_psid uptime hw_uptime";
constexpr std::string_view identity_names = "guid guid port_guid port_guid ports ports device_id device_id";

std::string text_in(const Value& value) {
  if (const auto* number = value.as<std::uint64_t>()) return std::to_string(*number);
  const auto* text = value.as<std::string>();
  return text != nullptr ? *text : "";
}

/// The values of a result, or of its first row.
Printed values_in(const Value& value) {
  if (const auto* rows = value.as<List>()) return rows->empty() ? Printed{} : values_in(rows->front());
  const auto* record = value.as<Record>();
  if (record == nullptr) return {{"", text_in(value)}};
  Printed values;
  for (const Member& member : *record) {
    if (!member.value.is_unknown()) values.emplace(member.key, text_in(member.value));
  }
  return values;
}

std::string value_of(const Printed& values, std::string_view name) {
  const auto found = values.find(name);
  return found == values.end() ? "nothing" : found->second;
}

/// A count may rise while the other tool runs, so theirs must lie between two readings of ours.
bool is_between(std::string_view theirs, std::string_view before, std::string_view after) {
  const auto number = try_parse_number(theirs);
  const auto least = try_parse_number(before);
  const auto most = try_parse_number(after);
  if (number && least && most) return *least <= *number && *number <= *most;
  return equal_ignoring_case(theirs, before) || equal_ignoring_case(theirs, after);
}

class DeviceTrials {
 public:
  DeviceTrials(Session& session, const model::Fabric& fabric, model::PortRef at)
      : session_(session),
        at_(at),
        node_(fabric.nodes[at.node]),
        has_vendor_mads_(model::row_at<readings::Firmware>(fabric, {at.node}) != nullptr),
        port_(std::to_string(at.port)),
        route_(to_string(fabric.route_to(at).value_or(DirectedRoute{}))) {
    if (const auto lid = node_.end_port(at.port).lid) lid_ = std::to_string(lid->value);
  }

  std::vector<Trial> run() && {
    if (lid_.empty()) {
      return {{at_, "anything by LID", "", Outcome::failed, "it has no LID: is an SM running?"}};
    }
    try_attributes();
    try_readings();
    compare_with_ourselves();
    compare_with_other_tools();
    return std::move(trials_);
  }

 private:
  Printed ib(const Words& words) {
    std::span<const std::string> rest = words;
    const Command* command = take_command(rest);
    const Result result = command->run(session_, command->parse(rest, nullptr));
    // A device without vendor MADs says so by silence. One that has them should answer or refuse.
    if (!result.problems.empty())
      throw Error(has_vendor_mads_ ? ErrorKind::io : ErrorKind::timeout, result.problems.front().message);
    return values_in(result.value);
  }

  /// A device may well lack what is optional, and say so or keep silent.
  void attempt(Trial trial, bool is_optional, const std::function<void(Trial&)>& work) {
    trial.at = at_;
    try {
      work(trial);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::interrupted) throw;
      const bool is_lack = error.kind() == ErrorKind::status || error.kind() == ErrorKind::timeout;
      trial.outcome = is_optional && is_lack ? Outcome::unsupported : Outcome::failed;
      trial.detail = error.what();
    }
    trials_.push_back(std::move(trial));
  }

  void try_attributes() {
    const std::string port = fmt::format("{}/{}", lid_, port_);
    const auto get = [this](std::string_view names, const std::string& target, bool is_optional) {
      for (const std::string_view name : split_list(names))
        attempt({.read = fmt::format("get {}", name)}, is_optional, [&](Trial&) {
          ib({"get", std::string(name), target});
        });
    };
    get(node_.is_switch() ? "nodedesc pkeys guids lft" : "nodedesc pkeys guids", lid_, false);
    get("sl2vl vlarb portinfoext mlnxextportinfo", port, true);
    get(node_.is_switch() ? "mft congestioninfo" : "congestioninfo", lid_, true);
  }

  void try_readings() {
    for (const model::Reading* reading : readings::catalog()) {
      if (!reading->applies_to(node_)) continue;
      const std::string name = to_string(reading->topic);
      attempt({.read = "read " + name}, name != "counters", [&](Trial& trial) {
        const Printed row = ib({"read", name, reading->is_of_ports() ? fmt::format("{}/{}", lid_, port_) : lid_});
        if (value_of(row, "status") != "known") trial.outcome = Outcome::unsupported;
      });
    }
  }

  void compare(Trial trial, const Words& ours, std::string_view names, bool is_optional,
               const std::function<std::optional<Printed>(Trial&)>& read_theirs) {
    attempt(std::move(trial), is_optional, [&](Trial& each) {
      const Printed before = ib(ours);
      const std::optional<Printed> theirs = read_theirs(each);
      each.outcome = Outcome::not_compared;
      if (!theirs) return;
      const Printed after = ib(ours);
      const auto pairs = names.empty() ? std::vector<std::string_view>(2) : split_list(names);
      Words differences;
      for (std::size_t i = 0; i < pairs.size(); i += 2) {
        const std::string own = value_of(before, pairs[i]);
        const std::string other = value_of(*theirs, pairs[i + 1]);
        if (!is_between(other, own, value_of(after, pairs[i])))
          differences.push_back(fmt::format("{} {} against {}", pairs[i], own, printable(other)));
      }
      each.outcome = differences.empty() ? Outcome::agrees : Outcome::differs;
      each.detail = differences.empty() ? counted(pairs.size() / 2, "value") : join(differences, ", ");
    });
  }

  void compare_with_ourselves() {
    const auto against = [this](std::string_view way, const Words& ours, const Words& other, std::string_view names,
                                bool is_optional) {
      compare({.read = ours[0] + " " + ours[1], .against = std::string(way)}, ours, names, is_optional,
              [&](Trial&) { return ib(other); });
    };
    against("by directed route", {"get", "nodeinfo", lid_}, {"get", "nodeinfo", route_}, identity_names, false);
    against("the SA's record", {"get", "nodeinfo", lid_}, {"sa", "node", "lid", lid_}, identity_names, false);
    against("register MGIR", {"get", "generalinfo", lid_}, {"reg", "read", lid_, "MGIR"}, "pci_id device_id psid psid",
            true);
  }

  void compare_with_other_tools() {
    const transport::LocalPort local = session_.local_port();
    const auto against = [&](const Words& ours, Words tool, std::string_view names, bool is_optional = false) {
      Trial trial{.read = ours[0] + (ours[0] == "counters" ? "" : " " + ours[1]), .against = tool[0]};
      if (tool[1].starts_with('-')) trial.against += " " + tool[1];
      if (tool[0] != "mstmcra") tool.insert(tool.end(), {"-C", local.device, "-P", std::to_string(local.number)});
      compare(trial, ours, names, is_optional, [&](Trial& each) { return run_tool(tool, each); });
    };
    const std::string port = fmt::format("{}/{}", lid_, port_);
    against({"get", "nodeinfo", lid_}, {"smpquery", "nodeinfo", lid_}, node_info_names);
    against({"get", "portinfo", port}, {"smpquery", "portinfo", lid_, port_}, port_info_names);
    if (node_.is_switch()) against({"get", "switchinfo", lid_}, {"smpquery", "switchinfo", lid_}, switch_info_names);
    against({"counters", port}, {"perfquery", lid_, port_}, error_names);
    against({"counters", port}, {"perfquery", "-x", lid_, port_}, packet_names);
    against({"get", "generalinfo", lid_}, {"vendstat", "-N", lid_}, general_info_names, true);
    // mstflint's other programs take a lock in the chip, by writing to it.
    const std::string device = fmt::format("lid-{},{},{}", lid_, local.device, local.number);
    against({"cr", "read", lid_, "0xf0014"}, {"mstmcra", device, "0xf0014"}, "", true);
  }

  std::optional<Printed> run_tool(const Words& words, Trial& trial) {
    if (session_.is_simulated()) {
      trial.detail = "other programs cannot reach a simulated fabric";
    } else if (session_.has_keys()) {
      trial.detail = "without our keys, it would raise violations";
    } else {
      trial.detail = "it is not installed";
      return run_other_tool(words);
    }
    return std::nullopt;
  }

  Session& session_;
  model::PortRef at_;
  const model::Node& node_;
  bool has_vendor_mads_;
  std::string port_;
  std::string route_;
  std::string lid_;
  std::vector<Trial> trials_;
};

}  // namespace

std::string_view to_string(Trial::Outcome outcome) {
  constexpr std::array names{"agrees", "differs", "answered", "unsupported", "failed", "not_compared"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::vector<model::PortRef> one_of_each_kind(const model::Fabric& fabric) {
  std::vector<model::PortRef> candidates;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    if (const auto ports = fabric.nodes[id].linked_ports(); !ports.empty()) candidates.push_back({id, ports.front()});
  }
  // The SM's own device is spared if it has a like.
  std::ranges::stable_partition(candidates, [&](model::PortRef at) {
    return !fabric.claims_sm({at.node, fabric.nodes[at.node].is_switch() ? PortNumber{0} : at.port});
  });
  std::set<std::string> kinds;
  std::vector<model::PortRef> chosen;
  for (const model::PortRef at : candidates) {
    const model::Node& node = fabric.nodes[at.node];
    const auto* firmware = model::row_at<readings::Firmware>(fabric, {at.node});
    const std::string kind =
        fmt::format("{} {} {} {}", to_string(node.type), node.vendor_id.value_or(0), node.device_id.value_or(0),
                    firmware != nullptr ? to_string(firmware->version) : "");
    if (kinds.insert(kind).second) chosen.push_back(at);
  }
  return chosen;
}

std::vector<Trial> try_device(Session& session, const model::Fabric& fabric, model::PortRef at) {
  return DeviceTrials(session, fabric, at).run();
}

}  // namespace ibsh::commands
