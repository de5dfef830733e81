#include "checks/physical.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checks/ber.h"
#include "checks/family.h"
#include "checks/flaps.h"
#include "checks/link_verdict.h"
#include "checks/scope.h"
#include "model/traits.h"
#include "readings/down_port.h"
#include "readings/link_down.h"
#include "readings/link_state.h"
#include "readings/module.h"

namespace ibsh::checks {
namespace {

using model::PortRef;
using readings::Module;

/// Each linked port once, and its peer with it; a port whose peer is silent stands for both.
std::vector<model::Link> cables_in(const model::Fabric& fabric) {
  std::vector<model::Link> cables = fabric.links();
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      if (!fabric.port({id, number}).peer) cables.push_back({{id, number}, {id, number}});
    }
  }
  std::erase_if(cables, [&](const model::Link& link) {
    return is_aggregation_node(fabric.nodes[link.a.node]) || is_aggregation_node(fabric.nodes[link.b.node]);
  });
  return cables;
}

bool is_disabled_at(const model::Fabric& fabric, PortRef at) {
  return phys_state_of(*fabric.port(at).info) == wire::PhysState::disabled;
}

std::vector<PortRef> unlinked_ports(const model::Fabric& fabric) {
  std::vector<PortRef> ports;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (unsigned number = 1; number <= fabric.nodes[id].port_count(); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const auto& info = fabric.port(at).info;
      if (info && !has_link(*info)) ports.push_back(at);
    }
  }
  return ports;
}

bool has_module_fault(const model::Fabric& fabric, PortRef at) {
  const auto* plugged = model::row_at<Module>(fabric, at);
  return plugged != nullptr && !fault_of(*plugged).empty();
}

/// The unused half of a twin-port module is dark, and may have its lasers off.
bool shares_its_module(const model::Fabric& fabric, PortRef at, const Module& plugged) {
  return std::ranges::any_of(fabric.nodes[at.node].linked_ports(), [&](PortNumber number) {
    const auto* other = model::row_at<Module>(fabric, {at.node, number});
    if (other == nullptr) return false;
    return other->cage && plugged.cage ? other->cage == plugged.cage : other->serial == plugged.serial;
  });
}

bool has_lost_a_link(const model::Fabric& fabric, PortRef at) {
  const auto* row = model::row_at<readings::DownPort>(fabric, at);
  return row != nullptr && row->was_up();
}

std::string hint_at(const model::Fabric& fabric, const Options& options, PortRef at) {
  const LinkVerdict verdict = physical_verdict(fabric, options, at).value_or(LinkVerdict{});
  if (verdict.action.empty()) return "if it drops again, see `ib link NODE/PORT`";
  return fmt::format("{}: {}. `ib link NODE/PORT` shows both ends", verdict.conclusion, verdict.action);
}

/// Puts what the ends of one cable show into one finding, at the first end that shows anything.
void add_to_cable(const model::Fabric& fabric, std::optional<Finding>& finding, PortRef at, Severity severity,
                  std::string code, const std::string& words) {
  if (!finding) {
    finding = at_cable(fabric, at, severity, std::move(code), words, "");
    return;
  }
  finding->severity = std::min(finding->severity, severity);
  finding->message += fmt::format("; at {}, {}", fabric.label(at), words);
}

/// A module in a port that is off may be dark, and have its lasers off too.
bool is_about_light(readings::ModuleFault::Kind kind) {
  using enum readings::ModuleFault::Kind;
  return kind == low_light || kind == low_output || kind == bias || kind == flagged;
}

void add_module_faults(const model::Fabric& fabric, PortRef at, std::optional<Finding>& finding,
                       bool is_off_on_purpose = false) {
  const auto* plugged = model::row_at<Module>(fabric, at);
  if (plugged == nullptr) return;
  std::vector<std::string> words;
  bool is_alarm = false;
  for (const readings::ModuleFault& fault : faults_of(*plugged)) {
    if (is_off_on_purpose && is_about_light(fault.kind)) continue;
    words.push_back(fault.words);
    is_alarm |= fault.is_alarm;
  }
  if (words.empty()) return;
  add_to_cable(fabric, finding, at, is_alarm ? Severity::error : Severity::warning, "module",
               "the module " + join(words, "; it "));
}

std::optional<Finding> waiting_module(const model::Fabric& fabric, const Options& options, PortRef at) {
  const auto* plugged = model::row_at<Module>(fabric, at);
  if (!has_module_fault(fabric, at) || shares_its_module(fabric, at, *plugged)) return std::nullopt;
  const bool is_disabled = is_disabled_at(fabric, at);
  const bool reports_port_down = !options.skipped.contains("port_down");
  if (reports_port_down && !is_disabled && has_lost_a_link(fabric, at)) return std::nullopt;
  const auto* downs = model::row_at<readings::LinkDown>(fabric, at);
  const bool is_off = is_disabled || (reports_port_down && downs != nullptr && !explain(*downs).empty());
  std::optional<Finding> finding;
  add_module_faults(fabric, at, finding, is_off);
  if (!finding) return std::nullopt;
  finding->severity = Severity::warning;
  finding->message = "has no link, and " + finding->message;
  finding->hint = is_off ? "take the module out, or swap it before the port is used again"
                         : down_verdict(fabric, at).action + ". If the port is spare, `ib port disable` it";
  return finding;
}

}  // namespace

model::Topics topics_of_suspects() {
  return {readings::LinkDown::topic, readings::LinkState::topic, readings::FecHistogram::topic, Module::topic};
}

