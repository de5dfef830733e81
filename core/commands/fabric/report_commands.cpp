#include <filesystem>

#include "base/text.h"
#include "commands/fabric/checkup.h"
#include "commands/fabric/comparison.h"
#include "commands/history/past.h"
#include "commands/output_file.h"
#include "commands/source.h"
#include "model/plans/work_list.h"
#include "report/export.h"
#include "report/metrics.h"
#include "report/page.h"
#include "report/slurm.h"

namespace ibsh::commands {
namespace {

void save(const Session& session, const Arguments& arguments, const FileKind& kind, std::string_view text) {
  OutputFile file(session, arguments, arguments.words[0], kind);
  file.write(text);
  file.commit();
}

/// Writes `text` to the command's FILE, or without one returns it.
Result deliver(const Session& session, const Arguments& arguments, const FileKind& kind, std::string text,
               std::vector<Problem> problems) {
  if (!arguments.words.empty()) {
    require_nothing_lost(arguments.words[0], kind, problems);
    save(session, arguments, kind, text);
    return {{}, std::move(problems)};
  }
  // Whoever prints it ends the last line.
  text.pop_back();
  return {std::move(text), std::move(problems)};
}

/// Before the sweep, which may be long.
void check_destination(const Session& session, const Arguments& arguments, const FileKind& kind) {
  if (arguments.words.empty()) return;
  const std::string& path = arguments.words[0];
  require_no_input(path, arguments, {"from", "since", "silence", "thresholds", "site", "plan"});
  const OutputFile trial(session, arguments, path, kind);
}

/// Graphviz and Slurm both skip this line. By it, a later export knows that it loses nothing.
std::string marked_if_partial(std::string text, const model::Fabric& fabric) {
  if (!problems_in(fabric).empty()) text += "# incomplete: part of the fabric was not read, so nodes may be missing\n";
  return text;
}

Result export_for_slurm(Session& session, const Arguments& arguments, const model::Fabric& fabric) {
  report::SlurmTopology topology = report::to_slurm(fabric);
  if (topology.adapters_left_out > 0) {
    session.warn_once(fmt::format("left out {} whose description names no host of its own",
                                  counted(topology.adapters_left_out, "adapter")));
  }
  return deliver(session, arguments, slurm_file, marked_if_partial(std::move(topology.text), fabric),
                 problems_in(fabric));
}

Result export_fabric(Session& session, const Arguments& arguments) {
  const std::string suffix =
      arguments.words.empty() ? "" : lowercase(std::filesystem::path(arguments.words[0]).extension().string());
  const std::string kind =
      lowercase(arguments.option("as").value_or(suffix == ".dot" || suffix == ".gv" ? "dot" : "ibnetdiscover"));
  if (kind != "dot" && kind != "ibnetdiscover" && kind != "slurm")
    fail(ErrorKind::usage, "-as: {} is none of ibnetdiscover, dot and slurm", quote(kind));
  const FileKind& drawing_kind = kind == "dot" ? graph_file : topology_file;
  const FileKind& file_kind = kind == "slurm" ? slurm_file : drawing_kind;
  check_destination(session, arguments, file_kind);
  model::Fabric fabric = fabric_for(session, arguments, {});
  fabric.unread.clear();
  if (kind == "slurm") return export_for_slurm(session, arguments, fabric);
  return deliver(session, arguments, file_kind,
                 kind == "dot" ? marked_if_partial(report::to_dot(fabric), fabric) : report::to_ibnetdiscover(fabric),
                 problems_in(fabric));
}

/// The metrics of one source. If it fails they say so, for a file left as it was would go on looking healthy.
template <class Read, class Write>
std::string metrics_of(Read read, Write write, std::vector<Error>& failures) {
  try {
    const auto source = read();
    return write(&source);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    failures.push_back(error);
    return write(nullptr);
  }
}

Result metrics(Session& session, const Arguments& arguments) {
  const std::vector<std::string> only = arguments.values("only");
  const bool is_elsewhere = session.is_simulated() || arguments.has(from_option.name);
  const bool wants_host = only.empty() ? !is_elsewhere || arguments.has("root") : std::ranges::count(only, "host") > 0;
  const bool wants_fabric = only.empty() || std::ranges::count(only, "fabric") > 0;
  check_destination(session, arguments, metrics_file);

  std::vector<Problem> problems;
  const auto the_fabric = [&] {
    model::Fabric fabric = fabric_for(session, arguments);
    problems = problems_in(fabric);
    return fabric;
  };
  const auto the_host = [&] {
    host::Host host = host::read_sysfs(arguments.option("root").value_or("/"));
    for (const std::string& failure : host.failures) problems.push_back({.message = failure});
    return host;
  };
  std::vector<Error> failures;
  std::string text = wants_fabric ? metrics_of(the_fabric, report::fabric_metrics, failures) : "";
  if (wants_host) text += metrics_of(the_host, report::host_metrics, failures);
  for (const Error& failure : failures) problems.push_back({.message = failure.what()});
  Result result = deliver(session, arguments, metrics_file, std::move(text), std::move(problems));
  if (failures.size() == (wants_fabric && wants_host ? 2 : 1)) throw Error(failures.front());
  return result;
}

std::string_view viewpoint(const Session& session, const Arguments& arguments) {
  if (arguments.has(at_option.name)) return "From the history, as seen from";
  return session.is_simulated() ? "Simulated, and seen from" : "Seen from";
}

Result write_report(Session& session, const Arguments& arguments) {
  check_destination(session, arguments, report_file);
  const auto plan_path = arguments.option("plan");
  auto plan = plan_path ? std::optional(load_operand(session, *plan_path)) : std::nullopt;
  Checkup checkup = run_checkup(session, arguments);
  std::optional<List> work;
  std::vector<Problem> problems;
  if (plan) {
    Operand actual{"the fabric", {checkup.fabric}};
    Comparison comparison = compare_operands(*plan, actual, true, arguments);
    work = model::work_rows(plan->content, model::work_list(plan->content, checkup.fabric));
    problems = std::move(comparison.problems);
    checkup.caveats.push_back(comparison.caveats);
    if (!problems.empty())
      checkup.caveats.push_back(fmt::format("The plan was not wholly compared: {}.", problems.back().describe()));
  }
  const model::Fabric& fabric = checkup.fabric;
  const auto& findings = checkup.findings;
  const auto path = arguments.option(from_option.name);
  const std::string source = path ? "From " + std::filesystem::path(*path).filename().string()
                                  : fmt::format("{} {}", viewpoint(session, arguments), fabric.label(fabric.origin));
  save(session, arguments, report_file,
       report::to_html(fabric, findings,
                       {.source = source,
                        .caveats = join(checkup.caveats, " "),
                        .link_bers = checkup.link_bers,
                        .work = work,
                        .history = path ? "" : history_html(session, fabric)}));
  const auto count = [&](checks::Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(findings, severity, &checks::Finding::severity));
  };
  Record outcome{{"file", arguments.words[0]},
                 {"errors", count(checks::Severity::error)},
                 {"warnings", count(checks::Severity::warning)},
                 {"partial", !checkup.other_gaps.empty() || !problems.empty()}};
  if (work) outcome.push_back({"actions", work->size()});
  return {.value = std::move(outcome),
          .problems = problems,
          .has_findings = checks::needs_attention(findings) || (work && !work->empty()),
          .gaps_among_findings = checkup.other_gaps};
}

}  // namespace

