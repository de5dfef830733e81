#include <fmt/format.h>

#include "checks/family.h"

namespace ibsh::checks {
namespace {

Finding lossy(const model::Fabric& fabric, const model::Loss& loss) {
  const std::string count = fmt::format("{} of {} probes", loss.lost, loss.sent);
  const auto finding = [&](std::string message, std::string hint) {
    return at_cable(fabric, loss.at, Severity::error, "lossy_link", std::move(message), std::move(hint));
  };
  if (loss.is_whole_node && loss.at == fabric.origin)
    return finding(fmt::format("the local port itself lost {}", count),
                   "try a longer -t; then look at this host's adapter");
  if (loss.is_whole_node) {
    return finding(
        fmt::format("{} lost {}, and loses them on other links too", label(fabric, loss.at.node), count),
        "the node is at fault, not one cable: try a longer -t, then look at its load, temperature and power");
  }
  if (loss.lost == loss.sent)
    return finding(fmt::format("lost all {} probes, though it read as up", loss.sent),
                   "it may just have gone down: check again");
  return finding(fmt::format("lost {}", count), "reseat or replace the cable; if that does not help, suspect the node");
}

}  // namespace

void check_reach(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  const std::size_t first = out.size();
  for (const model::Loss& loss : fabric.losses) out.push_back(lossy(fabric, loss));
  sort_by_place(fabric, std::span(out).subspan(first));
}

}  // namespace ibsh::checks
