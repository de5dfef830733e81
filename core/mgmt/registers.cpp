#include "mgmt/registers.h"

namespace ibsh::mgmt {
namespace {

using namespace std::chrono_literals;
using namespace wire;
using engine::Task;

/// Together the pauses last about 16 seconds.
constexpr transport::Duration first_busy_pause = 2ms;
constexpr unsigned most_busy_replies = 13;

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
  if (reply.ok()) reply.bytes.assign(content.begin(), content.end());
  return reply;
}

}  // namespace

bool RegisterReply::is_unsupported() const {
  if (mad.outcome != engine::Outcome::bad_status) return status == RegisterStatus::unsupported_register;
  return mad.status == status::unsupported_attribute || mad.status == status::unsupported_method;
}

void RegisterReply::require(std::string_view register_name) const {
  if (!mad.ok()) throw Error(mad.error_kind(), mad.describe(register_name));
  if (!ok()) fail(ErrorKind::status, "{} was refused: {}", register_name, to_string(status));
}

std::size_t RegisterClient::room(RegisterMethod method) const {
  if (!vendor_lid_) return smp_register_room;
  return method == RegisterMethod::read ? block_register_room : vendor_register_room;
}

engine::Request RegisterClient::tlv_request(std::uint16_t id, RegisterMethod method, ByteSpan content) const {
  auto data = recast<VendorData>(RegisterTlvs::request(id, method, content.size()));
  store(data, sizeof(RegisterTlvs), content);
  engine::Request request = content.size() <= smp_register_room
                                ? smp_request(path_, Method::set, RegisterTlvs::id, 0, recast<SmpData>(data))
                                : vendor_request(*vendor_lid_, Method::set, RegisterTlvs::id, 0, Effect::once, data);
  request.changes_device = method != RegisterMethod::read;
  request.repeatable = method == RegisterMethod::read;
  return request;
}

Task<RegisterReply> RegisterClient::access(std::uint16_t id, RegisterMethod method,
                                           std::vector<std::uint8_t> content) const {
  if (content.size() > room(method)) {
    fail(ErrorKind::value, "the register has {} bytes, but only {} can be {}{}", content.size(), room(method),
         method == RegisterMethod::read ? "read" : "written",
         vendor_lid_ ? "" : ", since only SMPs reach this device's registers");
  }
  if (content.size() > vendor_register_room) co_return co_await read_blocks(id, content);
  const engine::Request request = tlv_request(id, method, content);
  for (unsigned busy_replies = 0;; ++busy_replies) {
    RegisterReply reply = unwrap(co_await ask(*engine_, request), id, content.size());
    const bool is_busy = reply.status == RegisterStatus::busy || reply.status == RegisterStatus::resource_unavailable;
    if (!is_busy || busy_replies == most_busy_replies) co_return reply;
    co_await pause(*engine_, first_busy_pause * (1U << busy_replies));
  }
}

Task<RegisterReply> RegisterClient::read_blocks(std::uint16_t id, ByteSpan content) const {
  RegisterReply reply;
  for (RegisterBlock block{}; reply.bytes.size() < content.size();
       block.number = static_cast<std::uint16_t>(block.number + 1)) {
    block.data = load<decltype(block.data)>(content, reply.bytes.size());
    reply.mad = co_await ask(*engine_, vendor_request(*vendor_lid_, Method::get, RegisterBlock::id, id, Effect::none,
                                                      recast<VendorData>(block)));
    if (reply.mad.status == RegisterBlock::unsupported_register) {
      reply.mad.outcome = engine::Outcome::ok;
      reply.status = RegisterStatus::unsupported_register;
    }
    if (!reply.ok()) co_return reply;
    std::ranges::copy(reply.mad.attribute<RegisterBlock>().data, std::back_inserter(reply.bytes));
  }
  reply.bytes.resize(content.size());
  co_return reply;
}

}  // namespace ibsh::mgmt
