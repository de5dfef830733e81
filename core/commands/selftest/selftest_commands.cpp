#include "base/text.h"
#include "commands/output_file.h"
#include "commands/selftest/trials.h"
#include "commands/source.h"
#include "model/disguise.h"
#include "model/files/snapshot.h"

namespace ibsh::commands {
namespace {

/// How a bundle carries the trials: as a reading, which a snapshot keeps although no release declares it.
const model::Reading& trial_reading() {
  static const model::Reading reading = [] {
    model::Reading made{.topic = model::Topic("selftest"), .subject = model::Reading::Subject::port};
    for (const std::string_view name : {"read", "against", "outcome", "detail"}) {
      made.fields.push_back(
          {.name = name,
           .get = [i = made.fields.size()](const void* row) { return (*static_cast<const List*>(row))[i]; },
           .set = [](void* row, const Value& value) { static_cast<List*>(row)->push_back(value); }});
    }
    return made;
  }();
  return reading;
}

void write_bundle(OutputFile& file, const model::Fabric& fabric, const std::vector<Trial>& trials) {
  model::Disguise disguise(fabric);
  model::Fabric bundle = disguise.applied_to(fabric);
  const auto table = std::make_shared<model::SamplesOf<List>>(trial_reading());
  for (const Trial& trial : trials)
    table->add(bundle.key(trial.at),
               {trial.read, trial.against, to_string(trial.outcome), disguise.text(trial.detail)});
  table->seal();
  bundle.readings[trial_reading().topic] = table;
  model::write_snapshot(bundle, [&](std::string_view piece) { file.write(piece); });
  file.commit();
}

Result selftest(Session& session, const Arguments& arguments) {
  std::optional<OutputFile> bundle;
  if (const auto path = arguments.option("bundle")) bundle.emplace(session, arguments, *path, bundle_file);
  const model::Fabric fabric = read_fabric(session, bundle ? usual_topics() : model::Topics{model::Topic("firmware")});
  const std::vector<model::PortRef> devices = one_of_each_kind(fabric);
  std::vector<Trial> trials;
  for (const model::PortRef at : devices)
    std::ranges::move(try_device(session, fabric, at), std::back_inserter(trials));
  if (bundle) write_bundle(*bundle, fabric, trials);

  List rows;
  std::map<Trial::Outcome, std::size_t> counts;
  for (const Trial& trial : trials) {
    ++counts[trial.outcome];
    rows.emplace_back(Record{{"name", fabric.nodes[trial.at.node].name},
                             {"port", trial.at.port},
                             {"read", trial.read},
                             {"against", trial.against},
                             {"outcome", to_string(trial.outcome)},
                             {"detail", trial.detail}});
  }
  std::string footer = fmt::format("{} of {}", counted(trials.size(), "trial"), counted(devices.size(), "device"));
  for (const auto& [outcome, count] : counts) footer += fmt::format("; {}: {}", to_string(outcome), count);
  return {.value = std::move(rows),
          .problems = problems_in(fabric),
          .has_findings = counts.contains(Trial::Outcome::differs) || counts.contains(Trial::Outcome::failed),
          .footer = footer};
}

}  // namespace

std::vector<Command> selftest_commands() {
  return {{"selftest",
           {},
           {{"bundle", "FILE", "also save the fabric and the outcomes for a bug report"}, replace_option},
           "Read one device of each kind in every way, and compare with other tools",
           "It judges ibsh, not the fabric, and changes nothing. It compares with smpquery, perfquery, vendstat and "
           "mstmcra where they are installed. In a bundle, names, GUIDs and serial numbers are replaced; `ibsh "
           "--sim=FILE` replays it.",
           "ib selftest -bundle bundle.json.gz",
           selftest}};
}

}  // namespace ibsh::commands
