#include "commands/fabric/checkup.h"

#include "base/text.h"
#include "checks/physical.h"
#include "checks/scope.h"
#include "checks/silence.h"
#include "commands/fabric/finding_rows.h"
#include "commands/fabric/site_checks.h"
#include "commands/history/past.h"
#include "commands/phy/examine.h"
#include "commands/source.h"
#include "readings/bit_errors.h"
#include "readings/counters.h"
#include "readings/firmware.h"
#include "readings/module.h"

namespace ibsh::commands {
namespace {

using checks::Finding;
using model::Fabric;
using Codes = std::set<std::string, std::less<>>;

Codes codes_in(const Arguments& arguments, std::string_view option, std::span<const std::string> known) {
  Codes codes;
  for (const std::string& text : arguments.values(option)) {
    for (const std::string_view word : split_list(text)) codes.insert(checks::known_code(word, known));
  }
  if (codes.empty() && option == "only" && arguments.has(option))
    fail(ErrorKind::usage, "-only needs at least one code");
  return codes;
}

Fabric load_baseline(Session& session, const std::string& path) {
  Fabric baseline = load_fabric(session, path);
  if (!baseline.topics.contains(readings::Counters::topic) || !baseline.taken_at)
    fail(ErrorKind::file, "{} has no counters: -since needs a file from `ib snapshot`", printable(path));
  return baseline;
}

/// Everything that the options say, read before the first MAD is sent.
struct Plan {
  Plan(Session& session, const Arguments& arguments) {
    if (arguments.has("interval") && (arguments.has("since") || arguments.has("from") || arguments.has("at")))
      fail(ErrorKind::usage, "-interval reads the fabric twice, so it does not go with -since, -at or -from");
    std::vector<std::string> codes = checks::built_in_codes();
    if (arguments.has("site"))
      std::ranges::copy(site.emplace(session, arguments.values("site")).codes(), std::back_inserter(codes));
    options.skipped = codes_in(arguments, "skip", codes);
    const Codes only = codes_in(arguments, "only", codes);
    for (const std::string& code : codes) {
      if (only.empty() || only.contains(code) || options.skipped.contains(code)) continue;
      (tells_of_gaps(code) ? unlisted : options.skipped).insert(code);
    }
    if (site && std::ranges::any_of(site->codes(), [&](const auto& code) { return !options.skipped.contains(code); }))
      options.further_topics = {readings::Counters::topic, readings::Firmware::topic};
    options.names = &session.names();
    options.judges_qos = arguments.has("qos") || arguments.has("all") || only.contains("vl_mismatch");
    if (const auto rate = arguments.option("expect")) options.expected = wire::parse_rate(*rate);
    read_limits(arguments, options);
    for (const std::string& path : arguments.values("silence")) silence.add(TextFile::read(path), codes);
    interval = interval_in(arguments, 0.001, 86400);
    detail = detail_in(session, arguments, arguments.has("all") ? readings::Depth::full : readings::Depth::glance);
    if (const auto path = arguments.option("since")) baseline = load_baseline(session, *path);
  }

