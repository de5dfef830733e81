#include "report/exposition.h"

#include <fmt/format.h>

#include "base/cells.h"
#include "report/wording.h"

namespace ibsh::report {

std::string Exposition::labels(const Record& record) {
  std::string out;
  for (const auto& [key, value] : record) {
    if (value.is_unknown()) continue;
    out += fmt::format("{}{}=\"{}\"", out.empty() ? "" : ",", key,
                       escaped(cell_text(value, ""), {{'\\', "\\\\"}, {'"', "\\\""}}));
  }
  return out;
}

std::string Exposition::joined(const std::string& first, const Record& more) {
  const std::string rest = labels(more);
  return rest.empty() ? first : first + ',' + rest;
}

void Exposition::add(const std::string& name, std::string_view help, std::string_view labels, const Value& value) {
  if (value.is_unknown()) return;
  std::string& family = families_[name];
  if (family.empty())
    family =
        fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, name.ends_with("_total") ? "counter" : "gauge");
  family += name;
  if (!labels.empty()) fmt::format_to(std::back_inserter(family), "{{{}}}", labels);
  fmt::format_to(std::back_inserter(family), " {}\n", cell_text(value, ""));
}

std::string Exposition::text() const {
  std::string out;
  for (const auto& [name, family] : families_) out += family;
  return out;
}

}  // namespace ibsh::report