std::vector<Command> report_commands() {
  std::vector<Option> report_options = checkup_options();
  report_options.insert(report_options.end(),
                        {{"plan", "FILE", "add the work list for this cabling plan"}, whole_option, replace_option});
  const Parameter optional_file{"FILE", Parameter::Kind::text, Parameter::Count::optional};
  return {
      {"export",
       {optional_file},
       {{"as", "ibnetdiscover|dot|slurm", "the format; by default dot for a FILE that ends in .dot or .gv"},
        from_option,
        replace_option},
       "Write the topology as ibnetdiscover does, for Graphviz, or for Slurm",
       "ibsim, --sim=, -from and `ib diff` all read the first format. The last is topology.conf for the tree plug-in. "
       "Without FILE it returns the text.",
       "ib export fabric.dot",
       export_fabric},
      {"metrics",
       {optional_file},
       {{"only", "fabric|host", "leave the other out; for the host, no MAD is sent", true},
        {"root", "DIR", "read a copy of /sys or /sys/class/infiniband"},
        from_option,
        replace_option},
       "Write the readings and findings of the fabric, and this host's counters, for Prometheus",
       "FILE is replaced in one step, as the textfile collector needs; without FILE it returns the text. What is "
       "unknown has no sample, and ibsh_fabric_up and ibsh_host_up tell whether each could be read. With --sim or "
       "-from, the "
       "host is left out unless -root is given.",
       "ib metrics ibsh.prom",
       metrics},
      {"report",
       {{"FILE"}},
       report_options,
       "Check the fabric, and write one HTML page to attach to a ticket",
       "It has the findings of `ib check`, a picture by tiers with the bad links marked, and tables of links and "
       "nodes. It needs no other file and no network.",
       "dict get [ib report fabric.html] file",
       write_report},
  };
}

}  // namespace ibsh::commands
