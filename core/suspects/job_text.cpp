#include "suspects/job_text.h"

#include "base/error.h"
#include "base/pasted_text.h"
#include "base/text.h"

namespace ibsh::suspects {
namespace {

using Cells = std::vector<std::string_view>;

Cells words_in(std::string_view line) {
  Cells words;
  for (std::size_t start = 0; (start = line.find_first_not_of(" \t\r\n", start)) != std::string_view::npos;) {
    words.push_back(line.substr(start, line.find_first_of(" \t\r\n", start) - start));
    start += words.back().size();
  }
  return words;
}

bool is_rule(std::string_view line) { return line.find_first_not_of("- ") == std::string_view::npos; }

bool names_hosts(std::string_view heading) {
  const std::string name = lowercase(heading);
  return name == "nodelist" || name == "nodelist(reason)";
}

class JobTextReader {
 public:
  explicit JobTextReader(model::Timestamp now) : now_(now) {}

  JobText read(std::string_view text) && {
    Cells lines = split(text, '\n');
    std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
    const auto heading = std::ranges::find_if(
        lines, [](std::string_view line) { return std::ranges::any_of(cells_in(line, {}), names_hosts); });
    if (heading != lines.end()) {
      read_table(*heading, {heading + 1, lines.end()});
    } else if (text.find("NodeList=") != std::string_view::npos) {
      for (const std::string_view word : words_in(text)) {
        const std::size_t equals = word.find('=');
        if (equals != std::string_view::npos) take(word.substr(0, equals), word.substr(equals + 1));
      }
    } else if (lowercase(text).find("nodelist") != std::string::npos) {
      fail(ErrorKind::value, "the columns of {} cannot be told apart: give sacct the option -P, and no --delimiter",
           quote(lines.front()));
    } else {
      for (const std::string_view line : lines) read_bare_line(trim(line));
    }
    if (job_.hostlists.empty()) fail(ErrorKind::value, "{} names no host", quote(text));
    if (is_running_) job_.end.reset();
    return std::move(job_);
  }

 private:
  /// `rule` is sacct's line of dashes, which tells the columns where a cell may be empty or have a space.
  static Cells cells_in(std::string_view line, std::string_view rule) {
    Cells cells = line.find('|') != std::string_view::npos ? split(line, '|') : words_in(rule.empty() ? line : rule);
    for (std::string_view& cell : cells) {
      if (!rule.empty())
        cell = line.substr(std::min(static_cast<std::size_t>(cell.data() - rule.data()), line.size()), cell.size());
      cell = trim(cell);
    }
    return cells;
  }

  void read_table(std::string_view heading, std::span<const std::string_view> rows) {
    const Cells names = cells_in(heading, {});
    const std::string_view rule = !rows.empty() && is_rule(trim(rows.front())) ? rows.front() : "";
    for (const std::string_view row : rows.subspan(rule.empty() ? 0 : 1)) {
      // Words are surer than positions, which a shell's quoting can shift.
      Cells cells = cells_in(row, {});
      if (cells.size() != names.size() && row.find('|') == std::string_view::npos) cells = cells_in(row, rule);
      if (cells.size() == names.size()) {
        for (std::size_t i = 0; i < names.size(); ++i) take(names[i], cells[i]);
      } else if (names_hosts(names.back()) && !cells.empty()) {
        add_hosts(cells.back());
      } else {
        fail(ErrorKind::value, "{} does not fit the headings above it: give sacct the option -P", quote(row));
      }
    }
  }

  void read_bare_line(std::string_view line) {
    if (equal_ignoring_case(line, "None assigned")) return;
    for (const std::string_view word : words_in(line)) add_hosts(word);
  }

  void take(std::string_view key, std::string_view value) {
    const std::string name = lowercase(key);
    if (names_hosts(name)) return add_hosts(value);
    const bool is_start = name == "start" || name == "start_time" || name == "starttime";
    if (!is_start && name != "end" && name != "end_time" && name != "endtime") return;
    const auto time = value.size() > 4 && value[4] == '-' ? history::try_parse_time(value, now_) : std::nullopt;
    // "Unknown", "None" and "N/A" stand for a time that is still to come.
    if (!time && value.find_first_of("0123456789") != std::string_view::npos) job_.unread_time = value;
    if (time && is_start) job_.start = std::min(*time, job_.start.value_or(*time));
    if (is_start) return;
    is_running_ |= !time || *time > now_;
    job_.end = std::max(job_.end, time);
  }

  void add_hosts(std::string_view list) {
    if (list.ends_with('+'))
      fail(ErrorKind::value, "{} was cut short: give sacct the option -P, or a width as in nodelist%999", quote(list));
    while (list.ends_with(',') || list.ends_with('|')) list.remove_suffix(1);
    const bool is_none = is_rule(list) || list.starts_with('(') || list.ends_with(')') || list.ends_with("assigned");
    if (!is_none && known_.emplace(list).second) job_.hostlists.emplace_back(list);
  }

  model::Timestamp now_;
  JobText job_;
  std::set<std::string> known_;
  bool is_running_ = false;
};

}  // namespace

JobText read_job_text(std::string_view text, model::Timestamp now) {
  return JobTextReader(now).read(without_colour(with_plain_spaces(text)));
}

}  // namespace ibsh::suspects
