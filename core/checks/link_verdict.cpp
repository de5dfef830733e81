#include "checks/link_verdict.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checks/ber.h"
#include "checks/flaps.h"
#include "readings/link_down.h"
#include "readings/link_state.h"
#include "readings/module.h"

namespace ibsh::checks {
namespace {

using model::PortRef;
using readings::Module;
using readings::ModuleFault;

/// One thing that an end shows, and what would follow from it alone.
struct Sign {
  /// The better it places the fault, the earlier.
  enum class Rank : std::uint8_t { module, light, errors, flaps };
  Rank rank;
  PortRef at;
  std::optional<std::size_t> lane;
  std::string evidence;
  std::string conclusion;
  std::string action;
};

bool is_transceiver_at(const model::Fabric& fabric, PortRef at) {
  const auto* plugged = model::row_at<Module>(fabric, at);
  return plugged != nullptr && plugged->is_transceiver();
}

std::string replacement_at(const model::Fabric& fabric, PortRef at) {
  return is_transceiver_at(fabric, at) ? "swap the module at " + fabric.label(at) : "swap the cable";
}

std::string mending_of_path(const model::Fabric& fabric, PortRef at) {
  return is_transceiver_at(fabric, at) ? "clean the fibre's connectors at both ends; then swap the fibre"
                                       : "reseat both ends; then swap the cable";
}

Sign module_sign(const model::Fabric& fabric, PortRef at, const ModuleFault& fault) {
  using Kind = ModuleFault::Kind;
  const std::string here = fabric.label(at);
  Sign sign{Sign::Rank::module,
            at,
            fault.lanes.size() == 1 ? std::optional(fault.lanes.front()) : std::nullopt,
            fmt::format("{}: the module {}", here, fault.words),
            fmt::format("the module at {} is failing", here),
            "reseat it; then " + replacement_at(fabric, at)};
  if (fault.kind == Kind::hot || fault.kind == Kind::cold) {
    sign.conclusion = fmt::format("the module at {} is too {}", here, fault.kind == Kind::hot ? "hot" : "cold");
    sign.action = "if its neighbours are too, look at the airflow; else " + replacement_at(fabric, at);
  } else if (fault.kind == Kind::low_output || fault.kind == Kind::high_output || fault.kind == Kind::bias) {
    sign.conclusion = fmt::format("a laser at {} is failing", here);
    sign.action = replacement_at(fabric, at);
  } else if (fault.kind == Kind::low_light) {
    sign.rank = Sign::Rank::light;
    sign.conclusion = "light is lost on its way to " + here;
    sign.action = mending_of_path(fabric, at);
  } else if (fault.kind == Kind::high_light) {
    sign.rank = Sign::Rank::light;
    sign.conclusion = fmt::format("the light that reaches {} is too strong", here);
    sign.action = "see that both ends have the same kind of module; then swap the far one";
  } else if (fault.kind == Kind::flagged) {
    sign.rank = Sign::Rank::flaps;
    sign.conclusion = fmt::format("the module at {} has had an alarm since its flags were last read", here);
    sign.action = "read the flags again; if they are back, " + replacement_at(fabric, at);
  }
  return sign;
}

/// How far a lane's light is below that of the brightest.
double shortfall_of(const Module* plugged, std::size_t lane) {
  if (plugged == nullptr || lane >= plugged->rx_dbm.size() || !plugged->rx_dbm[lane]) return 0;
  return *std::ranges::max(plugged->rx_dbm) - *plugged->rx_dbm[lane];
}

Sign error_sign(const model::Fabric& fabric, PortRef at, const BerJudgement& judged, bool is_both_ways) {
  constexpr double telling_decibels = 3;
  const std::string here = fabric.label(at);
  Sign sign{Sign::Rank::errors,
            at,
            {},
            fmt::format("{}: {}", here, describe_excess(judged)),
            is_both_ways ? "the signal is poor in both directions, which points to the cable"
                         : fmt::format("the signal into {} is poor", here),
            mending_of_path(fabric, at)};
  const auto* histogram = model::row_at<readings::FecHistogram>(fabric, at);
  if (histogram != nullptr && histogram->most_correctable > 0 && histogram->most_seen() >= histogram->most_correctable)
    sign.evidence += "; FEC has no margin left";
  const auto odd =
      rate_of(fabric, {at, at}).width == wire::widths.front().code ? std::nullopt : odd_lane(judged.counted);
  if (!odd) return sign;
  sign.lane = odd->first;
  sign.evidence += fmt::format("; lane {} has {:.0f} times the errors of any other", odd->first, odd->second);
  sign.conclusion = fmt::format("lane {} into {} is bad", odd->first, here);
  if (const double shortfall = shortfall_of(model::row_at<Module>(fabric, at), odd->first);
      shortfall >= telling_decibels) {
    sign.evidence += fmt::format(", and {:.1f} dB less light", shortfall);
  } else {
    sign.action = fmt::format("reseat the plug at {}, and at the far end; then {}", here, replacement_at(fabric, at));
  }
  return sign;
}

std::vector<Sign> signs_on(const model::Fabric& fabric, const Options& options, PortRef at) {
  const PortRef peer = fabric.port(at).peer.value_or(at);
  std::vector<Sign> signs;
  std::vector<std::pair<PortRef, BerJudgement>> bad_ends;
  for (const PortRef end : std::set{at, peer}) {
    if (const auto* plugged = model::row_at<Module>(fabric, end)) {
      for (const ModuleFault& fault : faults_of(*plugged)) signs.push_back(module_sign(fabric, end, fault));
    }
    if (auto judged = judge_ber(fabric, options, end); judged && judged->severity)
      bad_ends.emplace_back(end, std::move(*judged));
  }
  if (bad_ends.size() == 2 && bad_ends[1].second.excess > bad_ends[0].second.excess)
    std::swap(bad_ends[0], bad_ends[1]);
  for (const auto& [end, judged] : bad_ends) signs.push_back(error_sign(fabric, end, judged, bad_ends.size() > 1));
  const auto flaps = judge_flaps(fabric, options, {at, peer});
  if (flaps && flaps->severity != Severity::info) {
    signs.push_back({Sign::Rank::flaps,
                     flaps->at,
                     {},
                     fmt::format("{}: {}", fabric.label(flaps->at), flaps->words),
                     "the link flaps",
                     mending_of_path(fabric, flaps->at)});
  }
  std::ranges::stable_sort(signs, {}, &Sign::rank);
  return signs;
}

/// The conclusion and the action that follow from the reason alone.
std::pair<std::string, std::string> outcome_of(readings::DownCause cause) {
  using enum readings::DownCause;
  switch (cause) {
    case peer_restart:
      return {"its peer restarted, which is no fault of the link", "wait for the peer, or look at its console"};
    case peer_command:
      return {"a command at its peer took it down, which is no fault", "enable the far port, or load its driver"};
    case command: return {"a command took it down, which is no fault", "see that both ends enable a common rate"};
    case unplugged: return {"the cable was unplugged", "plug it in at both ends"};
    case module: return {"its module failed", "reseat the module; then swap it"};
    case link_layer: return {"its firmware took it down", "look at `ib sensors`, and at the far end's driver and log"};
    case none: return {};
    default: return {"a fault took it down", ""};
  }
}

std::vector<std::string> unread_ends(const model::Fabric& fabric, PortRef at) {
  std::vector<std::string> ends;
  for (const PortRef end : std::set{at, fabric.port(at).peer.value_or(at)}) {
    const auto* errors = model::row_at<readings::BitErrors>(fabric, end);
    if (errors == nullptr || !errors->effective_errors) {
      ends.push_back(fabric.label(end) + ": its bit errors are not known");
    } else if (model::row_at<Module>(fabric, end) == nullptr) {
      ends.push_back(fabric.label(end) + ": its module is not known");
    }
  }
  if (!fabric.port(at).peer) ends.emplace_back("the far end does not answer");
  return ends;
}

/// What the checks that need no vendor's register find on this link.
std::vector<Finding> plain_findings(const model::Fabric& fabric, Options options, PortRef at) {
  for (const std::string& code : built_in_codes()) options.skipped.insert(code);
  for (const char* code : {"port_state", "link_width", "link_speed", "port_errors", "counter_saturated"})
    options.skipped.erase(code);
  std::vector<Finding> findings = run_checks(fabric, options);
  std::erase_if(findings, [&](const Finding& finding) {
    if (!finding.at || !finding.at->port || finding.severity == Severity::info) return true;
    const PortRef place{finding.at->node, *finding.at->port};
    return place != at && place != fabric.port(at).peer;
  });
  return findings;
}

}  // namespace

std::string_view to_string(LinkVerdict::State state) {
  constexpr std::array<std::string_view, 4> names{"ok", "suspect", "down", "unknown"};
  return names.at(static_cast<std::size_t>(state));
}

std::optional<LinkVerdict> physical_verdict(const model::Fabric& fabric, const Options& options, PortRef at) {
  const std::vector<Sign> signs = signs_on(fabric, options, at);
  if (signs.empty()) return std::nullopt;
  const Sign& first = signs.front();
  LinkVerdict verdict{.suspect = first.at, .lane = first.lane, .conclusion = first.conclusion, .action = first.action};
  for (const Sign& sign : signs) verdict.evidence.push_back(sign.evidence);
  return verdict;
}

LinkVerdict down_verdict(const model::Fabric& fabric, PortRef at) {
  using readings::DownCause;
  using readings::LinkState;
  const auto* downs = model::row_at<readings::LinkDown>(fabric, at);
  const auto* state = model::row_at<LinkState>(fabric, at);
  const auto* plugged = model::row_at<Module>(fabric, at);
  const DownCause cause = downs != nullptr ? cause_of(*downs).value_or(DownCause::none) : DownCause::none;
  const std::string here = fabric.label(at);
  LinkVerdict verdict{.state = LinkVerdict::State::down};
  std::tie(verdict.conclusion, verdict.action) = outcome_of(cause);
  if (cause != DownCause::none)
    verdict.evidence.push_back(fmt::format("{}: when it last went down, {}", here, explain(*downs)));
  const auto diagnosis =
      state != nullptr && state->opcode > LinkState::nothing_wrong ? diagnosis_of(*state) : std::nullopt;
  if (diagnosis) verdict.evidence.push_back(fmt::format("{}: its firmware reports: {}", here, *diagnosis));
  const auto& info = fabric.port(at).info;
  if (info && phys_state_of(*info) == wire::PhysState::disabled) {
    verdict.conclusion = "the port is disabled";
    verdict.action = "`ib port enable` brings it back";
    return verdict;
  }
  if (plugged != nullptr && state_of(*plugged) == "empty") {
    if (cause == DownCause::unplugged) return verdict;
    verdict.conclusion = "its cage is empty";
    verdict.action = "plug a cable in, if one belongs there";
    return verdict;
  }
  for (const ModuleFault& fault : plugged != nullptr ? faults_of(*plugged) : std::vector<ModuleFault>()) {
    Sign sign = module_sign(fabric, at, fault);
    verdict.evidence.push_back(std::move(sign.evidence));
    if (verdict.suspect || is_intended(cause) || (sign.rank != Sign::Rank::module && is_dark(*plugged))) continue;
    verdict = {verdict.state, at, sign.lane, sign.conclusion, sign.action, verdict.evidence};
  }
  if (verdict.conclusion.empty() && plugged != nullptr && is_dark(*plugged)) verdict.conclusion = "no light reaches it";
  if (verdict.conclusion.empty()) verdict.conclusion = diagnosis.value_or("");
  if (verdict.action.empty())
    verdict.action = "see that the far end is on and plugged in; " + mending_of_path(fabric, at);
  return verdict;
}

LinkVerdict link_verdict(const model::Fabric& fabric, const Options& options, PortRef at) {
  const model::Port& port = fabric.port(at);
  if (!port.peer && !(port.info && has_link(*port.info))) {
    LinkVerdict verdict = down_verdict(fabric, at);
    if (verdict.conclusion.empty()) verdict.conclusion = "the device does not tell why";
    return verdict;
  }
  std::optional<LinkVerdict> verdict = physical_verdict(fabric, options, at);
  for (const Finding& finding : plain_findings(fabric, options, at)) {
    const PortRef place{finding.at->node, *finding.at->port};
    if (!verdict)
      verdict = {.suspect = place, .conclusion = "`ib check` reports " + finding.code, .action = finding.hint};
    verdict->evidence.push_back(fmt::format("{}: {}", fabric.label(place), finding.message));
  }
  const std::vector<std::string> unread = unread_ends(fabric, at);
  if (!verdict && unread.empty())
    verdict = {.state = LinkVerdict::State::ok, .conclusion = "both ends are within their limits"};
  if (!verdict)
    verdict = {.state = LinkVerdict::State::unknown, .conclusion = "no fault shows, but not all was examined"};
  verdict->evidence.insert(verdict->evidence.end(), unread.begin(), unread.end());
  return *verdict;
}

}  // namespace ibsh::checks
