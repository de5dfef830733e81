#include "model/files/table_parser.h"

#include <regex>
#include <utility>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/number.h"
#include "base/text.h"

namespace ibsh::model {
namespace {

constexpr std::size_t npos = std::string_view::npos;
// A full subnet's tables take gigabytes of text, so these stand in for a limit on its length.
constexpr std::size_t most_switches = 16'384;
constexpr std::size_t most_entries = 65'536;
constexpr std::size_t most_lines_between_entries = 100'000;

std::string_view take_cell(std::string_view& rest) {
  constexpr std::string_view separators = " \t:";
  rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(separators));
  rest.remove_prefix(word.size());
  return word;
}

class Parser {
 public:
  void take(std::string_view line, bool is_ended) {
    const std::string plain = plain_line(line);
    const std::string_view text = plain;
    const bool is_entry = text.starts_with("0x") || text.starts_with("0X");
    is_cut_ = !is_ended && is_entry && !has_whole_port(text);
    lines_since_entry_ = is_entry ? 0 : lines_since_entry_ + 1;
    if (lines_since_entry_ > most_lines_between_entries)
      fail(ErrorKind::file, "{} lines in a row hold no entry of a table", most_lines_between_entries);
    if (text.empty() || text.starts_with('#') || is_cut_) return;
    if (is_entry) {
      take_entry(text);
      return;
    }
    // Enough for any heading up to its GUID, and little enough for std::regex.
    constexpr std::size_t longest_heading = 400;
    take_other(lowercase(text.substr(0, longest_heading)));
  }

  TableFile finish() && {
    close({});
    file_.omits_empty_mfts &= !is_cut_;
    return std::move(file_);
  }

 private:
  /// `counted` tables end with a count, which is of all LIDs and not of the lines in OpenSM's. The `listed` have a
  /// line for every LID, and the `sparse` neither.
  enum class Style : std::uint8_t { counted, listed, sparse };

  struct Table {
    TableFile::Switch* owner;
    Topic topic;
    Style style;
    LidRange range;
    std::size_t entries = 0;
  };

  bool has_whole_port(std::string_view entry) const {
    take_cell(entry);
    const bool has_none = equal_ignoring_case(take_cell(entry), "unreachable");
    return table_ && table_->topic == Topic::routes && (has_none || !take_cell(entry).empty());
  }

  void take_other(const std::string& text) {
    static const std::regex ibroute(R"((uni|multi)cast\s+m?lids\s+\[(\w+)-(\w+)\].*?guid\s+(0x[0-9a-f]{16}))");
    static const std::regex opensm(R"((dump_ucast_routes:\s+|^)switch\s+(0x[0-9a-f]{16})$)");
    static const std::regex ending(R"(^(\d+)\s+(valid\s+)?m?lids\s+dumped)");
    std::smatch found;
    if (std::regex_search(text, found, ibroute)) {
      open(found[4], found[1] == "uni" ? Topic::routes : Topic::multicast, Style::counted,
           {parse_number<std::uint16_t>(found.str(2)), parse_number<std::uint16_t>(found.str(3))});
    } else if (std::regex_search(text, found, opensm) && found.length(1) > 0) {
      open(found[2], Topic::routes, Style::listed, unicast_lids);
    } else if (!found.empty()) {
      open(found[2], Topic::multicast, Style::sparse, multicast_lids);
      file_.omits_empty_mfts = true;
    } else if (table_ && std::regex_search(text, found, ending)) {
      const auto count = parse_number<std::size_t>(found.str(1));
      close(!found[2].matched && count == table_->range.last ? table_->entries : count);
    } else if (text.find("cast lids") != npos || text.find("cast mlids") != npos) {
      // A heading that is cut short: what follows is not the last switch's.
      close({});
    }
  }

  void open(const std::string& guid, Topic topic, Style style, LidRange range) {
    close({});
    const LidRange all = topic == Topic::routes ? unicast_lids : multicast_lids;
    // `ibroute -M` ends at the switch's capacity or top, which for an empty table is below its start.
    range = {std::max(range.first, all.first), topic == Topic::routes ? std::min(range.last, all.last) : all.last};
    TableFile::Switch& owner = file_.switches[Guid{parse_number<std::uint64_t>(guid)}];
    if (file_.switches.size() > most_switches)
      fail(ErrorKind::file, "there are over {} switches, which no subnet has", most_switches);
    if (!owner.listed.try_emplace(topic).second)
      fail(ErrorKind::file, "this is the second such table of switch {}: keep only one dump in a file", guid);
    table_ = {&owner, topic, style, range};
  }

