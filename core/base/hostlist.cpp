#include "base/hostlist.h"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

namespace ibsh {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::size_t most_host_digits = 18;

void require_few_names(std::uint64_t count) {
  if (count > most_hostlist_names) fail(ErrorKind::value, "it has more than {} names", most_hostlist_names);
}

std::uint64_t host_number(std::string_view digits) {
  if (digits.empty() || digits.size() > most_host_digits ||
      digits.find_first_not_of(decimal_digits) != std::string_view::npos) {
    fail(ErrorKind::value, "brackets hold numbers and ranges, as in gpu[001-016,020], but here is {}", quote(digits));
  }
  return parse_number<std::uint64_t>(digits);
}

/// "08-10,12" gives 08, 09, 10 and 12.
std::vector<std::string> numbers_in_brackets(std::string_view ranges) {
  std::vector<std::string> numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const std::size_t dash = range.find('-');
    const std::string_view low = trim(range.substr(0, dash));
    const std::uint64_t first = host_number(low);
    const std::uint64_t last = dash == std::string_view::npos ? first : host_number(trim(range.substr(dash + 1)));
    if (last < first) fail(ErrorKind::value, "the range {} runs backwards", quote(range));
    require_few_names(numbers.size() + (last - first + 1));
    for (std::uint64_t number = first; number <= last; ++number) {
      numbers.push_back(fmt::format("{:0{}}", number, low.size()));
    }
  }
  return numbers;
}

/// Each of `names` followed by each of `endings`.
void append_each(std::vector<std::string>& names, const std::vector<std::string>& endings) {
  require_few_names(names.size() * endings.size());
  std::vector<std::string> longer;
  for (const std::string& name : names) {
    for (const std::string& ending : endings) {
      if (name.size() + ending.size() > longest_hostlist_name) {
        fail(ErrorKind::value, "a name is longer than {} bytes", longest_hostlist_name);
      }
      longer.push_back(name + ending);
    }
  }
  names = std::move(longer);
}

/// Takes what comes before the next comma outside brackets off `text`, with that comma, and expands it.
std::vector<std::string> take_host_pattern(std::string_view& text) {
  std::vector<std::string> names{""};
  for (;;) {
    const std::size_t mark = std::min(text.find_first_of("[],"), text.size());
    append_each(names, {std::string(text.substr(0, mark))});
    text.remove_prefix(mark);
    if (text.starts_with(']')) fail(ErrorKind::value, "a ] has no [ before it");
    if (!text.starts_with('[')) break;
    const std::size_t close = text.find(']');
    if (close == std::string_view::npos) fail(ErrorKind::value, "a [ has no ] after it");
    append_each(names, numbers_in_brackets(text.substr(1, close - 1)));
    text.remove_prefix(close + 1);
  }
  if (!text.empty()) text.remove_prefix(1);
  return names;
}

struct NumberedHost {
  std::string_view stem;
  std::string_view digits;  ///< empty if the name does not end in a number

  explicit NumberedHost(std::string_view name) : stem(name) {
    const std::size_t start = name.find_last_not_of(decimal_digits) + 1;
    if (name.size() - start > most_host_digits) return;
    stem = name.substr(0, start);
    digits = name.substr(start);
  }
  auto order() const { return std::tuple(stem, digits.size(), digits); }
};

/// "1-3,07" for hosts of one stem, in order.
std::string ranges_of_hosts(std::span<const NumberedHost> hosts) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < hosts.size(); first = ++last) {
    const std::string_view low = hosts[first].digits;
    while (last + 1 < hosts.size() &&
           hosts[last + 1].digits == fmt::format("{:0{}}", host_number(hosts[last].digits) + 1, low.size())) {
      ++last;
    }
    ranges.push_back(last == first ? std::string(low) : fmt::format("{}-{}", low, hosts[last].digits));
  }
  return join(ranges, ",");
}

}  // namespace

bool is_hostlist(std::string_view text) { return text.find_first_of("[],") != std::string_view::npos; }

std::vector<std::string> expand_hostlist(std::string_view text) {
  return within(fmt::format("hostlist {}", quote(text)), [&] {
    std::vector<std::string> names;
    std::unordered_set<std::string> seen;
    std::size_t count = 0;
    for (std::string_view rest = text; !rest.empty();) {
      const auto expanded = take_host_pattern(rest);
      require_few_names(count += expanded.size());
      for (const std::string& name : expanded) {
        if (!trim(name).empty() && seen.emplace(trim(name)).second) names.emplace_back(trim(name));
      }
    }
    if (names.empty()) fail(ErrorKind::value, "it has no names");
    return names;
  });
}

std::string compress_hostlist(std::vector<std::string> names) {
  std::ranges::sort(names, {}, [](const std::string& name) { return NumberedHost(name).order(); });
  names.erase(std::ranges::unique(names).begin(), names.end());
  const std::vector<NumberedHost> hosts(names.begin(), names.end());
  std::vector<std::string> patterns;
  for (std::size_t first = 0, end = 1; first < hosts.size(); first = end++) {
    while (end < hosts.size() && !hosts[first].digits.empty() && hosts[end].stem == hosts[first].stem) ++end;
    const auto group = std::span(hosts).subspan(first, end - first);
    patterns.push_back(group.size() == 1 ? names[first] : fmt::format("{}[{}]", group[0].stem, ranges_of_hosts(group)));
  }
  return join(patterns, ",");
}

}  // namespace ibsh
