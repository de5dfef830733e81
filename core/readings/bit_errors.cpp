#include "readings/bit_errors.h"

#include <cmath>

#include "readings/declare.h"
#include "readings/port_registers.h"

namespace ibsh::readings {
namespace {

using namespace wire;
using engine::Task;

/// Older firmware states some rates without having their counters, which then read as zero.
std::optional<std::uint64_t> errors_in(std::optional<std::uint64_t> count, StatedBer stated, std::uint64_t bits) {
  if (count > bits) return std::nullopt;
  if (count != 0 || stated.magnitude == 0) return count;
  const double rate = (stated.coefficient & 0xfU) * std::pow(10, -stated.magnitude);
  return rate < 1 ? std::optional(static_cast<std::uint64_t>(rate * static_cast<double>(bits))) : std::nullopt;
}

BitErrors decode_statistics(const PhyStatistics& page, const model::Port& port) {
  // Twice the fastest port's, with a second to spare.
  constexpr double most_bits_per_second = 4e12;
  const auto seconds = seconds_in(page.ms_since_clear);
  const auto bits = unless_all_ones(page.received_bits);
  if (!seconds || !bits || static_cast<double>(*bits) > (*seconds + 1) * most_bits_per_second)
    fail(ErrorKind::status, "PPCNT gave a time or a count of bits that cannot be");
  BitErrors row{.received_bits = *bits, .seconds = *seconds};
  std::optional<std::uint64_t> sum = 0;
  for (const Be64 count : page.lane_errors)
    sum = sum && count <= *bits - *sum ? std::optional(*sum + count) : std::nullopt;
  row.raw_errors = errors_in(sum, page.raw.ber, *bits);
  row.effective_errors = errors_in(page.effective_errors, page.effective.ber, *bits);
  row.symbol_errors = errors_in(page.symbol_errors, page.symbol.ber, *bits);
  if (sum && sum == row.raw_errors) {
    const bool has_eight = std::ranges::any_of(std::span(page.lane_errors).subspan(4), &Be64::value);
    row.lane_errors.assign(page.lane_errors.begin(), page.lane_errors.begin() + (has_eight ? 8 : 4));
  }
  const auto ticks = unless_all_ones(page.up_ticks);
  if (port.lid && ticks > 0U) row.up_seconds = std::round(*ticks * PhyStatistics::seconds_per_up_tick);
  return row;
}

Task<> read_bit_errors_at(Device& device, PortNumber port) {
  const auto page = co_await read_page<PhyStatistics>(device, port);
  if (!page) co_return;
  BitErrors row = decode_statistics(*page, device.node().ports[port]);
  row.read_at = device.now();
  // A chip without these counters leaves them at zero for good.
  if (row.received_bits > 0 || (row.seconds > 0 && row.seconds < 1)) device.add(std::move(row), port);
}

Task<> read_histogram_at(Device& device, PortNumber port) {
  if (device.access.detail.depth != Depth::full) {
    device.skipped.insert(port);
    co_return;
  }
  if (lacks_register(device, Pphcr::id)) co_return;
  const auto index = co_await index_of(device, port);
  if (!index) co_return;
  const mgmt::RegisterReply reply = co_await device.ask(Pphcr{*index});
  if (reply.is_unsupported()) note_lack(device, Pphcr::id);
  if (reply.is_unsupported() || reply.status == RegisterStatus::bad_parameter) co_return;
  reply.require(Pphcr::name);
  const auto bins = reply.as<Pphcr>();
  if (reply.bytes.size() < sizeof(bins) || bins.port.flags >> 4U == 0 || bins.bin_count > bins.ranges.size()) co_return;
  const auto counts = co_await read_page<FecBins>(device, port);
  if (!counts) co_return;
  std::size_t used = bins.bin_count;
  while (used > 0 && counts->codewords[used - 1] == 0) --used;
  FecHistogram row{.most_correctable = bins.most_correctable};
  bool is_one_each = true;
  for (std::size_t bin = 0; bin < used; ++bin) {
    if (!unless_all_ones(counts->codewords[bin])) co_return;
    row.codewords.push_back(counts->codewords[bin]);
    row.bin_ends.push_back(bins.ranges[bin].most & 0x3fU);
    is_one_each &= row.bin_ends.back() == bin;
  }
  if (is_one_each) row.bin_ends = std::vector<std::uint8_t>();
  device.add(std::move(row), port);
}

template <std::optional<Ber> (*Of)(const BitErrors&)>
std::optional<double> rate_in(const BitErrors& row) {
  const auto ber = Of(row);
  return ber ? std::optional(ber->rate) : std::nullopt;
}

Declaration declare_bit_errors() {
  using Row = BitErrors;
  return {
      of<Row>({
          .help = "The bit errors that a port has received",
          .subject = Subject::linked_port,
          .pace = Pace::each_round,
          .fields = {derived<Row>("raw_ber", rate_in<raw_ber>, Role::gauge,
                                  "The error rate before FEC; with no errors, its upper bound"),
                     derived<Row>("effective_ber", rate_in<effective_ber>, Role::gauge,
                                  "The error rate after FEC; with no errors, its upper bound"),
                     derived<Row>("symbol_ber", rate_in<symbol_ber>, Role::gauge,
                                  "The error rate after FEC and retransmission; with no errors, its upper bound"),
                     field("received", &Row::received_bits, Role::counter, "All bits received"),
                     field("raw_errors", &Row::raw_errors, Role::counter, "Bad bits before FEC"),
                     field("effective_errors", &Row::effective_errors, Role::counter, "Bad bits after FEC"),
                     field("symbol_errors", &Row::symbol_errors, Role::counter, "Bad bits after retransmission"),
                     field("lane_errors", &Row::lane_errors, Role::detail, "Bad bits before FEC, on each lane"),
                     field("since_clear", &Row::seconds, Role::gauge, "The time since they were cleared", "seconds"),
                     field("since_up", &Row::up_seconds, Role::gauge, "The time since an adapter's link came up",
                           "seconds"),
                     field("read_at_ms", &Row::read_at, Role::time, "When they were read")},
          .metric_prefix = "ibsh_phy",
      }),
      Declaration::Via::registers, [](Device& device) { return read_each_port(device, read_bit_errors_at); }};
}

Declaration declare_histogram() {
  using Row = FecHistogram;
  return {
      of<Row>({
          .help = "How many bad symbols FEC has met in each codeword",
          .subject = Subject::linked_port,
          .fields = {field("codewords", &Row::codewords, Role::detail, "How many had 0, 1, 2... bad symbols"),
                     field("bin_ends", &Row::bin_ends, Role::detail,
                           "The most bad symbols in each bin, if bins are wider"),
                     field("most_correctable", &Row::most_correctable, Role::detail, "The most that FEC can correct")},
      }),
      Declaration::Via::registers, [](Device& device) { return read_each_port(device, read_histogram_at); }};
}

const Entry bit_errors_entry(declare_bit_errors);
const Entry histogram_entry(declare_histogram);

}  // namespace

std::string to_string(const Ber& ber) { return fmt::format("{}{:.1e}", ber.is_bound() ? "<" : "", ber.rate); }

std::optional<Ber> ber_of(std::optional<std::uint64_t> errors, std::uint64_t bits) {
  constexpr double errors_not_ruled_out = 3;
  if (!errors || bits == 0 || *errors > bits) return std::nullopt;
  const double rate = (*errors == 0 ? errors_not_ruled_out : static_cast<double>(*errors)) / static_cast<double>(bits);
  // By way of text, so that it prints with two digits too.
  return Ber{parse_real(fmt::format("{:.1e}", std::min(rate, 1.0)), 0, 1), *errors};
}

bool was_cleared(const BitErrors& before, const BitErrors& after) {
  // The device's clock and ours drift apart, and a reply takes a while.
  const double elapsed = std::chrono::duration<double>(after.read_at - before.read_at).count();
  const auto fell = [&](auto count) { return before.*count && after.*count && *(after.*count) < *(before.*count); };
  return after.seconds < before.seconds + std::max(0.0, (0.999 * elapsed) - 5) ||
         after.received_bits < before.received_bits || fell(&BitErrors::raw_errors) ||
         fell(&BitErrors::effective_errors) || fell(&BitErrors::symbol_errors);
}

BitErrors growth_between(const BitErrors& before, const BitErrors& after) {
  BitErrors growth = after;
  if (was_cleared(before, after)) return growth;
  growth.seconds -= before.seconds;
  growth.received_bits -= before.received_bits;
  for (const auto count : {&BitErrors::raw_errors, &BitErrors::effective_errors, &BitErrors::symbol_errors})
    growth.*count = before.*count && after.*count ? std::optional(*(after.*count) - *(before.*count)) : std::nullopt;
  if (before.lane_errors.size() != after.lane_errors.size()) growth.lane_errors.clear();
  for (std::size_t lane = 0; lane < growth.lane_errors.size(); ++lane)
    growth.lane_errors[lane] -= std::min(growth.lane_errors[lane], before.lane_errors[lane]);
  return growth;
}

}  // namespace ibsh::readings
