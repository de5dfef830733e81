#include "base/text.h"
#include "commands/output_file.h"
#include "commands/source.h"
#include "model/files/snapshot.h"

namespace ibsh::commands {
namespace {

Result snapshot(Session& session, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  require_no_input(path, arguments, {from_option.name});
  // A path that cannot be written should not cost a sweep.
  OutputFile file(session, arguments, path, snapshot_file);
  model::Topics topics = usual_topics();
  if (arguments.has("qos")) topics.insert(model::Topic::qos);
  const model::Fabric fabric = fabric_for(session, arguments, topics, {readings::Depth::full});
  std::vector<Problem> problems = problems_in(fabric);
  require_nothing_lost(path, snapshot_file, problems);
  model::write_snapshot(fabric, [&](std::string_view piece) { file.write(piece); });
  file.commit();
  return {Record{{"file", printable(path)},
                 {"nodes", fabric.nodes.size()},
                 {"links", fabric.links().size()},
                 {"partial", !problems.empty()}},
          std::move(problems)};
}

}  // namespace

std::vector<Command> snapshot_commands() {
  return {{"snapshot",
           {{"FILE"}},
           {{"qos", "", "save SL2VL and VL arbitration too, which costs a MAD per pair of switch ports"},
            from_option,
            replace_option},
           "Save all that `ib check` reads",
           "The file is JSON, compressed if its name ends in .gz, and appears whole or not at all. It holds no keys, "
           "and what could not be read stays unknown. Every -from opens it, and `ibsh --sim=FILE` makes a twin of the "
           "fabric from it. It replaces only a snapshot, and if it is partial never a whole one.",
           "ib snapshot today.json.gz; ib links -from today.json.gz",
           snapshot}};
}

}  // namespace ibsh::commands
