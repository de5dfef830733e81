#include "commands/targets.h"

#include "base/text.h"
#include "model/names.h"

namespace ibsh::commands {
namespace {

using model::Fabric;

/// Whether `locate` should have this word as it is, with its own care for a sweep that is out of date.
bool is_single_target(Session& session, const std::string& word) {
  if (!std::holds_alternative<model::Target::Name>(model::Target::parse(word).key)) return true;
  const auto means_many = [&](const Fabric& fabric) {
    const auto named = model::look_up_all(fabric, word);
    return named.size() > 1 || model::is_group(fabric, named.front().matches);
  };
  const Fabric& last = session.last_fabric() != nullptr ? *session.last_fabric() : session.sweep();
  if (means_many(last)) return false;
  return !model::look_up_all(last, word).front().matches.empty() || !means_many(session.current_fabric());
}

/// One of the nodes or ports that a word means.
struct NamedTarget {
  Guid guid;
  std::string name;
  std::optional<PortNumber> port;
  std::string label;
};

/// "1/1" is a cage, but also the label 1/1/1 as some tools write it, so a change must name each port.
void require_no_cage(const Fabric& fabric, const std::string& word) {
  for (const auto& [text, matches] : model::look_up_all(fabric, word)) {
    if (matches.size() > 1 && matches.front().node == matches.back().node)
      model::resolve(fabric, model::Target::parse(text));
  }
}

std::vector<NamedTarget> expand_word(Session& session, const std::string& word, Purpose purpose,
                                     std::vector<Problem>& problems) {
  const Fabric& fabric = purpose == Purpose::change ? session.command_sweep() : session.current_fabric();
  const model::Selection selection = model::select(fabric, word);
  if (purpose == Purpose::change) {
    model::require_all_found(fabric, selection);
    require_no_cage(fabric, word);
  }
  if (!selection.absent.empty()) problems.push_back({.message = model::describe_absent(fabric, selection.absent)});
  if (!fabric.gaps.empty()) {
    const std::string doubt = fmt::format("part of the fabric did not answer, and may hold more of {}", quote(word));
    if (purpose == Purpose::change) fail(ErrorKind::ambiguous, "{}: name each by its whole name or its GUID", doubt);
    session.monitor().warn(doubt);
  }
  std::vector<NamedTarget> targets;
  for (const auto& [id, port] : selection.matches) {
    const model::Node& node = fabric.nodes[id];
    targets.push_back({node.guid, node.name, port, port ? panel_name(node, *port) : short_name(node)});
  }
  return targets;
}

/// The results of one command for several targets, as one.
class JoinedResults {
 public:
  void add(const NamedTarget& target, const Result& result) {
    const auto* list = result.value.as<List>();
    for (const Value& item : list != nullptr ? *list : List(1, result.value)) {
      Record row{{"guid", target.guid}, {"name", target.name}};
      const auto* record = item.as<Record>();
      for (const Member& member : record != nullptr ? *record : Record{{"value", item}}) {
        if (member.key != "guid" && member.key != "name") row.push_back(member);
      }
      is_wide_ |= row.size() > most_columns;
      rows_.emplace_back(std::move(row));
    }
    blocks_.push_back(fmt::format("{}:\n{}", target.label, result.render(Format::table)));
    joined.problems.insert(joined.problems.end(), result.problems.begin(), result.problems.end());
    joined.has_findings |= result.has_findings;
  }

  Result finish() && {
    joined.value = std::move(rows_);
    if (is_wide_) joined.summary = std::string(trim(join(blocks_, "\n")));
    return std::move(joined);
  }

  Result joined;

 private:
  static constexpr std::size_t most_columns = 8;

  List rows_;
  std::vector<std::string> blocks_;
  bool is_wide_ = false;
};

}  // namespace

std::string target_by_guid(Guid guid, std::optional<PortNumber> port) {
  return fmt::format("guid:{}{}", to_string(guid), port ? fmt::format("/{}", *port) : "");
}

std::vector<std::string> expand_targets(Session& session, std::span<const std::string> words, Purpose purpose,
                                        std::vector<Problem>& problems) {
  std::vector<std::string> expanded;
  for (const std::string& word : words) {
    if (is_single_target(session, word)) {
      expanded.push_back(word);
    } else {
      for (const NamedTarget& target : expand_word(session, word, purpose, problems))
        expanded.push_back(target_by_guid(target.guid, target.port));
    }
  }
  return expanded;
}

Result run_on_each(Session& session, const Arguments& arguments, std::size_t index, Purpose purpose,
                   Result (*run)(Session&, const Arguments&)) {
  if (purpose == Purpose::change) session.require_writable();
  if (is_single_target(session, arguments.words[index])) return run(session, arguments);
  JoinedResults results;
  const auto targets = expand_word(session, arguments.words[index], purpose, results.joined.problems);
  Arguments each = arguments;
  std::vector<std::string> done;
  for (const NamedTarget& target : targets) {
    each.words[index] = target_by_guid(target.guid, target.port);
    try {
      results.add(target, run(session, each));
      done.push_back(target.label);
    } catch (const Error& error) {
      if (purpose == Purpose::change && !done.empty())
        fail(error.kind(), "{}. It stopped at {}, and had done {}", error.what(), target.label, join(done, ", "));
      const bool is_its_own = error.kind() == ErrorKind::timeout || error.kind() == ErrorKind::status;
      if (purpose == Purpose::change || !is_its_own || (done.empty() && &target == &targets.back())) throw;
      results.joined.problems.push_back({target.guid, target.name, target.port, error.what()});
    }
  }
  return std::move(results).finish();
}

}  // namespace ibsh::commands
