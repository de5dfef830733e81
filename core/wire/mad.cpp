#include "wire/mad.h"

#include <fmt/format.h>

namespace ibsh::wire {

std::string describe_status(std::uint16_t word) {
  const auto meaning = [word]() -> std::string_view {
    if ((word & status::busy) != 0) return "busy";
    if ((word & status::redirect) != 0) return "redirected";
    switch (word & status::bad_value) {
      case status::bad_version: return "version not supported";
      case status::unsupported_method: return "method not supported";
      case status::unsupported_attribute: return "attribute not supported";
      case status::bad_value: return "bad field or modifier";
      default: return "unknown error";
    }
  };
  return fmt::format("{} (status {:#06x})", meaning(), word);
}

MadHeader request_header(MadClass mad_class, Method method, std::uint16_t attribute_id, std::uint32_t modifier) {
  MadHeader header{};
  header.base_version = 1;
  header.mad_class = mad_class;
  header.class_version = 1;
  header.method = method;
  header.attribute_id = attribute_id;
  header.modifier = modifier;
  return header;
}

void set_route(Smp& smp, const DirectedRoute& route) {
  smp.header.mad_class = MadClass::directed_smp;
  smp.header.hop_count = static_cast<std::uint8_t>(route.hops().size());
  smp.dr_slid = smp.dr_dlid = Lid::permissive;
  std::ranges::copy(route.hops(), &smp.initial_path[1]);
}

DirectedRoute route_of(const Smp& smp) {
  DirectedRoute route;
  for (std::size_t hop = 1; hop <= smp.header.hop_count; ++hop) {
    route = route.then(smp.initial_path[hop % smp.initial_path.size()]);
  }
  return route;
}

}  // namespace ibsh::wire
