#include "model/shape/analogy.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace ibsh::model {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Runs of digits, and the runs between them.
std::vector<std::string> runs_in(std::string_view name) {
  std::vector<std::string> runs;
  while (!name.empty()) {
    const bool is_number = decimal_digits.find(name.front()) != std::string_view::npos;
    const auto run =
        name.substr(0, is_number ? name.find_first_not_of(decimal_digits) : name.find_first_of(decimal_digits));
    runs.emplace_back(run);
    name.remove_prefix(run.size());
  }
  return runs;
}

bool is_small_number(std::string_view run) {
  return run.size() < 9 && run.find_first_not_of(decimal_digits) == std::string_view::npos;
}

}  // namespace

std::optional<std::string> name_by_analogy(std::string_view from, std::string_view to, std::string_view known) {
  const auto before = runs_in(from);
  const auto after = runs_in(to);
  const auto base = runs_in(known);
  if (from == to || before.size() != base.size() || after.size() != base.size()) return std::nullopt;
  std::string name;
  for (std::size_t i = 0; i < base.size(); ++i) {
    if (before[i] == after[i]) {
      name += base[i];
      continue;
    }
    if (!is_small_number(before[i]) || !is_small_number(after[i]) || !is_small_number(base[i])) return std::nullopt;
    const int number = std::stoi(base[i]) + std::stoi(after[i]) - std::stoi(before[i]);
    if (number < 0) return std::nullopt;
    const bool is_padded = std::ranges::any_of(std::array{before[i], after[i], base[i]},
                                               [](const std::string& run) { return run.size() > 1 && run[0] == '0'; });
    name += fmt::format("{:0{}}", number, is_padded ? base[i].size() : 1);
  }
  return name;
}

}  // namespace ibsh::model
