// The last line of a check, without which "No findings" would claim too much.

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/codes.h"
#include "checks/family.h"

namespace ibsh::checks {
namespace {

/// With the option that would add it, if that is what it lacks.
std::string unexamined_area(Area area, const Options& options) {
  if (area == Area::qos && !options.judges_qos) return "QoS (add -all)";
  if (area == Area::changes && options.baseline == nullptr) return "changes (add -since)";
  return std::string(to_string(area));
}

}  // namespace

std::string extent_of_checks(const model::Fabric& fabric, const Options& options) {
  struct Split {
    std::vector<std::string> done;
    std::vector<std::string> undone;
  };
  const std::set<std::string_view> examined = codes_examined(fabric, options);
  std::map<Area, Split> areas;
  for (const Code& code : all_codes()) {
    if (code.area == Area::none) continue;
    Split& split = areas[code.area];
    (examined.contains(code.name) ? split.done : split.undone).emplace_back(code.name);
  }
  Split all;
  for (const auto& [area, split] : areas) {
    if (split.done.empty()) {
      all.undone.push_back(unexamined_area(area, options));
    } else if (split.done.size() > split.undone.size()) {
      all.done.emplace_back(to_string(area));
      std::ranges::copy(split.undone, std::back_inserter(all.undone));
    } else {
      std::ranges::copy(split.done, std::back_inserter(all.done));
      all.undone.push_back(fmt::format("{} otherwise", to_string(area)));
    }
  }
  if (options.skipped.size() > all_codes().size() / 2 || fabric.topics.empty()) all.undone = {"everything else"};
  if (!fabric.gaps.empty() || !fabric.unread.empty()) all.undone.emplace_back("what could not be read");
  const auto list = [](const std::vector<std::string>& words) { return words.empty() ? "nothing" : join(words, ", "); };
  return fmt::format("Examined: {}. Not examined: {}.", list(all.done), list(all.undone));
}

}  // namespace ibsh::checks
