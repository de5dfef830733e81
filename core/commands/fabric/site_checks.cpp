#include "commands/fabric/site_checks.h"

#include "base/text.h"
#include "commands/fabric/fabric_rows.h"
#include "model/reading.h"
#include "model/target.h"
#include "readings/counters.h"
#include "readings/firmware.h"

namespace ibsh::commands {
namespace {

using checks::Finding;
using checks::Severity;

Record facts_of(const model::Fabric& fabric) {
  const Value plain_nodes = node_rows(fabric);
  List nodes;
  List counters;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    Record row = *(*plain_nodes.as<List>())[nodes.size()].as<Record>();
    row.push_back({"device_id", node.device_id});
    if (const auto* firmware = model::row_at<readings::Firmware>(fabric, {id}))
      row.insert(row.end(), {{"psid", firmware->psid}, {"version", to_string(firmware->version)}});
    nodes.emplace_back(std::move(row));
    for (const PortNumber number : node.linked_ports()) {
      if (const auto* read = model::row_at<readings::Counters>(fabric, {id, number}))
        counters.emplace_back(
            to_record(fabric, samples_of(fabric, readings::Counters::topic)->reading(), {id, number}, read));
    }
  }
  return {{"nodes", std::move(nodes)}, {"links", link_rows(fabric)}, {"counters", std::move(counters)}};
}

Severity parse_severity(std::string_view word) {
  for (const Severity severity : {Severity::error, Severity::warning, Severity::info}) {
    if (word == to_string(severity)) return severity;
  }
  fail(ErrorKind::value, "{} is no severity: use error, warning or info", quote(word));
}

Finding make_finding(const model::Fabric& fabric, const std::string& code, const std::vector<std::string>& words) {
  Finding finding{parse_severity(words[0]), code, {}, {}, printable(words[2]), printable(words[3])};
  if (words[1].empty()) return finding;
  const model::Match match = model::resolve(fabric, model::Target::parse(words[1]));
  finding.at = match.node;
  finding.at->port = match.port;
  if (match.port) finding.peer = fabric.port({match.node, *match.port}).peer;
  return finding;
}

void run_site_check(SiteScript& script, const std::string& code, const model::Fabric& fabric,
                    std::vector<Finding>& out) {
  try {
    script.run(code, [&](const std::vector<std::string>& words) { out.push_back(make_finding(fabric, code, words)); });
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    out.push_back({Severity::warning,
                   "incomplete",
                   {},
                   {},
                   fmt::format("the site check {} failed: {}", code, printable(error.what())),
                   "mend it; what could not be read has no key in a row, so use `dict exists`"});
  }
}

}  // namespace

SiteChecks::SiteChecks(Session& session, std::span<const std::string> paths) {
  const std::vector<std::string> built_in = checks::built_in_codes();
  for (const std::string& path : paths) {
    const TextFile file = TextFile::read(path);
    scripts_.push_back(within(file.name, [&] { return session.load_site_script(file); }));
    const std::vector<std::string> declared = scripts_.back()->codes();
    if (declared.empty()) fail(ErrorKind::file, "{} declares no check: write `check CODE {{BODY}}`", file.name);
    for (const std::string& code : declared) {
      if (std::ranges::count(built_in, code) > 0)
        fail(ErrorKind::file, "{}: {} is the code of a built-in check", file.name, code);
      if (std::ranges::count(codes_, code) == 0) codes_.push_back(code);
    }
  }
}

void SiteChecks::run(const model::Fabric& fabric, const checks::Options& options, std::vector<Finding>& out) const {
  const Record facts = facts_of(fabric);
  for (const auto& script : scripts_) {
    script->show(facts);
    for (const std::string& code : script->codes()) {
      if (!options.skipped.contains(code)) run_site_check(*script, code, fabric, out);
    }
  }
  std::ranges::stable_sort(out, {}, &Finding::severity);
}

}  // namespace ibsh::commands
