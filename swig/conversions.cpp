#include "swig/conversions.h"

#include "base/text.h"
#include "swig/context.h"

namespace ibsh::tcl {

Tcl_Obj* to_tcl(int code) { return Tcl_NewIntObj(code); }
Tcl_Obj* to_tcl(bool flag) { return make_text(flag ? "TRUE" : "FALSE"); }
Tcl_Obj* to_tcl(const std::string& text) { return make_text(text); }

Tcl_Obj* to_tcl(const wire::WireGid& gid) {
  return make_text(fmt::format("{:#018x}:{:#018x}", gid.prefix.value(), gid.guid.value()));
}

// A description's bytes pass unconverted both ways, so that one which is no UTF-8 can be written back as it was read.
Tcl_Obj* to_tcl(const wire::DescriptionText& description) {
  const std::string bytes = wire::text_of(description);
  return Tcl_NewStringObj(bytes.data(), static_cast<int>(bytes.size()));
}

void from_tcl(Tcl_Obj* object, wire::DescriptionText& description) {
  description = wire::make_description(view_of(object));
}

void from_tcl(Tcl_Obj* object, bool& flag) {
  int value = 0;
  if (Tcl_GetBooleanFromObj(nullptr, object, &value) != TCL_OK)
    fail(ErrorKind::value, "{} is not a boolean", quote(view_of(object)));
  flag = value != 0;
}

void from_tcl(Tcl_Obj* object, std::string& text) { text = text_of(object); }
void from_tcl(Tcl_Obj* object, wire::Key& key) { key = parse_key(view_of(object), Radix::hex); }

void from_tcl(Tcl_Obj* object, wire::WireGid& gid) {
  const auto parsed = try_parse_gid(view_of(object));
  if (!parsed)
    fail(ErrorKind::value, "{} is not a GID such as 0xfe80000000000000:0x0002c90300080e85 or fe80::2:c903:8:e85",
         quote(view_of(object)));
  gid = {parsed->prefix, parsed->guid.value};
}

void from_tcl(Tcl_Obj* object, DirectedRoute& route) {
  DirectedRoute parsed;
  for_each_element(object, DirectedRoute::most_hops, [&](std::size_t /*index*/, Tcl_Obj* hop) {
    parsed = parsed.then(parse_number<PortNumber>(view_of(hop)));
  });
  route = parsed;
}

std::string entry_text(wire::VlArbEntry entry) { return fmt::format("{{{:#x} {:#04x}}}", entry.vl, entry.weight); }

void read_entry(Tcl_Obj* object, wire::VlArbEntry& entry) {
  const auto pair = elements_of(object);
  if (pair.size() != 2) fail(ErrorKind::value, "{} is not a pair of VL and weight", quote(view_of(object)));
  entry.vl = static_cast<std::uint8_t>(
      within("VL", [&] { return parse_in_range(view_of(pair[0]), 0, wire::highest_vl, Radix::c_style); }));
  within("weight", [&] { from_tcl(pair[1], entry.weight); });
}

int check_argument_count(Tcl_Interp* interp, int count, std::string_view format) {
  const std::size_t expected = format.find(':');
  if (static_cast<std::size_t>(count) == expected + 1) return TCL_OK;
  std::string usage(format.substr(expected + 1));
  if (const std::size_t self = usage.find(" self "); self != std::string::npos) {
    usage.replace(self, std::string_view(" self ").size(),
                  fmt::format(" {{ {} * }} ", Context::of(interp).objects.class_of(usage.substr(0, self))));
  }
  return raise(interp, Error(ErrorKind::usage, "Wrong # args. " + usage));
}

}  // namespace ibsh::tcl
