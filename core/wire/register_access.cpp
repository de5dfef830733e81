#include "wire/register_access.h"

#include <fmt/format.h>

namespace ibsh::wire {
namespace {

constexpr unsigned length_bits = 11;

std::string_view meaning_of(RegisterStatus status) {
  using enum RegisterStatus;
  switch (status) {
    case ok: return "done";
    case busy: return "busy";
    case bad_version: return "version not supported";
    case unknown_tlv: return "unknown TLV";
    case unsupported_register: return "register not supported";
    case unsupported_class: return "class not supported";
    case unsupported_method: return "method not supported";
    case bad_parameter: return "bad parameter";
    case resource_unavailable: return "resource unavailable";
    case receipt_acknowledged: return "received, but not yet done";
    case too_short: return "the register is longer than what was sent";
    case internal_error: return "internal error";
  }
  return "unknown error";
}

}  // namespace

std::string to_string(RegisterStatus status) {
  return fmt::format("{} (register status {:#x})", meaning_of(status), static_cast<unsigned>(status));
}

RegisterTlvs RegisterTlvs::request(std::uint16_t register_id, RegisterMethod method, std::size_t size) {
  constexpr unsigned register_tlv = 3U << length_bits;
  RegisterTlvs tlvs{};
  tlvs.operation_type_length = operation_tlv;
  tlvs.register_id = register_id;
  tlvs.reply_method = static_cast<std::uint8_t>(method);
  tlvs.register_class = 1;
  // The length counts dwords, the TLV's own among them.
  tlvs.register_type_length = static_cast<std::uint16_t>(register_tlv | ((size + 3) / 4 + 1));
  return tlvs;
}

std::size_t RegisterTlvs::size() const {
  return 4 * (std::max<std::size_t>(register_type_length & all_ones(length_bits), 1) - 1);
}

}  // namespace ibsh::wire