  checks::Options options;
  Codes unlisted;  ///< left out by -only, and so reported as problems
  checks::Silence silence;
  std::optional<SiteChecks> site;
  std::optional<std::chrono::milliseconds> interval;
  std::optional<Fabric> baseline;
  readings::Detail detail;
};

Fabric read_for(Session& session, const Arguments& arguments, Plan& plan, readings::Detail detail) {
  const model::Topics topics = checks::topics_for(plan.options);
  Fabric fabric = fabric_for(session, arguments, topics, detail);
  if (plan.baseline && !fabric.taken_at) fail(ErrorKind::usage, "-since needs counters, and a topology file has none");
  if (plan.baseline && plan.baseline->taken_at > fabric.taken_at)
    fail(ErrorKind::value,
         "the -since snapshot is newer than what it is compared with: are the files swapped, or is a clock wrong?");
  if (plan.interval && (topics.contains(readings::Counters::topic) || topics.contains(readings::BitErrors::topic))) {
    plan.baseline = fabric;
    session.pause(*plan.interval);
    if (topics.contains(readings::Counters::topic)) refresh_counters(session, fabric);
    refresh_bit_errors(session, fabric);
  }
  return fabric;
}

std::vector<Problem> take_unlisted(const Fabric& fabric, const Codes& unlisted, std::vector<Finding>& findings) {
  std::vector<Problem> problems;
  for (const Finding& finding : findings) {
    // Even a note: checks that were asked for by name must not pass without having run.
    if (unlisted.contains(finding.code)) problems.push_back(to_problem(fabric, finding));
  }
  std::erase_if(findings, [&](const Finding& finding) { return unlisted.contains(finding.code); });
  return problems;
}

std::vector<std::string> caveats_on(const Fabric& fabric, const checks::Options& options, const checks::Scope* scope,
                                    std::size_t silenced) {
  std::vector<std::string> caveats{checks::extent_of_checks(fabric, options)};
  std::ranges::move(checks::unexamined_in(fabric, scope), std::back_inserter(caveats));
  if (silenced > 0) caveats.push_back(fmt::format("{} silenced.", counted(silenced, "finding")));
  return caveats;
}

model::Selection select_all(const Fabric& fabric, std::span<const std::string> targets) {
  model::Selection all;
  for (const std::string& target : targets) {
    const model::Selection selection = model::select(fabric, target);
    all.matches.insert(all.matches.end(), selection.matches.begin(), selection.matches.end());
    all.absent.insert(all.absent.end(), selection.absent.begin(), selection.absent.end());
  }
  return all;
}

void narrow_to(const checks::Scope& scope, std::span<const std::string> targets, std::span<const std::string> absent,
               Checkup& checkup) {
  scope.narrow(checkup.findings);
  if (!absent.empty()) checkup.findings.insert(checkup.findings.begin(), checks::absent_hosts(checkup.fabric, absent));
  checkup.extent = fmt::format("the {} and {} of {}", counted(scope.node_count(), "node"),
                               counted(scope.link_count(), "link"), printable(join(targets, " ")));
}

}  // namespace

std::vector<Option> checkup_options() {
  return {{"all", "", "examine all there is, at many more MADs: QoS too, and every module as `ib cable` does"},
          {"expect", "RATE", "report links below this, as in 4xHDR, 4x or HDR"},
          {"interval", "SECONDS", "read the counters twice, and judge only what they count meanwhile"},
          {"since", "SNAPSHOT",
           "report what has gone or moved since this snapshot, and judge only the errors counted since"},
          {"thresholds", "FILE", "the highest counts and bit error rates to let pass, in ibqueryerrors' format"},
          flags_option,
          {"qos", "", "check SL2VL and VL arbitration too, which costs a MAD per pair of switch ports"},
          {"silence", "FILE", "leave out known findings: on each line a code or *, and a node or port", true},
          {"site", "FILE", "run the site's own checks too, from a Tcl file of `check CODE {BODY}`", true},
          {"totals", "", "judge all that the counters hold, even if there is a history"},
          from_option,
          at_option};
}

Checkup run_checkup(Session& session, const Arguments& arguments, std::span<const std::string> targets) {
  Plan plan(session, arguments);
  // Alarms outside the targets' part would be cleared, and never shown.
  Checkup checkup{
      read_for(session, arguments, plan, targets.empty() ? plan.detail : readings::Detail{plan.detail.depth})};
  const Fabric& fabric = checkup.fabric;
  const model::Selection selection = select_all(fabric, targets);
  std::optional<checks::Scope> scope;
  if (!targets.empty()) scope.emplace(fabric, selection.matches);
  if (scope && plan.detail.clears_flags && fabric.topics.contains(readings::Module::topic))
    examine_ports(session, checkup.fabric, scope->ports(), {readings::Module::topic}, plan.detail);
  const bool asks_history = !plan.baseline && !arguments.has("totals") && !arguments.has(from_option.name);
  if (asks_history) plan.baseline = baseline_in_history(session, arguments, fabric);
  if (plan.baseline) plan.options.baseline = &*plan.baseline;
  plan.options.is_baseline_from_history = asks_history;
  // In a topology file nothing was asked, so nothing can have been silent.
  if (fabric.topics.empty() && fabric.gaps.empty() && plan.unlisted.contains("unresponsive"))
    plan.options.skipped.insert("unresponsive");
  examine_suspects(session, arguments, checkup.fabric, plan.options);
  checkup.link_bers = checks::judge_links(fabric, plan.options);
  checkup.findings = checks::run_checks(fabric, plan.options);
  if (plan.site) plan.site->run(fabric, plan.options, checkup.findings);
  if (scope) narrow_to(*scope, targets, selection.absent, checkup);
  checkup.other_gaps = std::ranges::any_of(plan.options.skipped, tells_of_gaps) ? problems_in(fabric)
                                                                                : gaps_among(fabric, checkup.findings);
  checkup.caveats =
      caveats_on(fabric, plan.options, scope ? &*scope : nullptr, plan.silence.apply(fabric, checkup.findings));
  checks::fold_bad_cables(fabric, plan.options, checkup.findings);
  if (asks_history && plan.baseline) checkup.caveats.push_back(caveat_on_baseline(*plan.baseline, fabric));
  checkup.problems = take_unlisted(fabric, plan.unlisted, checkup.findings);
  std::erase_if(checkup.other_gaps, [&](const Problem& gap) { return std::ranges::count(checkup.problems, gap) > 0; });
  return checkup;
}

}  // namespace ibsh::commands
