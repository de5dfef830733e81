#include "swig/ibis_pm.h"

#include "base/text.h"
#include "mgmt/pma.h"
#include "swig/ibis_session.h"
#include "swig/unseen_problems.h"

namespace ibsh::tcl {
namespace {

using engine::Reply;
using mgmt::CounterSet;
using mgmt::PmaPort;

constexpr std::uint32_t most_targets = 64;
/// ibis selects the first sixteen counters, and prints the selection back.
constexpr std::uint32_t selection = 0xffff;

struct IbisCounter {
  std::string_view name;
  std::string_view spec_name;
};

constexpr std::array<IbisCounter, 20> ibis_counters{{
    {"symbol_error_counter", "SymbolErrorCounter"},
    {"link_error_recovery_counter", "LinkErrorRecoveryCounter"},
    {"link_down_counter", "LinkDownedCounter"},
    {"port_rcv_errors", "PortRcvErrors"},
    {"port_rcv_remote_physical_errors", "PortRcvRemotePhysicalErrors"},
    {"port_rcv_switch_relay_errors", "PortRcvSwitchRelayErrors"},
    {"port_xmit_discard", "PortXmitDiscards"},
    {"port_xmit_constraint_errors", "PortXmitConstraintErrors"},
    {"port_rcv_constraint_errors", "PortRcvConstraintErrors"},
    {"local_link_integrity_errors", "LocalLinkIntegrityErrors"},
    {"excesive_buffer_errors", "ExcessiveBufferOverrunErrors"},
    {"vl15_dropped", "VL15Dropped"},
    {"port_xmit_data", "PortXmitData"},
    {"port_rcv_data", "PortRcvData"},
    {"port_xmit_pkts", "PortXmitPkts"},
    {"port_rcv_pkts", "PortRcvPkts"},
    {"port_ucast_xmit_pkts", "PortUnicastXmitPkts"},
    {"port_ucast_rcv_pkts", "PortUnicastRcvPkts"},
    {"port_mcast_xmit_pkts", "PortMulticastXmitPkts"},
    {"port_mcast_rcv_pkts", "PortMulticastRcvPkts"},
}};

std::vector<PmaPort> targets(Context& context, std::uint32_t count, const LidList& lids, const PortList& ports,
                             const char* failure) {
  require_bound(context);
  if (count == 0 || count > most_targets) throw Error(ErrorKind::value, failure);
  if (lids.size() < count || ports.size() < count) {
    fail(ErrorKind::value, "{}: the count is {}, but there are {} and {}", failure, count, counted(lids.size(), "LID"),
         counted(ports.size(), "port"));
  }
  std::vector<PmaPort> result;
  result.reserve(count);
  for (std::size_t i = 0; i < count; ++i) result.push_back({Lid{lids[i]}, ports[i]});
  return result;
}

std::string describe_failure(const PmaPort& at, const Reply& reply, CounterSet set) {
  return fmt::format("LID {} port {}: {}", at.lid.value, at.port, reply.describe(to_string(set)));
}

std::vector<Reply> ask_all(Context& context, const std::vector<PmaPort>& ports, CounterSet set,
                           decltype(&mgmt::read_counters) make_request) {
  engine::Engine& engine = bound_engine(context);
  std::vector<Reply> replies(ports.size());
  for (std::size_t i = 0; i < ports.size(); ++i) {
    engine.submit(make_request(ports[i], set, selection), [&, i](const Reply& reply) {
      replies[i] = reply;
      if (!reply.ok()) log_failure(context, describe_failure(ports[i], reply, set));
    });
  }
  engine.run("asking for counters");
  return replies;
}

/// The two sets are spaced differently, as in ibis.
std::string element(const Reply& reply, CounterSet set) {
  if (!reply.ok()) return "{TARGET_ERROR : Fail to obtain port counters} ";
  const bool is_narrow = set == CounterSet::narrow;
  const auto data = reply.attribute<wire::PmaData>();
  const auto head = wire::recast<wire::PortCounters>(data);
  std::vector<std::string> pairs;
  const auto add = [&](std::string_view name, std::uint64_t value) {
    pairs.push_back(fmt::format("{{{} {}{}}}", name, value, is_narrow ? " " : ""));
  };
  add("port_select", head.port_select);
  add("counter_select", head.counter_select);
  for (const IbisCounter& entry : ibis_counters) {
    const wire::Counter& counter = *std::ranges::find(wire::counters(), entry.spec_name, &wire::Counter::spec_name);
    if (is_narrow && counter.narrow) add(entry.name, counter.narrow->bits.get(data));
    if (!is_narrow && counter.kind != wire::Counter::Kind::error) add(entry.name, counter.wide.bits.get(data));
  }
  return fmt::format("{{{}{}}} ", join(pairs, " "), is_narrow ? "" : " ");
}

std::string read(Context& context, const std::vector<PmaPort>& ports, CounterSet set) {
  std::string text;
  std::vector<Problem> missed;
  const std::vector<Reply> replies = ask_all(context, ports, set, mgmt::read_counters);
  for (std::size_t i = 0; i < replies.size(); ++i) {
    text += element(replies[i], set);
    if (!replies[i].ok()) missed.push_back({.message = describe_failure(ports[i], replies[i], set)});
  }
  note_target_errors(std::move(missed), context.session->problems());
  return text;
}

int clear(Context& context, const std::vector<PmaPort>& ports, const char* failure) {
  for (const Reply& reply : ask_all(context, ports, CounterSet::narrow, mgmt::clear_counters)) {
    if (!reply.ok()) throw Error(reply.error_kind(), failure);
  }
  return 0;
}

constexpr const char* read_failure = "ERROR : Fail to obtain multiple port counters";
constexpr const char* clear_failure = "ERROR : Fail to clear multiple port counters";

}  // namespace

int pmMultiMaxGet(Context& context) {
  require_bound(context);
  return most_targets;
}

std::string pmGetPortCounters(Context& context, std::uint16_t lid, std::uint8_t port_select) {
  return read(context, {{Lid{lid}, port_select}}, CounterSet::narrow);
}

std::string pmGetPortCountersMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                                   const PortList& port_select_list) {
  return read(context, targets(context, num, lid_list, port_select_list, read_failure), CounterSet::narrow);
}

std::string pmGetExtPortCountersMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                                      const PortList& port_select_list) {
  return read(context, targets(context, num, lid_list, port_select_list, read_failure), CounterSet::wide);
}

int pmClrAllCounters(Context& context, std::uint16_t lid, std::uint8_t port_select) {
  return clear(context, {{Lid{lid}, port_select}}, "ERROR : Fail to clear port counters");
}

int pmClrAllCountersMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                          const PortList& port_select_list) {
  return clear(context, targets(context, num, lid_list, port_select_list, clear_failure), clear_failure);
}

}  // namespace ibsh::tcl
