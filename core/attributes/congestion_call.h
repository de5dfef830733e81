#pragma once

#include "attributes/field_block.h"
#include "mgmt/agreement.h"
#include "mgmt/congestion.h"

namespace ibsh::attributes {

/// The congestion control agent of the device in a `get` or `set`. Failures name the device.
class CongestionAgent {
 public:
  /// Fails unless the device's LID leads to it.
  explicit CongestionAgent(const AttributeCall& call);

  template <class Layout>
  Layout get(std::uint32_t modifier = 0) const {
    if (call_.changes.empty()) return exchange(wire::Method::get, modifier, Layout{});
    return mgmt::read_until_agreed(
        call_.device.smp.label() + ": its congestion setting",
        [&] { return exchange(wire::Method::get, modifier, Layout{}); },
        [](Layout reading) {
          if constexpr (std::is_same_v<Layout, wire::CongestionKeyInfo>) reading.violations = 0;
          return wire::recast<wire::Bytes<sizeof(Layout)>>(reading);
        });
  }

  /// Returns the attribute as the device has it afterwards.
  template <class Layout>
  Layout set(const Layout& value, std::uint32_t modifier = 0) const {
    return exchange(wire::Method::set, modifier, value);
  }

 private:
  template <class Layout>
  Layout exchange(wire::Method method, std::uint32_t modifier, Layout value) const {
    exchange(method, Layout::id, modifier, wire::writable_bytes_of(value));
    return value;
  }
  void exchange(wire::Method method, std::uint16_t id, std::uint32_t modifier, std::span<std::uint8_t> value) const;

  const AttributeCall& call_;
  Lid lid_;
};

/// The ports whose bits are set in a switch's mask.
List ports_in(const wire::Bytes<32>& mask);

/// Takes a change that is no plain field out of a call, and returns its value.
std::optional<std::string> take_change(AttributeCall& call, std::string_view field);

std::vector<Attribute> switch_congestion_attributes();
std::vector<Attribute> adapter_congestion_attributes();

}  // namespace ibsh::attributes
