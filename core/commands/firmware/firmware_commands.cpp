#include <fmt/chrono.h>

#include "base/text.h"
#include "commands/firmware/firmware_burn.h"
#include "commands/firmware/firmware_options.h"
#include "commands/firmware/firmware_reading.h"
#include "commands/source.h"
#include "commands/survey.h"
#include "firmware/boot_image.h"
#include "readings/firmware.h"

namespace ibsh::commands {
namespace {

using engine::Task;

using readings::Firmware;

/// The version that waits for a restart; empty if none does, and unknown if the device does not tell.
Task<> read_pending(engine::Engine& engine, const model::Fabric& fabric, model::NodeId id, Value& pending,
                    std::vector<Problem>& problems) {
  const model::Node& node = fabric.nodes[id];
  const Lid lid = *std::ranges::find_if(node.ports, [](const model::Port& port) { return port.lid.has_value(); })->lid;
  try {
    const mgmt::Identity identity = co_await mgmt::read_identity(engine, lid);
    const auto registers = registers_of(engine, node.route ? mgmt::SmpPath(*node.route) : lid, lid, identity);
    pending = co_await firmware::read_pending_version(registers, identity);
  } catch (const Error& error) {
    problems.push_back({node.guid, node.name, {}, error.what()});
  }
}

/// Returns whether any PSID has several.
bool warn_of_mixed(Monitor& monitor, const readings::VersionsByPsid& by_psid) {
  bool is_any_mixed = false;
  for (const auto& [psid, versions] : by_psid) {
    if (versions.size() < 2) continue;
    std::vector<std::string> shares;
    for (const auto& [version, nodes] : versions)
      shares.push_back(fmt::format("{} on {}", to_string(version), counted(nodes.size(), "device")));
    monitor.warn(fmt::format("{} has mixed versions: {}", psid, join(shares, ", ")));
    is_any_mixed = true;
  }
  return is_any_mixed;
}

Value chip_name(std::optional<std::uint16_t> pci_id) {
  if (!pci_id) return {};
  const wire::ChipModel* model = find_chip_model(&wire::ChipModel::pci_id, *pci_id);
  return model != nullptr ? std::string(model->name) : fmt::format("MT{}", *pci_id);
}

Record inventory_row(const model::Node& node, const Firmware* running, const readings::VersionsByPsid& by_psid) {
  const auto told = [&](auto make) { return running != nullptr ? Value(make()) : Value(); };
  return {{"guid", node.guid},
          {"name", node.name},
          {"chip", told([&] { return chip_name(running->pci_id); })},
          {"psid", told([&] { return running->psid; })},
          {"version", told([&] { return to_string(running->version); })},
          {"mixed", told([&] { return by_psid.contains(running->psid) && by_psid.at(running->psid).size() > 1; })}};
}

Result query(Session& session, const Arguments& arguments) {
  if (arguments.has("pending") && arguments.has(from_option.name))
    fail(ErrorKind::usage, "-pending asks the devices, so it does not go with -from");
  Survey surveyed = survey(session, arguments, arguments.words, {Firmware::topic});
  const model::Fabric& fabric = surveyed.fabric;
  std::set<model::PortRef> chosen;
  for (const model::NodeId id : surveyed.nodes) chosen.insert({id, 0});
  keep_only(surveyed.fabric, Firmware::topic, chosen);
  if (samples_of(fabric, Firmware::topic)->keys().empty()) fail_survey(surveyed, "firmware version");
  Result result{.problems = problems_of(surveyed)};
  report_unsupported(session, surveyed, "its firmware", result);

  std::vector<Value> pending(fabric.nodes.size());
  std::vector<Task<>> tasks;
  for (const model::NodeId id : surveyed.nodes) {
    if (arguments.has("pending") && model::row_at<Firmware>(fabric, {id}) != nullptr)
      tasks.push_back(read_pending(session.engine(), fabric, id, pending[id], result.problems));
  }
  if (!tasks.empty()) run_all(session.engine(), std::move(tasks), "reading pending versions");

  const readings::VersionsByPsid by_psid = readings::versions_in(fabric);
  List rows;
  for (const model::NodeId id : surveyed.nodes) {
    Record row = inventory_row(fabric.nodes[id], model::row_at<Firmware>(fabric, {id}), by_psid);
    if (arguments.has("pending")) row.push_back({"pending", pending[id]});
    rows.emplace_back(std::move(row));
  }
  result.has_findings = warn_of_mixed(session.monitor(), by_psid);
  result.value = std::move(rows);
  return result;
}

Value describe(const firmware::Backup& backup) {
  const bool has_identity = backup.version != FirmwareVersion{};
  return Record{{"format", "backup"},
                {"guid", backup.guid},
                {"psid", has_identity ? Value(backup.psid) : Value()},
                {"version", has_identity ? Value(to_string(backup.version)) : Value()},
                {"date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(backup.time)))},
                {"method", to_string(backup.geometry.method)},
                {"address", backup.address},
                {"bytes", backup.content.size()},
                {"simulated", backup.is_simulated}};
}

Record describe(const image::Image& image) {
  return {{"format", to_string(image.format)},   {"psid", image.psid},
          {"version", to_string(image.version)}, {"date", image.date},
          {"chips", image.chip_names()},         {"bytes", image.boot_size},
          {"encrypted", image.is_encrypted},     {"managed", image.allows_managed_update},
          {"simulated", image.is_made_up}};
}

List sections_of(const image::Image& image) {
  List sections;
  for (const image::Section& section : image.sections) {
    sections.emplace_back(Record{{"name", section.name},
                                 {"offset", section.offset},
                                 {"bytes", section.size},
                                 {"crc", section.has_crc ? "ok" : "none"}});
  }
  return sections;
}

Result inspect(Session& session, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  if (firmware::is_collection(path)) {
    List rows;
    firmware::for_each_image(path, session.monitor(), [&](const firmware::ImageFile& file) {
      Record row = describe(file.image);
      row.insert(row.begin(), {"image", file.name});
      rows.emplace_back(std::move(row));
    });
    return {std::move(rows)};
  }
  const firmware::Content bytes = read_firmware_file(path);
  if (firmware::is_backup(bytes)) return {describe(backup_in(bytes, path))};
  const image::Image image = image_in(bytes, path);
  Record record = describe(image);
  record.push_back({"sections", sections_of(image)});
  return {std::move(record)};
}

}  // namespace

std::vector<Command> firmware_commands() {
  using Count = Parameter::Count;
  const Parameter target{"TARGET", Parameter::Kind::target};
  const Parameter targets{"TARGET", Parameter::Kind::target, Count::at_least_one};
  const Option dry_run{"dry-run", "", "make every check and show the plan, but change nothing"};
  const Option yes{"yes", "", "do not ask"};
  const Option keep_going{"keep-going", "", "if a target fails, return the rows and raise no error"};
  const Option backup_folder{"backup-dir", "FOLDER", "where to save what is about to be overwritten (.)"};
  return {
      {"fw query",
       {{"TARGET", Parameter::Kind::target, Count::any}},
       {{"pending", "", "also ask which version waits for a restart"}, from_option},
       "List the firmware of the targets, or of every node",
       "Devices of one PSID that run different versions are marked as mixed.",
       "ib fw query",
       query},
      {"fw inspect",
       {{"FILE"}},
       {},
       "Check every CRC of a firmware image or backup, and say what it is",
       "It reads FS3, FS4 and FS5 images, and fails on a damaged one. For a zip or a folder it lists the images.",
       "ib sim image new.bin leaf1 27.2012.1010; ib fw inspect new.bin",
       inspect},
      {"fw burn",
       {{"SOURCE"}, targets},
       with_storage_options(
           {dry_run,
            yes,
            keep_going,
            {"force", "",
             "allow a downgrade, the same version, or -reset with no SM; raw methods: another PSID or chip"},
            {"reset", "", "restart the switches afterwards, and wait for each one's version and links"},
            {"break-lock", "", "end another program's update, even if it seems alive"},
            {"method", "managed|direct|sector|i2c",
             "by default managed, or direct where there is none; the others write raw bytes"},
            backup_folder}),
       "Write firmware to devices",
       "SOURCE is an image, or a zip or folder from which each device gets the newest image for its PSID. Every target "
       "is checked before the first write. The first of each PSID goes alone, then the rest side by side. Each outcome "
       "is untouched, updated, incomplete or unknown; after a failure, running it again finishes the job. No method "
       "has been tried on hardware.",
       "ib sim image new.bin leaf1 27.2012.1010; ib fw burn new.bin leaf2 spine1 -reset -yes",
       burn_firmware},
      {"fw verify",
       {{"FILE"}, targets},
       with_storage_options({{"method", "sector|i2c|mfba", "FILE holds raw bytes, to be read this way"}}),
       "Compare what devices hold with an image or a backup",
       "An image is compared with the one that the device would boot next: byte for byte, or by version where the "
       "flash is secured or the image encrypted. Of a zip or folder, each device is compared with the image that "
       "`ib fw burn` would give it.",
       "ib fw backup old.bak leaf4 -method i2c -size 4K -force; ib fw verify old.bak leaf4",
       verify_firmware},
      {"fw backup",
       {{"FILE"}, target},
       with_storage_options(
           {{"force", "", "replace FILE if it exists"},
            {"method", "mfba|sector|i2c", "through registers (the default), or ibis's MADs"},
            {"size", "BYTES", "how much to save, rounded up to sectors; through registers, all by default"}}),
       "Save a device's flash or EEPROM",
       "The file records the GUID, the PSID and the geometry, and is protected by T10-DIF.",
       "ib fw backup leaf2.bak leaf2 -size 1M",
       back_up_firmware},
      {"fw restore",
       {{"FILE"}, target},
       {dry_run,
        yes,
        keep_going,
        {"force", "", "allow another PSID"},
        {"in-place", "", "write every byte where it was, the device's own data too; that is not failsafe"},
        {"sector-size", "BYTES", "in place of a wrong one that the backup records"},
        backup_folder,
        microcode_option,
        microcode_address_option},
       "Write a backup back to the device that it came from",
       "The backup's image goes beside the running one, so a power cut does no harm, and boots at the next restart. A "
       "backup by -method sector or i2c is written in place. A damaged backup, or another device's, is refused.",
       "ib fw backup leaf4.bak leaf4 -method sector -size 64K; ib fw restore leaf4.bak leaf4 -yes",
       restore_firmware},
  };
}

}  // namespace ibsh::commands
