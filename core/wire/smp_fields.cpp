#include "wire/smp_fields.h"

#include <initializer_list>

#include "base/error.h"
#include "base/text.h"
#include "wire/notice.h"

namespace ibsh::wire {
namespace {

template <class Code>
std::string name_from(Code code, unsigned first, std::initializer_list<const char*> names) {
  const auto number = static_cast<unsigned>(code);
  return number - first < names.size() ? names.begin()[number - first] : unknown_code(number);
}

}  // namespace

std::string unknown_code(std::uint64_t code) { return fmt::format("unknown ({})", code); }

std::string to_string(NodeType type) { return name_from(type, 1, {"ca", "switch", "router"}); }
std::string to_string(PortState state) { return name_from(state, 1, {"Down", "Init", "Armed", "Active"}); }
std::string to_string(PhysState state) {
  return name_from(state, 1, {"Sleep", "Polling", "Disabled", "Training", "LinkUp", "LinkErrorRecovery", "PhyTest"});
}
std::string to_string(SmState state) { return name_from(state, 0, {"NotActive", "Discovering", "Standby", "Master"}); }

std::string text_of(const DescriptionText& description) { return text_in(description.bytes); }

DescriptionText make_description(std::string_view text) {
  DescriptionText description{};
  if (text.size() > description.bytes.size()) {
    fail(ErrorKind::value, "{} has {} bytes; a description has at most {}", quote(text), text.size(),
         description.bytes.size());
  }
  if (text.find('\0') != std::string_view::npos) fail(ErrorKind::value, "{} holds a NUL byte", quote(text));
  std::ranges::copy(text, description.bytes.begin());
  return description;
}

PortInfo without_changes(PortInfo info) {
  using namespace port_info;
  for (const auto field : {state, phys_state, link_down_default, speed_enabled, speed_ext_enabled, speed_ext2_enabled,
                           operational_vls, client_reregister}) {
    field.set(info, 0);
  }
  info.link_width_enabled = 0;
  return info;
}

SwitchInfo without_changes(SwitchInfo info) {
  // Writing 1 clears this flag, and the SM would miss the change that it stands for.
  switch_info::state_change.set(info, 0);
  return info;
}

namespace {

std::string_view layout_name(std::uint16_t id) {
  switch (id) {
    case Notice::id: return "Notice";
    case NodeDescription::id: return "NodeDescription";
    case NodeInfo::id: return "NodeInfo";
    case SwitchInfo::id: return "SwitchInfo";
    case GuidBlock::id: return "GUIDInfo";
    case PortInfo::id: return "PortInfo";
    case PKeyBlock::id: return "P_KeyTable";
    case SlToVlTable::id: return "SLtoVLMappingTable";
    case VlArbBlock::id: return "VLArbitrationTable";
    case LftBlock::id: return "LinearForwardingTable";
    case MftBlock::id: return "MulticastForwardingTable";
    case SmInfo::id: return "SMInfo";
    case LedInfo::id: return "LedInfo";
    case PortInfoExtended::id: return "PortInfoExtended";
    case MlnxExtPortInfo::id: return "MlnxExtPortInfo";
    default: return {};
  }
}

}  // namespace

bool has_smp_layout(std::uint16_t id) { return !layout_name(id).empty(); }

std::string smp_attribute_name(std::uint16_t id) {
  return has_smp_layout(id) ? std::string(layout_name(id)) : fmt::format("attribute {:#06x}", id);
}

}  // namespace ibsh::wire
