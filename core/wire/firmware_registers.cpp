#include "wire/firmware_registers.h"

#include <fmt/format.h>

#include <map>

namespace ibsh::wire {

void reverse_dwords(std::span<std::uint8_t> bytes) {
  for (; bytes.size() >= 4; bytes = bytes.subspan(4)) std::ranges::reverse(bytes.first(4));
}

std::string_view to_string(Instruction instruction) {
  switch (instruction) {
    case Instruction::lock: return "lock";
    case Instruction::release: return "release";
    case Instruction::update: return "update";
    case Instruction::verify: return "verify";
    case Instruction::activate: return "activate";
    case Instruction::cancel: return "cancel";
    case Instruction::force_release: return "force release";
    case Instruction::none: break;
  }
  return "poll";
}

std::string to_string(UpdateState state) {
  constexpr std::array names{"idle",  "locked",   "initialize", "download",       "verify",
                             "apply", "activate", "upload",     "upload pending", "downstream"};
  const auto code = static_cast<std::size_t>(state);
  return code < names.size() ? names[code] : std::to_string(code);
}

std::string to_string(UpdateError error) {
  static const std::map<unsigned, std::string_view> meanings{
      {0x01, "a general error"},
      {0x02, "the digest is wrong"},
      {0x03, "the image is not for this device"},
      {0x04, "the signing key is unknown"},
      {0x05, "authentication failed"},
      {0x06, "the image is not signed"},
      {0x07, "the signing key is not for this device"},
      {0x08, "the image's format is bad"},
      {0x09, "an earlier update waits for a restart"},
      {0x0a, "the device takes only secured images"},
      {0x0b, "the image does not list this device's MAC"},
      {0x0c, "the image needs a debug token"},
      {0x0d, "the versions do not match"},
      {0x0e, "the timestamp is refused"},
      {0x0f, "this version is forbidden"},
      {0x10, "the flash could not be erased"},
      {0x11, "the running image must be burnt again first"},
      {0x13, "the host's storage is in use"},
      {0x16, "the image does not suit this flash"},
      {0x18, "the device has no memory for the burn"},
      {0x19, "the image's security version is lower than the device allows"},
      {0x1a, "a certificate is bad"},
      {0x1b, "a certificate is bad"},
      {0x1c, "a certificate is bad"},
      {0x28, "the flash is write-protected"},
  };
  const auto code = static_cast<unsigned>(error);
  const auto found = meanings.find(code);
  return fmt::format("{} (update error {:#x})", found != meanings.end() ? found->second : "an unknown error", code);
}

std::string to_string(Mirc::Status status) {
  constexpr const char* flash_fault = "a step on the flash failed";
  constexpr std::array meanings{
      "done",      "busy",      "this version forbids it", flash_fault,          flash_fault,
      flash_fault, flash_fault, "no image waits",          "it needs a restart", "it needs a burn"};
  const auto code = static_cast<std::size_t>(status);
  return fmt::format("{} (MIRC status {})", code < meanings.size() ? meanings[code] : "an unknown error", code);
}

std::optional<BootPointer> BootPointer::of(std::uint16_t hardware_id) {
  switch (hardware_id) {
    case chip::switch_ib:
    case chip::switch_ib2: return BootPointer{0xf0000, 8};
    case chip::quantum: return BootPointer{0xf0080};
    case chip::quantum2: return BootPointer{0xf1000};
    default: return std::nullopt;
  }
}

}  // namespace ibsh::wire
