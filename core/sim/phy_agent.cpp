#include "sim/phy_agent.h"

#include <cmath>

#include "base/text.h"
#include "sim/module_encoding.h"
#include "sim/modules.h"

namespace ibsh::sim {
namespace {

using namespace wire;
using readings::LinkState;

StatedBer stated_ber(std::optional<std::uint64_t> errors, double bits) {
  if (errors.value_or(0) == 0 || bits <= 0) return {StatedBer::no_errors, 15};
  const double rate = std::min(static_cast<double>(*errors) / bits, 0.9);
  // From 9.5 on, the digit rounds up to the next power of ten.
  const double magnitude = -std::floor(std::log10(rate / 0.95));
  return {static_cast<std::uint8_t>(magnitude), static_cast<std::uint8_t>(std::lround(rate * std::pow(10, magnitude)))};
}

Be64 milliseconds_in(std::optional<double> seconds) {
  return seconds >= 0 && seconds < 1e12 ? static_cast<std::uint64_t>(std::round(*seconds * 1000)) : all_ones(64);
}

PhyStatistics statistics_page(const Device& device, PortNumber port, const readings::BitErrors& row) {
  const auto bits = static_cast<double>(row.received_bits);
  PhyStatistics page{
      .ms_since_clear = milliseconds_in(row.seconds),
      .received_bits = row.received_bits,
      .symbol_errors = row.symbol_errors.value_or(all_ones(64)),
      .corrected_bits = row.raw_errors.value_or(0) - std::min(row.raw_errors, row.effective_errors).value_or(0),
      .raw = {.ber = stated_ber(row.raw_errors, bits)},
      .effective = {.ber = stated_ber(row.effective_errors, bits)},
      .symbol = {.ber = stated_ber(row.symbol_errors, bits)},
      .effective_errors = row.effective_errors.value_or(all_ones(64))};
  if (!row.raw_errors) page.lane_errors[0] = all_ones(64);
  for (std::size_t lane = 0; lane < std::min(row.lane_errors.size(), page.lanes.size()); ++lane) {
    page.lane_errors[lane] = row.lane_errors[lane];
    page.lanes[lane] = stated_ber(row.lane_errors[lane], bits / static_cast<double>(lane_count(device, port)));
  }
  if (!device.is_switch() && row.up_seconds)
    page.up_ticks =
        static_cast<std::uint32_t>(std::clamp(*row.up_seconds / PhyStatistics::seconds_per_up_tick, 1.0, 4e9));
  return page;
}

template <class Table, class Wanted>
Be16 mask_of(const Table& table, Wanted is_wanted) {
  unsigned mask = 0;
  for (std::size_t place = 0; place < table.size(); ++place) mask |= is_wanted(table[place].code) ? 1U << place : 0;
  return static_cast<std::uint16_t>(mask);
}

OperationPage operation_page(const Device& device, PortNumber number) {
  using State = OperationPage::State;
  const DevicePort& port = device.ports[number];
  const auto up_to = [&](const auto& table, auto best) {
    return mask_of(table, [&](auto code) { return rank(code) <= rank(best); });
  };
  const bool is_disabled = phys_state_of(port.info) == PhysState::disabled;
  OperationPage page{.protocol = OperationPage::infiniband, .state = is_disabled ? State::disabled : State::polling};
  page.enabled = page.enabled_by_core = page.cable = {up_to(widths, width_4x), up_to(speeds, port.cable_speed)};
  if (!has_link(port.info)) return page;
  constexpr std::uint8_t ib_link_up = 7;
  const Speed speed = active_speed(port.info, device.ports[device.end_port(number)].info);
  page.state = State::active;
  page.ib_state = ib_link_up;
  page.active = {mask_of(widths, [&](Width each) { return each.code == port.info.link_width_active; }),
                 mask_of(speeds, [&](Speed each) { return each == speed; })};
  const auto* saved = device.board.environment.physical.saved<LinkState>(number);
  const bool is_unknown = saved != nullptr && !saved->fec && saved->opcode == LinkState::nothing_wrong;
  page.fec = is_unknown ? std::uint16_t{0xffff} : static_cast<std::uint16_t>(fec_at(device, number));
  return page;
}

TroubleshootingPage troubleshooting_page(const Device& device, PortNumber number) {
  const PhysicalLayer& layer = device.board.environment.physical;
  const DevicePort& port = device.ports[number];
  LinkState state{.opcode = LinkState::no_signal};
  if (port.is_pulled || !layer.topology->port({layer.node, number}).peer) state.opcode = LinkState::no_cable;
  if (phys_state_of(port.info) == PhysState::disabled) state.opcode = LinkState::closed_by_command;
  if (has_link(port.info)) state.opcode = LinkState::nothing_wrong;
  state.message = diagnosis_of(state);
  if (const auto* saved = layer.saved<LinkState>(number); saved != nullptr && !layer.ports.contains(number))
    state = *saved;
  TroubleshootingPage page{.opcode = state.opcode.value_or(0xffff)};
  store(page.message, 0, bytes_in(state.message.value_or("")));
  return page;
}

LinkDownPage link_down_page(const readings::LinkDown& row) {
  using readings::DownCause;
  constexpr readings::DownReason unknown{1};
  LinkDownPage page{.local_reason = static_cast<std::uint8_t>(row.reason.value_or(unknown)),
                    .remote_reason = static_cast<std::uint8_t>(row.peer_reason.value_or(unknown))};
  const DownCause cause = cause_of(row).value_or(DownCause::none);
  const bool is_peers = cause >= DownCause::peer_command;
  if (cause != DownCause::none)
    page.intent_blame = static_cast<std::uint8_t>((is_intended(cause) ? 0x10 : 0x20) | (is_peers ? 2 : 1));
  page.verdict = is_peers && page.remote_reason > 1
                     ? static_cast<std::uint8_t>(LinkDownPage::peer_offset + page.remote_reason)
                     : page.local_reason;
  return page;
}

IbCountersGroup ib_counters_group(const DevicePort& port) {
  const auto count = [&](std::string_view name, unsigned bits) {
    return std::min<std::uint64_t>(port.counters[counter_index(name)], all_ones(bits));
  };
  return {.symbol_errors = static_cast<std::uint16_t>(count("symbol_errors", 16)),
          .link_error_recovery = static_cast<std::uint8_t>(count("link_error_recovery", 8)),
          .link_downed = static_cast<std::uint8_t>(count("link_downed", 8))};
}

template <class Page>
RegisterStatus reply_with_page(const RegisterAccess& access, Page page) {
  page.head = access.request<PageHead>();
  std::ranges::fill(access.bytes, 0);
  return access.reply(page);
}

RegisterStatus answer_ppcnt(Device& device, PortNumber port, const RegisterAccess& access) {
  const auto head = access.request<PageHead>();
  const unsigned group = head.group & PageHead::group_mask;
  const PortPhysics physics = physics_at(device, port, access.now);
  if (group == PhyStatistics::selector.group && physics.errors) {
    if ((head.flags & PageHead::clears) != 0) clear_errors(device, port, access.now);
    return reply_with_page(access, statistics_page(device, port, *physics.errors));
  }
  if (group == PhyEvents::selector.group && physics.downs) {
    return reply_with_page(access, PhyEvents{.ms_since_clear = milliseconds_in(physics.downs->seconds),
                                             .link_downs = physics.downs->link_downs.value_or(UINT32_MAX),
                                             .recoveries = physics.downs->recoveries.value_or(UINT32_MAX)});
  }
  if (group == IbCountersGroup::selector.group) return reply_with_page(access, ib_counters_group(device.ports[port]));
  if (group != FecBins::selector.group) return RegisterStatus::bad_parameter;
  FecBins page{};
  if (const auto histogram = histogram_at(device, port, access.now))
    std::copy_n(histogram->codewords.begin(), std::min(histogram->codewords.size(), page.codewords.size()),
                page.codewords.begin());
  return reply_with_page(access, page);
}

RegisterStatus answer_pddr(const Device& device, PortNumber port, const RegisterAccess& access) {
  const PhysicalLayer& layer = device.board.environment.physical;
  const bool knows_state = !layer.is_twin() || layer.saved<LinkState>(port) != nullptr;
  const unsigned page = access.request<PageHead>().page;
  if (page == OperationPage::selector.page && knows_state) return reply_with_page(access, operation_page(device, port));
  if (page == TroubleshootingPage::selector.page && knows_state)
    return reply_with_page(access, troubleshooting_page(device, port));
  if (page == ModulePage::selector.page || page == ModuleFlagsPage::selector.page) {
    const auto whole = module_in_cage_of(device, port);
    if (!whole) return RegisterStatus::bad_parameter;
    if (page == ModuleFlagsPage::selector.page) return reply_with_page(access, flags_page_of(device, port));
    const bool is_in_microwatts = (access.request<PageHead>().flags & PageHead::in_microwatts) != 0;
    return reply_with_page(access, page_of(*whole, is_in_microwatts));
  }
  const auto downs = physics_at(device, port, access.now).downs;
  if (page == LinkDownPage::selector.page && downs) return reply_with_page(access, link_down_page(*downs));
  return RegisterStatus::bad_parameter;
}

Pphcr histogram_bins(const Device& device, PortNumber port, const RegisterAccess& access) {
  Pphcr bins{access.request<LocalPortIndex>()};
  const auto histogram = histogram_at(device, port, access.now);
  if (!histogram) return bins;
  bins.port.flags = histogram->most_correctable > 7 ? 0x10 : 0x20;
  bins.most_correctable = histogram->most_correctable;
  const std::size_t count = histogram->bin_ends.empty() ? histogram->most_correctable + 1U : histogram->bin_ends.size();
  bins.bin_count = static_cast<std::uint8_t>(std::min(count, bins.ranges.size()));
  for (std::size_t bin = 0; bin < bins.bin_count; ++bin) {
    bins.ranges[bin] = {.most = static_cast<std::uint8_t>(histogram->symbols_in(bin)),
                        .least = static_cast<std::uint8_t>(bin == 0 ? 0 : histogram->symbols_in(bin - 1) + 1)};
  }
  return bins;
}

RegisterStatus answer_port_status(const Device& device, PortNumber port, const RegisterAccess& access) {
  auto index = access.request<LocalPortIndex>();
  const OperationPage operation = operation_page(device, port);
  if (access.id == Ptys::id) {
    return access.reply(Ptys{.port = index,
                             .protocols = access.request<Ptys>().protocols,
                             .supported = operation.cable,
                             .enabled = operation.enabled,
                             .active = operation.active});
  }
  if (access.id == Sltp::id) {
    index.flags = Sltp::serdes_16nm;
    return access.reply(Sltp{index});
  }
  index.high_and_more |= operation.state == OperationPage::State::disabled ? Paos::down : Paos::up;
  return access.reply(Paos{index, operation.state == OperationPage::State::active ? Paos::up : Paos::down});
}

}  // namespace

RegisterStatus answer_phy_register(Device& device, const RegisterAccess& access) {
  if (std::ranges::count(test_mode_registers, access.id) > 0) return RegisterStatus::ok;
  if (access.id == Pmaos::id) return answer_module_register(device, access);
  const auto port = port_at(device, access.request<LocalPortIndex>());
  if (!port) return RegisterStatus::bad_parameter;
  if (access.id == Ppcnt::id) return answer_ppcnt(device, *port, access);
  if (access.id == Pddr::id) return answer_pddr(device, *port, access);
  if (access.id == Pphcr::id) return access.reply(histogram_bins(device, *port, access));
  return answer_port_status(device, *port, access);
}

}  // namespace ibsh::sim