std::set<PortRef> suspect_ports(const model::Fabric& fabric, const Options& options) {
  const auto wants = [&](std::string_view code) { return !options.skipped.contains(code); };
  const auto has_errors = [&](PortRef at) {
    const auto judged = wants("ber") ? judge_ber(fabric, options, at, InDoubt::strict) : std::nullopt;
    return judged && judged->severity;
  };
  std::set<PortRef> ports;
  for (const model::Link& link : cables_in(fabric)) {
    if (has_errors(link.a) || has_errors(link.b) || (wants("link_flap") && may_flap(fabric, options, link)) ||
        has_module_fault(fabric, link.a) || has_module_fault(fabric, link.b))
      ports.insert({link.a, link.b});
  }
  for (const PortRef at : unlinked_ports(fabric)) {
    if ((has_lost_a_link(fabric, at) && !is_disabled_at(fabric, at)) || waiting_module(fabric, options, at))
      ports.insert(at);
  }
  const model::Coverage errors(fabric, readings::BitErrors::topic);
  const model::Coverage modules(fabric, Module::topic);
  std::erase_if(ports, [&](PortRef at) {
    const auto is_missing = [&](const model::Coverage& coverage) {
      const model::Status status = coverage.status_of({at.node, 0});
      return status == model::Status::unsupported || status == model::Status::unanswered;
    };
    return is_missing(errors) && (is_missing(modules) || samples_of(fabric, Module::topic) == nullptr);
  });
  return ports;
}

std::string unexamined_ports_in(const model::Fabric& fabric, const Scope* scope) {
  const auto count_without = [&](const model::Topic& topic) {
    const model::Coverage coverage(fabric, topic);
    std::size_t count = 0;
    for (const model::Link& link : cables_in(fabric)) {
      for (const PortRef end : std::set{link.a, link.b}) {
        if (scope != nullptr && !scope->has(end)) continue;
        const model::Status status = coverage.status_of(end);
        count += status == model::Status::unsupported || status == model::Status::unanswered ? 1 : 0;
      }
    }
    return count;
  };
  const std::size_t errors = count_without(readings::BitErrors::topic);
  const std::size_t modules = count_without(Module::topic);
  if (errors == 0 && modules == 0) return "";
  if (errors == modules) return fmt::format("Bit errors and modules were not examined at {}.", counted(errors, "port"));
  if (errors == 0) return fmt::format("Modules were not examined at {}.", counted(modules, "port"));
  return fmt::format("Bit errors were not examined at {}{}.", counted(errors, "port"),
                     modules > 0 ? fmt::format(", and modules at {}", modules) : "");
}

void add_down_reason(const model::Fabric& fabric, Finding& finding) {
  const PortRef at{finding.at->node, finding.at->port.value_or(0)};
  const LinkVerdict verdict = down_verdict(fabric, at);
  if (verdict.conclusion.empty()) return;
  // The finding says that already.
  if (!is_disabled_at(fabric, at)) finding.message += "; " + verdict.conclusion;
  const auto* downs = model::row_at<readings::LinkDown>(fabric, at);
  const auto cause = downs != nullptr ? cause_of(*downs) : std::nullopt;
  if (cause && cause != readings::DownCause::none && cause != readings::DownCause::unplugged && !is_intended(*cause))
    finding.message += ": " + explain(*downs);
  finding.hint = verdict.action;
}

void check_bit_errors(const model::Fabric& fabric, const Options& options, Findings& out) {
  std::multimap<double, Finding, std::greater<>> worst_first;
  for (const model::Link& link : cables_in(fabric)) {
    std::multimap<double, std::pair<PortRef, BerJudgement>, std::greater<>> ends;
    for (const PortRef end : std::set{link.a, link.b}) {
      if (const auto judged = judge_ber(fabric, options, end); judged && judged->severity)
        ends.emplace(judged->excess, std::pair(end, *judged));
    }
    std::optional<Finding> finding;
    for (const auto& [excess, end] : ends)
      add_to_cable(fabric, finding, end.first, *end.second.severity, "ber", describe_excess(end.second));
    if (!finding) continue;
    finding->hint = hint_at(fabric, options, link.a);
    worst_first.emplace(ends.begin()->first, std::move(*finding));
  }
  for (auto& entry : worst_first) out.push_back(std::move(entry.second));
}

void check_flaps(const model::Fabric& fabric, const Options& options, Findings& out) {
  for (const model::Link& link : cables_in(fabric)) {
    const auto flaps = judge_flaps(fabric, options, link);
    if (!flaps) continue;
    out.push_back(at_cable(fabric, flaps->at, flaps->severity, "link_flap", flaps->words,
                           hint_at(fabric, options, link.a) + ", and `ib counters NODE/PORT -clear` starts afresh"));
  }
}

void check_modules(const model::Fabric& fabric, const Options& options, Findings& out) {
  for (const model::Link& link : cables_in(fabric)) {
    if (!has_module_fault(fabric, link.a) && !has_module_fault(fabric, link.b)) continue;
    const PortRef first = physical_verdict(fabric, options, link.a)->suspect.value_or(link.a);
    std::optional<Finding> finding;
    add_module_faults(fabric, first, finding);
    if (link.a != link.b) add_module_faults(fabric, first == link.a ? link.b : link.a, finding);
    finding->hint = hint_at(fabric, options, link.a);
    out.push_back(std::move(*finding));
  }
  Findings waiting;
  for (const PortRef at : unlinked_ports(fabric)) {
    if (auto finding = waiting_module(fabric, options, at)) waiting.push_back(std::move(*finding));
  }
  add_folded(fabric, std::move(waiting), "port", out);
}

}  // namespace ibsh::checks
