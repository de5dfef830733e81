#include "swig/record_conversions.h"

#include "base/text.h"
#include "swig/conversions.h"

namespace ibsh::tcl {
namespace {

using namespace wire;
using Words = std::span<Tcl_Obj* const>;

std::uint64_t number_in(Tcl_Obj* word, std::uint64_t most) {
  return parse_in_range(view_of(word), 0, most, Radix::c_style);
}

/// Reads the rows of one list into `entries`, which start as zeros.
class RowReader {
 public:
  RowReader(const EntryFormat& format, std::span<std::uint8_t> entries) : format_(format), entries_(entries) {}

  void read(std::size_t position, Words row) {
    const bool is_printed =
        !row.empty() && view_of(row[0]).starts_with(format_.label) && view_of(row[0]).ends_with(':');
    const bool has_index = is_printed || row.size() == format_.columns.size() + 1;
    if (position > 0 && has_index != had_index_)
      fail(ErrorKind::value, "either every row starts with an index, or none");
    had_index_ = has_index;
    const std::size_t index = has_index ? within("its index", [&] { return index_in(row[0], is_printed); }) : position;
    const bool has_options = is_printed && !format_.columns[0].option.empty();
    row = row.subspan(has_index ? 1 : 0);
    if (row.size() != format_.columns.size() * (has_options ? 2 : 1))
      fail(ErrorKind::value, "a row needs {}, and may start with an index", counted(format_.columns.size(), "value"));
    for (const auto& [option, bits] : format_.columns) {
      if (has_options && view_of(row[0]) != option)
        fail(ErrorKind::value, "expected {}, not {}", option, quote(view_of(row[0])));
      bits.set(entries_.subspan(index * format_.entry_size), number_in(row[has_options ? 1 : 0], bits.most()));
      row = row.subspan(has_options ? 2 : 1);
    }
  }

 private:
  std::size_t index_in(Tcl_Obj* word, bool is_printed) const {
    const std::size_t last = (entries_.size() / format_.entry_size) - 1;
    if (!is_printed) return number_in(word, last);
    const std::string_view digits = view_of(word).substr(format_.label.size());
    return parse_in_range(digits.substr(0, digits.size() - 1), 0, last);
  }

  const EntryFormat& format_;
  std::span<std::uint8_t> entries_;
  bool had_index_ = false;
};

}  // namespace

void from_tcl(Tcl_Obj* object, ComponentMask& mask) {
  // ibis reads every mask as hex. But plain digits are what `expr` and ibis's own constants give, so they are decimal.
  const std::string_view text = trim(view_of(object));
  const bool is_decimal = !text.starts_with('0') && text.find_first_not_of("0123456789") == std::string_view::npos;
  const auto bits = try_parse_number(text, is_decimal ? Radix::decimal : Radix::hex);
  if (!bits) fail(ErrorKind::value, "{} is not a mask of up to 64 bits, such as 48 or 0x30", quote(text));
  mask.bits = *bits;
}

Tcl_Obj* to_tcl(const LftBlock& block) {
  std::string text;
  for (std::size_t i = 0; i < block.lft.size(); ++i) text += fmt::format("{{{} {}}} ", i, block.lft[i]);
  return make_text(text);
}

void from_tcl(Tcl_Obj* object, LftBlock& block) { EntryFormat{"-lft", "#", 1, {{"", {0, 8}}}}.read(object, block.lft); }

Tcl_Obj* to_tcl(const VlArbBlock& block) {
  std::string text;
  for (const VlArbEntry& entry : block.vl_entry) text += fmt::format("{{0x{:X} 0x{:02X}}} ", entry.vl, entry.weight);
  return make_text(text);
}

void from_tcl(Tcl_Obj* object, VlArbBlock& block) { from_tcl(object, block.vl_entry); }

Tcl_Obj* EntryFormat::print(std::span<const std::uint8_t> entries) const {
  const bool is_one_line = columns[0].option.empty();
  std::string text = fmt::format("{}{}", option, is_one_line ? " {" : "");
  for (std::size_t index = 0; index * entry_size < entries.size(); ++index) {
    text += fmt::format("{}{{{}{:02}:", is_one_line ? " " : "\n  ", label, index);
    for (const auto& [name, bits] : columns) {
      text += fmt::format("{}{} 0x{:0{}x}", is_one_line ? "" : " ", name, bits.get(entries.subspan(index * entry_size)),
                          bits.width / 4);
    }
    text += '}';
  }
  return make_text(text + (is_one_line ? " } " : "\n "));
}

void EntryFormat::read(Tcl_Obj* object, std::span<std::uint8_t> entries) const {
  Words rows = elements_of(object);
  if (!rows.empty() && view_of(rows[0]) == option) {
    rows = rows.subspan(1);
    if (columns[0].option.empty() && rows.size() == 1) rows = elements_of(rows[0]);
  }
  const std::size_t most = entries.size() / entry_size;
  if (rows.size() > most) fail(ErrorKind::value, "the list has {} rows, but there is room for {}", rows.size(), most);
  std::vector<std::uint8_t> parsed(entries.size());
  RowReader reader(*this, parsed);
  for (std::size_t i = 0; i < rows.size(); ++i)
    within(fmt::format("row {}", i), [&] { reader.read(i, elements_of(rows[i])); });
  std::ranges::copy(parsed, entries.begin());
}

EntryFormat format_of(const SwitchLogEvent& entry) {
  using Entry = SwitchLogEvent;
  return {"-entry_list",
          "#",
          sizeof(entry),
          {{"-slid", span_of(&Entry::slid)},
           {"-dlid", span_of(&Entry::dlid)},
           {"-sl", span_of(&Entry::sl)},
           {"-time_stamp", span_of(&Entry::time_stamp)}}};
}

EntryFormat format_of(const CaLogEvent& entry) {
  using Entry = CaLogEvent;
  return {"-log_event",
          "#",
          sizeof(entry),
          {{"-local_qp_resv0", span_of(&Entry::local_qp_resv0)},
           {"-remote_qp_sl_service_type", span_of(&Entry::remote_qp_sl_service_type)},
           {"-remote_lid", span_of(&Entry::remote_lid)},
           {"-time_stamp", span_of(&Entry::time_stamp)}}};
}

EntryFormat format_of(const PortCongestionEntry& entry) {
  using Entry = PortCongestionEntry;
  return {"-block",
          "#",
          sizeof(entry),
          {{"-valid_ctrl_type_res_threshold", span_of(&Entry::valid_ctrl_type_res_threshold)},
           {"-packet_size", span_of(&Entry::packet_size)},
           {"-cong_param", span_of(&Entry::cong_param)}}};
}

EntryFormat format_of(const CaCongestionEntry& entry) {
  using Entry = CaCongestionEntry;
  return {"-entry_list",
          "SL",
          sizeof(entry),
          {{"-ccti_timer", span_of(&Entry::ccti_timer)},
           {"-ccti_increase", span_of(&Entry::ccti_increase)},
           {"-trigger_threshold", span_of(&Entry::trigger_threshold)},
           {"-ccti_min", span_of(&Entry::ccti_min)}}};
}

EntryFormat format_of(const ControlTableEntry& entry) {
  return {"-entry_list", "#", sizeof(entry), {{"", span_of(&ControlTableEntry::shift_multiplier)}}};
}

}  // namespace ibsh::tcl
