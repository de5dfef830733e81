#include <fmt/chrono.h>

#include "base/text.h"
#include "commands/firmware/firmware_burn.h"
#include "commands/firmware/firmware_options.h"
#include "commands/firmware/firmware_reading.h"
#include "commands/vendor_device.h"
#include "firmware/boot_image.h"

namespace ibsh::commands {
namespace {

using engine::Task;

struct Holding {
  std::optional<mgmt::Identity> identity;
  std::optional<std::string> pending;  ///< empty if no image waits for a restart
  std::optional<Error> failure;
};

Task<> read_holding(engine::Engine& engine, const mgmt::Endpoint& endpoint, bool asks_pending, Holding& holding) {
  try {
    holding.identity = co_await mgmt::read_identity(engine, endpoint.lid);
    if (!asks_pending) co_return;
    const auto registers = registers_of(engine, endpoint.path, endpoint.lid, *holding.identity);
    const bool is_managed = co_await firmware::manages_updates(registers, *holding.identity);
    if (!is_managed) co_return;
    const firmware::BootImage boot = co_await firmware::read_boot_image(registers);
    if (!boot.is_pending) holding.pending = "";
    if (boot.pending_version) holding.pending = to_string(*boot.pending_version);
  } catch (const Error& error) {
    holding.failure = error;
  }
}

using VersionCounts = std::map<std::string, std::map<FirmwareVersion, std::size_t>>;

/// Returns whether any PSID has several.
bool warn_of_mixed(Monitor& monitor, const VersionCounts& by_psid) {
  bool is_any_mixed = false;
  for (const auto& [psid, counts] : by_psid) {
    if (counts.size() < 2) continue;
    std::vector<std::string> shares;
    for (const auto& [version, count] : counts)
      shares.push_back(fmt::format("{} on {}", to_string(version), counted(count, "device")));
    monitor.warn(fmt::format("{} has mixed versions: {}", psid, join(shares, ", ")));
    is_any_mixed = true;
  }
  return is_any_mixed;
}

Record inventory_row(const mgmt::Endpoint& endpoint, const std::optional<mgmt::Identity>& identity,
                     const VersionCounts& by_psid) {
  const wire::ChipModel* model = identity ? find_chip_model(&wire::ChipModel::pci_id, identity->pci_id) : nullptr;
  const auto told = [&](auto make) { return identity ? Value(make()) : Value(); };
  return {{"guid", endpoint.guid},
          {"name", endpoint.name},
          {"chip",
           told([&] { return model != nullptr ? std::string(model->name) : fmt::format("MT{}", identity->pci_id); })},
          {"psid", told([&] { return identity->psid; })},
          {"version", told([&] { return to_string(identity->version); })},
          {"mixed", told([&] { return by_psid.contains(identity->psid) && by_psid.at(identity->psid).size() > 1; })}};
}

Result query(Session& session, const Arguments& arguments) {
  Result result;
  const auto endpoints = arguments.words.empty()
                             ? all_endpoints(session, Among::all_nodes, result.problems)
                             : named_endpoints(session, arguments.words, Purpose::read, result.problems);
  std::vector<Holding> holdings(endpoints.size());
  std::vector<Task<>> tasks;
  tasks.reserve(endpoints.size());
  for (std::size_t i = 0; i < endpoints.size(); ++i)
    tasks.push_back(read_holding(session.engine(), endpoints[i], arguments.has("pending"), holdings[i]));
  run_all(session.engine(), std::move(tasks), "reading versions");

  VersionCounts by_psid;
  for (const Holding& holding : holdings) {
    if (holding.identity && !holding.identity->psid.empty())
      ++by_psid[holding.identity->psid][holding.identity->version];
  }
  List rows;
  for (std::size_t i = 0; i < endpoints.size(); ++i) {
    if (holdings[i].failure)
      result.problems.push_back({endpoints[i].guid, endpoints[i].name, {}, holdings[i].failure->what()});
    Record row = inventory_row(endpoints[i], holdings[i].identity, by_psid);
    if (arguments.has("pending")) row.push_back({"pending", holdings[i].pending});
    rows.emplace_back(std::move(row));
  }
  if (std::ranges::none_of(holdings, [](const Holding& holding) { return holding.identity.has_value(); })) {
    fail(holdings.empty() ? ErrorKind::port_down : holdings.front().failure->kind(), "{}{}",
         result.problems.size() > 1 ? "no device told its firmware; " : "", result.problems.back().describe());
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

Value describe(const image::Image& image) {
  List sections;
  for (const image::Section& section : image.sections) {
    sections.emplace_back(Record{{"name", section.name},
                                 {"offset", section.offset},
                                 {"bytes", section.size},
                                 {"crc", section.has_crc ? "ok" : "none"}});
  }
  return Record{{"format", to_string(image.format)},   {"psid", image.psid},
                {"version", to_string(image.version)}, {"date", image.date},
                {"chips", image.chip_names()},         {"bytes", image.boot_size},
                {"simulated", image.is_made_up},       {"sections", std::move(sections)}};
}

Result inspect(Session& /*session*/, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  const firmware::Content bytes = read_firmware_file(path);
  return {firmware::is_backup(bytes) ? describe(backup_in(bytes, path)) : describe(image_in(bytes, path))};
}

}  // namespace

std::vector<Command> firmware_commands() {
  using Count = Parameter::Count;
  const Parameter target{"TARGET", Parameter::Kind::target};
  const Parameter targets{"TARGET", Parameter::Kind::target, Count::at_least_one};
  const Option dry_run{"dry-run", "", "make every check and show the plan, but change nothing"};
  const Option yes{"yes", "", "do not ask"};
  const Option backup_folder{"backup-dir", "FOLDER", "where to save what is about to be overwritten (.)"};
  return {
      {"fw query",
       {{"TARGET", Parameter::Kind::target, Count::any}},
       {{"pending", "", "also ask which version waits for a restart"}},
       "List the firmware of the targets, or of every node",
       "Devices of one PSID that run different versions are marked as mixed.",
       "ib fw query",
       query},
      {"fw inspect",
       {{"FILE"}},
       {},
       "Check every CRC of a firmware image or backup, and say what it is",
       "It reads FS3 and FS4 images, and fails on a damaged one.",
       "ib sim image new.bin leaf1 27.2012.1010; ib fw inspect new.bin",
       inspect},
      {"fw burn",
       {{"IMAGE"}, targets},
       with_storage_options(
           {dry_run,
            yes,
            {"force", "", "allow a downgrade or the same version; raw methods: another PSID or chip"},
            {"reset", "", "restart the switches afterwards, and confirm what they run"},
            {"break-lock", "", "end another program's update, even if it seems alive"},
            {"method", "managed|sector|i2c", "leave it to the firmware (the default), or write raw bytes"},
            backup_folder}),
       "Write firmware to devices",
       "Every target is checked before the first write. The first goes alone, then the rest side by side. Each outcome "
       "is untouched, updated, incomplete or unknown; after a failure, running it again finishes the job. No method "
       "has been tried on hardware.",
       "ib sim image new.bin leaf1 27.2012.1010; ib fw burn new.bin leaf2 spine1 -reset -yes",
       burn_firmware},
      {"fw verify",
       {{"FILE"}, targets},
       with_storage_options({{"method", "sector|i2c|mfba", "FILE holds raw bytes, to be read this way"}}),
       "Compare what devices hold with an image or a backup",
       "An image is compared with the one that the device would boot next.",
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
        {"force", "", "go ahead though the device now has another PSID"},
        {"sector-size", "BYTES", "in place of a wrong one that the backup records"},
        backup_folder,
        microcode_option,
        microcode_address_option},
       "Write a backup back to the device that it came from",
       "It saves what it overwrites, skips what matches, and reads everything back. A damaged backup, or another "
       "device's, is refused.",
       "ib fw backup leaf4.bak leaf4 -method sector -size 64K; ib fw restore leaf4.bak leaf4 -yes",
       restore_firmware},
  };
}

}  // namespace ibsh::commands
