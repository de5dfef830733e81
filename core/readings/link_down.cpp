#include "readings/link_down.h"

#include "readings/declare.h"
#include "readings/port_registers.h"

namespace ibsh::readings {
namespace {

struct KnownReason {
  std::uint8_t code;
  std::string_view name;
  DownCause cause;
  std::string_view words;
};

constexpr auto known_reasons = [] {
  using enum DownCause;
  return std::to_array<KnownReason>({
      {0, "none", none, ""},
      {2, "high_ber", signal, "the bit error rate was too high"},
      {3, "block_lock_lost", signal, "the receiver lost block lock"},
      {4, "alignment_lost", signal, "the lanes lost their alignment"},
      {5, "fec_sync_lost", signal, "the receiver lost FEC sync"},
      {6, "pll_lock_lost", signal, "a PLL lost its lock"},
      {7, "fifo_overflow", signal, "a FIFO overflowed"},
      {8, "false_skip", signal, "the receiver saw a false SKIP"},
      {9, "minor_errors", signal, "there were too many minor errors"},
      {10, "retransmission_timeout", signal, "retransmission timed out"},
      {11, "heartbeat", signal, "heartbeats were missed"},
      {12, "credit_watchdog", link_layer, "no credits came"},
      {13, "integrity_errors", link_layer, "there were too many link integrity errors"},
      {14, "buffer_overrun", link_layer, "buffers overran too often"},
      {15, "out_of_band_command", command, "a command on the device took it down"},
      {16, "out_of_band_command_high_ber", command, "a command on the device took it down, while its BER was high"},
      {17, "in_band_command", command, "a command from the fabric took it down"},
      {18, "in_band_command_high_ber", command, "a command from the fabric took it down, while its BER was high"},
      {19, "verification", command, "a verification command took it down"},
      {20, "remote_fault", peer_fault, "the peer signalled a fault"},
      {21, "peer_training", peer_fault, "the peer began to train again"},
      {22, "management_command", command, "a management command took it down"},
      {23, "unplugged", unplugged, "the cable was unplugged"},
      {24, "module_unreachable", module, "the module did not answer"},
      {25, "module_hot", module, "the module was too hot"},
      {26, "module_current", module, "the module drew too much current"},
      {27, "power_budget", module, "the module exceeded the power budget"},
      {28, "raw_ber_policy", signal, "the firmware dropped it for its raw BER"},
      {29, "effective_ber_policy", signal, "the firmware dropped it for its effective BER"},
      {30, "symbol_ber_policy", signal, "the firmware dropped it for its symbol BER"},
      {31, "credit_policy", link_layer, "the firmware dropped it for want of credits"},
      {32, "peer_sleep", peer_command, "the peer was put to sleep"},
      {33, "peer_disabled", peer_command, "the peer's port was disabled"},
      {34, "peer_locked", peer_command, "the peer's port was disabled and locked"},
      {35, "peer_hot", peer_fault, "the peer was too hot"},
      {36, "peer_forced", peer_command, "the peer's port was forced down"},
      {37, "peer_reset", peer_restart, "the peer restarted"},
      {38, "reset", command, "the port was reset"},
      {39, "retransmission_policy", signal, "the firmware dropped it for its retransmissions"},
      {40, "forced", command, "the hardware forced it down on request"},
      {41, "device_hot", link_layer, "the device was too hot"},
      {43, "too_many_recoveries", signal, "it had to recover too often"},
      {44, "containment", link_layer, "the firmware took it down to contain a fault"},
      {45, "bandwidth_lost", signal, "it lost too much bandwidth"},
      {46, "external_laser", module, "the external laser failed"},
      {47, "high_symbol_errors", signal, "the symbol error rate was too high"},
      {50, "peer_local_fault", peer_fault, "the peer signalled a local fault"},
      {51, "peer_interruption", peer_fault, "the peer signalled an interruption"},
      {52, "debugging", command, "a debugging command took it down"},
      {53, "recovery_command", command, "a recovery command took it down"},
      {58, "bandwidth_lost_58", signal, "it lost too much bandwidth"},
      {59, "peer_containment", peer_fault, "the peer went down to contain a fault"},
      {60, "module_reset", module, "the module reset or lost power unasked"},
      {61, "containment_61", link_layer, "the firmware took it down to contain a fault"},
      {62, "containment_62", link_layer, "the firmware took it down to contain a fault"},
  });
}();

const KnownReason* find_reason(std::optional<DownReason> reason) {
  if (!reason) return nullptr;
  const auto* found = std::ranges::find(known_reasons, static_cast<std::uint8_t>(*reason), &KnownReason::code);
  return found == known_reasons.end() ? nullptr : found;
}

/// The peer's own reason, where this end knows only that the peer dropped the link.
const KnownReason* reason_behind(const LinkDown& row) {
  const KnownReason* own = find_reason(row.reason);
  const KnownReason* peers = find_reason(row.peer_reason);
  const bool tells_more = peers != nullptr && peers->cause != DownCause::none && peers->cause < DownCause::peer_command;
  return own != nullptr && own->cause == DownCause::peer_fault && tells_more ? peers : nullptr;
}

engine::Task<> read_link_down_at(Device& device, PortNumber port) {
  const auto events = co_await read_page<wire::PhyEvents>(device, port);
  const auto last = co_await read_page<wire::LinkDownPage>(device, port);
  LinkDown row;
  if (events)
    row = {unless_all_ones(events->link_downs), unless_all_ones(events->recoveries),
           seconds_in(events->ms_since_clear)};
  if (events && !row.seconds) row = {};
  if (last && find_reason(DownReason{last->local_reason}) != nullptr) row.reason = DownReason{last->local_reason};
  if (last && find_reason(DownReason{last->remote_reason}) != nullptr)
    row.peer_reason = DownReason{last->remote_reason};
  if (events || last) device.add(row, port);
}

Declaration declare_link_down() {
  using Row = LinkDown;
  return {
      of<Row>({
          .help = "How often a port's link has dropped, and why it last did",
          .subject = Subject::port,
          .fields = {field("down_reason", &Row::reason, Role::state, "Why this end last went down"),
                     field("peer_down_reason", &Row::peer_reason, Role::detail, "The reason that the peer gave"),
                     derived<Row>("down_cause", cause_of, Role::detail, "What the two reasons come to"),
                     field("link_downs", &Row::link_downs, Role::counter, "Drops that this end did not intend"),
                     field("recoveries", &Row::recoveries, Role::counter, "Recoveries since the link came up"),
                     field("since_clear", &Row::seconds, Role::detail, "The time since they were cleared", "seconds")},
          .metric_prefix = "ibsh_link",
      }),
      Declaration::Via::registers, [](Device& device) { return read_each_port(device, read_link_down_at); }};
}

const Entry link_down_entry(declare_link_down);

}  // namespace

std::string to_string(DownReason reason) {
  const KnownReason* known = find_reason(reason);
  return known != nullptr ? std::string(known->name) : fmt::format("code_{}", static_cast<unsigned>(reason));
}

std::string_view to_string(DownCause cause) {
  constexpr std::array<std::string_view, 9> names{"none",    "signal",       "link_layer",   "module",    "unplugged",
                                                  "command", "peer_command", "peer_restart", "peer_fault"};
  return names.at(static_cast<std::size_t>(cause));
}

std::optional<DownCause> cause_of(const LinkDown& row) {
  if (const KnownReason* peers = reason_behind(row))
    return peers->cause == DownCause::command ? DownCause::peer_command : DownCause::peer_fault;
  const KnownReason* own = find_reason(row.reason);
  return own != nullptr ? std::optional(own->cause) : std::nullopt;
}

std::string explain(const LinkDown& row) {
  if (const KnownReason* peers = reason_behind(row)) return fmt::format("at the peer, {}", peers->words);
  const KnownReason* own = find_reason(row.reason);
  return std::string(own != nullptr ? own->words : "");
}

}  // namespace ibsh::readings
