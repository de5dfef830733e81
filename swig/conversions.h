#pragma once

// What the typemaps forward to: values in ibis's formats. `from_tcl` fails, naming the value and its index, on
// whatever does not fit, and then leaves its destination as it was.

#include "base/error.h"
#include "swig/record_conversions.h"
#include "wire/smp_fields.h"

namespace ibsh::tcl {

template <class T>
concept Number = std::unsigned_integral<T> && !std::same_as<T, bool>;

Tcl_Obj* to_tcl(int code);
Tcl_Obj* to_tcl(bool flag);
Tcl_Obj* to_tcl(const std::string& text);
Tcl_Obj* to_tcl(const wire::WireGid& gid);
Tcl_Obj* to_tcl(const wire::DescriptionText& description);

void from_tcl(Tcl_Obj* object, bool& flag);
void from_tcl(Tcl_Obj* object, std::string& text);
void from_tcl(Tcl_Obj* object, wire::Key& key);
void from_tcl(Tcl_Obj* object, wire::WireGid& gid);
void from_tcl(Tcl_Obj* object, wire::DescriptionText& description);
void from_tcl(Tcl_Obj* object, DirectedRoute& route);

/// 64-bit values are hex both ways; smaller ones print in decimal and read C style.
template <Number T>
Tcl_Obj* to_tcl(T number) {
  return sizeof(T) == 8 ? make_text(to_string(Guid{number})) : Tcl_NewWideIntObj(static_cast<Tcl_WideInt>(number));
}

template <Number T>
void from_tcl(Tcl_Obj* object, T& number) {
  number = parse_number<T>(view_of(object), sizeof(T) == 8 ? Radix::hex : Radix::c_style);
}

template <class Host, std::size_t Size>
Tcl_Obj* to_tcl(const wire::BigEndian<Host, Size>& number) {
  return to_tcl(number.value());
}

template <class Host, std::size_t Size>
void from_tcl(Tcl_Obj* object, wire::BigEndian<Host, Size>& number) {
  number = static_cast<Host>(
      parse_in_range(view_of(object), 0, all_ones(8 * Size), Size == 8 ? Radix::hex : Radix::c_style));
}

std::string entry_text(wire::VlArbEntry entry);
void read_entry(Tcl_Obj* object, wire::VlArbEntry& entry);

template <class Entry>
std::string entry_text(const Entry& entry) {
  return fmt::format("0x{:0{}x}", wire::BitSpan{0, 8 * sizeof(Entry)}.get(wire::bytes_of(entry)), 2 * sizeof(Entry));
}

/// In a table even 64-bit entries read C style.
template <class Entry>
void read_entry(Tcl_Obj* object, Entry& entry) {
  const wire::BitSpan bits{0, 8 * sizeof(Entry)};
  bits.set(wire::writable_bytes_of(entry), parse_in_range(view_of(object), 0, bits.most(), Radix::c_style));
}

template <class Visit>
void for_each_element(Tcl_Obj* list, std::size_t most, Visit visit) {
  const auto elements = elements_of(list);
  if (elements.size() > most) {
    fail(ErrorKind::value, "index {}: the list has {} entries, but there is room for {}", most, elements.size(), most);
  }
  for (std::size_t index = 0; index < elements.size(); ++index) {
    within(fmt::format("index {}", index), [&] { visit(index, elements[index]); });
  }
}

/// A space follows every entry, the last one too: scripts compare these strings.
template <class Entry, std::size_t Size>
Tcl_Obj* to_tcl(const std::array<Entry, Size>& table) {
  std::string text;
  for (const Entry& entry : table) text += entry_text(entry) + ' ';
  return make_text(text);
}

/// A short list is filled with zeros.
template <class Entry, std::size_t Size>
void from_tcl(Tcl_Obj* object, std::array<Entry, Size>& table) {
  std::array<Entry, Size> parsed{};
  for_each_element(object, Size, [&](std::size_t index, Tcl_Obj* element) { read_entry(element, parsed[index]); });
  table = parsed;
}

/// The targets of a *Multi command: decimal, or hex after 0x.
template <Number T>
void from_tcl(Tcl_Obj* object, std::vector<T>& numbers) {
  std::vector<T> parsed;
  for_each_element(object, parsed.max_size(), [&](std::size_t /*index*/, Tcl_Obj* element) {
    parsed.push_back(parse_number<T>(view_of(element)));
  });
  numbers = std::move(parsed);
}

/// The data of a write.
template <class Host>
void from_tcl(Tcl_Obj* object, std::vector<wire::BigEndian<Host>>& data) {
  std::vector<wire::BigEndian<Host>> parsed;
  for_each_element(object, parsed.max_size(),
                   [&](std::size_t /*index*/, Tcl_Obj* element) { from_tcl(element, parsed.emplace_back()); });
  data = std::move(parsed);
}

/// For a typemap: converts an argument, and names it if that fails.
template <class T>
int take_argument(Tcl_Interp* interp, const char* name, Tcl_Obj* object, T& value) {
  return guarded(interp, [&] { within(name, [&] { from_tcl(object, value); }); });
}

/// Stands in for SWIG's own argument count check, to fail in ibis's words. `format` is "oo:COMMAND ARG ARG ".
int check_argument_count(Tcl_Interp* interp, int count, std::string_view format);

}  // namespace ibsh::tcl
