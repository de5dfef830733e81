#include "mgmt/registers.h"

namespace ibsh::mgmt {
namespace {

using namespace std::chrono_literals;
using namespace wire;
using engine::Task;

/// How long a device may take, and how it is asked again while it says that it is busy.
struct Patience {
  std::chrono::milliseconds for_reply;
  transport::Duration while_busy;
  transport::Duration longest_pause;
};

constexpr Patience usual_patience{0ms, 16s, 16s};
/// The figures are mstflint's.
constexpr Patience update_patience{30s, 4min, 80ms};

RegisterReply unwrap(engine::Reply mad, std::uint16_t id, std::size_t size) {
  RegisterReply reply{std::move(mad)};
  if (!reply.mad.ok()) return reply;
  const auto tlvs = reply.mad.attribute<RegisterTlvs>();
  // A refusal need not name the register, but one that names another is nonsense.
  if (tlvs.register_id == id || tlvs.register_id == 0)
    reply.status = static_cast<RegisterStatus>(tlvs.status & all_ones(7));
  // An agent that knows no TLVs may hand the request back as it came.
  const bool is_answer = tlvs.register_id == id && (tlvs.reply_method & RegisterTlvs::reply_flag) != 0;
  if (reply.ok() && !is_answer) reply.mad.outcome = engine::Outcome::malformed;
  const std::size_t start = data_offset(load<MadHeader>(reply.mad.bytes).mad_class) + sizeof(RegisterTlvs);
  const auto content = std::span(reply.mad.bytes).subspan(start, size);
  if (reply.mad.ok()) (reply.ok() ? reply.bytes : reply.refused_bytes).assign(content.begin(), content.end());
  return reply;
}

/// The device does not know this kind of MAD, and so has not acted on it.
bool is_unknown_mad(const engine::Reply& reply) {
  return reply.outcome == engine::Outcome::bad_status &&
         (reply.status == status::unsupported_attribute || reply.status == status::unsupported_method ||
          reply.status == status::bad_version);
}

/// Whether a port that has answered a Get with this key takes a Set with it too.
bool accepts_sets(const PortInfo& port, std::uint64_t our_key) {
  switch (port_info::m_key_protection.get(port)) {
    case 0: return port.m_key == 0 || port.m_key == our_key;
    // It shows its key only to those who have it, so a zero may hide one.
    case 1: return port.m_key != 0;
    // It would not have answered.
    default: return true;
  }
}

}  // namespace

bool RegisterReply::is_unsupported() const {
  return mad.outcome == engine::Outcome::bad_status ? is_unknown_mad(mad)
                                                    : status == RegisterStatus::unsupported_register;
}

bool RegisterReply::lacks_m_key() const {
  return mad.outcome == engine::Outcome::not_sent && mad.send_error == std::errc::operation_not_permitted;
}

void RegisterReply::require(std::string_view register_name) const {
  if (lacks_m_key())
    fail(ErrorKind::permission, "{} was not read: that takes an SMP Set here, and so the port's M_Key", register_name);
  if (!mad.ok()) throw Error(mad.error_kind(), mad.describe(register_name));
  if (!ok()) fail(ErrorKind::status, "{} was refused: {}", register_name, to_string(status));
}

RegisterClient::RegisterClient(engine::Engine& engine, const SmpPath& path, std::optional<Lid> vendor_lid,
                               bool has_blocks)
    : engine_(&engine),
      path_(path),
      vendor_lid_(vendor_lid.value_or(Lid{})),
      known_(std::make_shared<Known>(
          Known{.has_tlvs = vendor_lid.has_value(), .has_blocks = vendor_lid.has_value() && has_blocks})) {}

RegisterClient RegisterClient::for_update() const {
  RegisterClient client = *this;
  client.is_for_update_ = true;
  return client;
}

std::size_t RegisterClient::room(RegisterMethod method) const {
  if (method == RegisterMethod::read && known_->has_blocks) return block_register_room;
  return known_->has_tlvs ? vendor_register_room : smp_register_room;
}

Task<RegisterReply> RegisterClient::access(std::uint16_t id, RegisterMethod method,
                                           std::vector<std::uint8_t> content) const {
  if (content.size() > room(method)) {
    fail(ErrorKind::value, "the register has {} bytes, but only {} can be {}{}", content.size(), room(method),
         method == RegisterMethod::read ? "read" : "written",
         room(method) == smp_register_room ? ", since only SMPs reach this device's registers" : "");
  }
  const std::size_t size = content.size();
  co_return co_await access_at_least(id, method, std::move(content), size);
}

Task<RegisterReply> RegisterClient::access_at_least(std::uint16_t id, RegisterMethod method,
                                                    std::vector<std::uint8_t> content, std::size_t least_size) const {
  const bool is_read = method == RegisterMethod::read;
  const auto cut_to = [&](std::size_t most) { return ByteSpan(content).first(std::min(content.size(), most)); };
  RegisterReply reply;
  // Until a transport has worked, silence may be the device's way to say that it lacks it.
  const auto is_final = [&](bool& exists, bool& has_worked) {
    has_worked |= reply.mad.ok();
    if (has_worked) return true;
    if (is_unknown_mad(reply.mad)) exists = false;
    return exists && !(is_read && reply.mad.is_in_doubt());
  };
  const bool prefers_blocks =
      is_read && known_->has_blocks &&
      (content.size() > vendor_register_room || (known_->blocks_worked && !known_->tlvs_worked));
  if (known_->has_tlvs && !prefers_blocks && least_size <= vendor_register_room) {
    reply = co_await exchange_tlvs(id, method, cut_to(vendor_register_room), false);
    if (is_final(known_->has_tlvs, known_->tlvs_worked)) co_return reply;
  }
  const bool was_silent = reply.mad.is_in_doubt() && known_->has_tlvs && !prefers_blocks;
  if (is_read && known_->has_blocks) {
    reply = co_await read_blocks(id, cut_to(block_register_room));
    known_->blocks_worked |= reply.mad.ok();
    // A device that offers this way is never read by an SMP, which is a Set.
    co_return was_silent&& is_unknown_mad(reply.mad) ? RegisterReply{} : reply;
  }
  // A register that may only have been lost must not come back cut short.
  if ((was_silent ? content.size() : least_size) > smp_register_room) co_return was_silent ? RegisterReply{} : reply;
  if (is_read && !known_->accepts_smp_sets) {
    // Reading a register by SMP is a Set, which a port counts and reports as a violation unless it has the right key.
    const engine::Request probe = smp_request(path_, Method::get, PortInfo::id);
    const engine::Reply port = co_await ask(*engine_, probe);
    if (!port.ok()) co_return RegisterReply{port};
    known_->accepts_smp_sets = accepts_sets(port.attribute<PortInfo>(), engine_->key_for(probe));
  }
  if (is_read && known_->accepts_smp_sets == false) {
    reply = {};
    if (!was_silent)
      reply.mad = {.outcome = engine::Outcome::not_sent,
                   .send_error = make_error_code(std::errc::operation_not_permitted)};
    co_return reply;
  }
  reply = co_await exchange_tlvs(id, method, cut_to(smp_register_room), true);
  co_return reply;
}

Task<RegisterReply> RegisterClient::exchange_tlvs(std::uint16_t id, RegisterMethod method, ByteSpan content,
                                                  bool is_by_smp) const {
  const Patience patience = is_for_update_ ? update_patience : usual_patience;
  auto data = recast<VendorData>(RegisterTlvs::request(id, method, content.size()));
  store(data, sizeof(RegisterTlvs), content);
  engine::Request request = is_by_smp
                                ? smp_request(path_, Method::set, RegisterTlvs::id, 0, recast<SmpData>(data))
                                : vendor_request(vendor_lid_, Method::set, RegisterTlvs::id, 0, Effect::once, data);
  request.changes_device = method != RegisterMethod::read;
  request.repeatable = method == RegisterMethod::read;
  request.least_timeout = patience.for_reply;
  const transport::Time deadline = engine_->now() + patience.while_busy;
  for (transport::Duration wait = 2ms;; wait = std::min(2 * wait, patience.longest_pause)) {
    RegisterReply reply = unwrap(co_await ask(*engine_, request), id, content.size());
    const bool is_busy = reply.status == RegisterStatus::busy || reply.status == RegisterStatus::resource_unavailable;
    if (!is_busy || engine_->now() >= deadline) co_return reply;
    co_await pause(*engine_, wait);
  }
}

Task<RegisterReply> RegisterClient::read_blocks(std::uint16_t id, ByteSpan content) const {
  RegisterReply reply;
  for (RegisterBlock block{}; reply.bytes.size() < content.size();
       block.number = static_cast<std::uint16_t>(block.number + 1)) {
    block.data = load<decltype(block.data)>(content, reply.bytes.size());
    reply.mad = co_await ask(*engine_, vendor_request(vendor_lid_, Method::get, RegisterBlock::id, id, Effect::none,
                                                      recast<VendorData>(block)));
    if (reply.mad.status == RegisterBlock::unsupported_register) reply.status = RegisterStatus::unsupported_register;
    if (reply.mad.status == status::bad_value) reply.status = RegisterStatus::bad_parameter;
    if (reply.status != RegisterStatus::ok) reply.mad.outcome = engine::Outcome::ok;
    if (!reply.ok()) co_return reply;
    std::ranges::copy(reply.mad.attribute<RegisterBlock>().data, std::back_inserter(reply.bytes));
  }
  reply.bytes.resize(content.size());
  co_return reply;
}

}  // namespace ibsh::mgmt