  void close(std::optional<std::size_t> count) {
    if (!table_) return;
    const Table table = *std::exchange(table_, std::nullopt);
    std::string& fault = table.owner->listed[table.topic];
    if (table.style == Style::sparse ? !is_cut_ : count == table.entries) {
      if (table.range.first <= table.range.last) table.owner->tables.mark_known(table.range);
    } else if (count) {
      fault = fmt::format("has {} where its last line counts {}", counted(table.entries, "line"), *count);
    } else {
      fault = "is cut short";
    }
    for (const LidRange run : std::exchange(runs_, {})) table.owner->tables.mark_known(run);
  }

  void take_entry(std::string_view text) {
    if (!table_) fail(ErrorKind::file, "this entry follows no heading that names its switch's GUID");
    const bool is_unicast = table_->topic == Topic::routes;
    const LidRange all = is_unicast ? unicast_lids : multicast_lids;
    std::string_view rest = text;
    const auto lid = static_cast<std::uint16_t>(parse_in_range(take_cell(rest), all.first, all.last));
    if (is_unicast) {
      take_unicast(lid, rest);
    } else if (table_->style == Style::sparse) {
      for (auto word = take_cell(rest); !word.empty(); word = take_cell(rest))
        add_port(lid, parse_number<PortNumber>(word));
    } else {
      take_marks(lid, text);
    }
    if (++table_->entries > most_entries) fail(ErrorKind::file, "this table has more entries than there are LIDs");
    if (runs_.empty() || runs_.back().last + 1 != lid) runs_.push_back({lid, lid});
    runs_.back().last = lid;
  }

  void take_unicast(std::uint16_t lid, std::string_view rest) {
    Lft& lft = table_->owner->tables.lft;
    const std::string_view word = take_cell(rest);
    const PortNumber port = equal_ignoring_case(word, "unreachable") ? wire::no_route : parse_number<PortNumber>(word);
    if (lid >= lft.size()) lft.resize(lid + 1U, wire::no_route);
    if (lft[lid] != wire::no_route && lft[lid] != port) fail(ErrorKind::file, "LID {:#x} has another port above", lid);
    lft[lid] = port;
    if (is_named_[lid]) return;
    constexpr std::string_view mark = "portguid ";
    const std::size_t place = rest.find(mark);
    if (place == npos) return;
    is_named_[lid] = true;
    if (const auto guid = try_parse_guid(rest.substr(place + mark.size(), 18))) file_.lid_owners[lid] = *guid;
  }

  /// Each port has two columns.
  void take_marks(std::uint16_t mlid, std::string_view text) {
    constexpr std::size_t first_column = 12;
    constexpr std::size_t mlid_width = 6;
    for (std::size_t column = mlid_width; column < text.size(); ++column) {
      if (text[column] == ' ') continue;
      const bool is_mark = text[column] == 'x' || text[column] == 'X';
      if (!is_mark || column < first_column || column % 2 != 0)
        fail(ErrorKind::file,
             "expected an x under each port, as `ibroute -M` prints without -n, and with its spaces kept");
      add_port(mlid, (column - first_column) / 2);
    }
  }

  void add_port(std::uint16_t mlid, std::size_t port) {
    if (port >= wire::no_route) fail(ErrorKind::file, "there is no port {}", port);
    table_->owner->tables.add_out_port(mlid, static_cast<PortNumber>(port));
  }

  TableFile file_;
  std::optional<Table> table_;
  std::vector<LidRange> runs_;  ///< the LIDs of the open table's lines
  std::vector<bool> is_named_ = std::vector<bool>(Lid::first_multicast);
  std::size_t lines_since_entry_ = 0;
  bool is_cut_ = false;
};

}  // namespace

TableFile parse_table_file(const std::string& path) {
  Parser parser;
  read_lines(path, [&](const LineReader::Line& line) { parser.take(line.text, line.is_ended); });
  return std::move(parser).finish();
}

}  // namespace ibsh::model
