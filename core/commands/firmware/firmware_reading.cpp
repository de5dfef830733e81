#include "commands/firmware/firmware_reading.h"

#include "base/text.h"
#include "commands/firmware/firmware_options.h"
#include "commands/output_file.h"
#include "commands/vendor_device.h"
#include "firmware/verification.h"
#include "mgmt/identity.h"

namespace ibsh::commands {
namespace {

using engine::Task;
using firmware::Content;
using firmware::Crew;
using firmware::Method;
using firmware::Stretch;
using firmware::Verdict;
using mgmt::Endpoint;

using Comparer = std::function<Task<Verdict>(Crew&, const Endpoint&)>;

Stretch stretch_in(Session& session, const Arguments& arguments, const firmware::Geometry& geometry,
                   std::uint32_t address) {
  // This method cannot read without opening the flash, which is a change.
  if (geometry.method == Method::sector) session.require_writable();
  return {geometry, microcode_in(arguments), address};
}

struct Comparison {
  Verdict verdict;
  std::optional<Error> failure;
};

Task<> note_comparison(Task<Verdict> work, Comparison& result) {
  try {
    result.verdict = co_await work;
  } catch (const Error& error) {
    result.failure = error;
  }
}

Task<> note_backup(Crew& crew, const Endpoint& endpoint, const Stretch& stretch, firmware::Backup& backup) {
  backup = co_await read_backup(crew, endpoint, stretch);
}

struct Devices {
  std::vector<Endpoint> endpoints;
  std::vector<Problem> problems;
};

Devices devices_in(Session& session, const Arguments& arguments) {
  Devices devices;
  devices.endpoints = named_endpoints(session, std::span(arguments.words).subspan(1), Purpose::read, devices.problems);
  return devices;
}

Result compare_all(Session& session, const Devices& devices, const Comparer& compare) {
  Result result{.problems = devices.problems};
  const std::vector<Endpoint>& endpoints = devices.endpoints;
  Crew crew(session.engine(), session.monitor());
  crew.start_progress("reading");
  std::vector<Comparison> comparisons(endpoints.size());
  std::vector<Task<>> tasks;
  tasks.reserve(endpoints.size());
  for (std::size_t i = 0; i < endpoints.size(); ++i)
    tasks.push_back(note_comparison(compare(crew, endpoints[i]), comparisons[i]));
  crew.run(std::move(tasks));
  if (session.monitor().take_stop_request()) fail(ErrorKind::interrupted, "interrupted");
  if (std::ranges::all_of(comparisons, [](const Comparison& each) { return each.failure.has_value(); }))
    fail(comparisons.front().failure->kind(), "{}: {}", endpoints.front().name, comparisons.front().failure->what());
  List rows;
  for (std::size_t i = 0; i < endpoints.size(); ++i) {
    const auto& [verdict, failure] = comparisons[i];
    if (failure) result.problems.push_back({endpoints[i].guid, endpoints[i].name, {}, failure->what()});
    result.has_findings |= !failure && !verdict.matches;
    rows.emplace_back(Record{{"guid", endpoints[i].guid},
                             {"name", endpoints[i].name},
                             {"matches", failure ? Value() : Value(verdict.matches)},
                             {"compared", failure ? Value() : Value(verdict.is_by_version ? "version" : "bytes")},
                             {"detail", failure ? failure->what() : verdict.detail}});
  }
  result.value = std::move(rows);
  return result;
}

Result verify_image(Session& session, const Arguments& arguments, const firmware::ImageFile& file) {
  return compare_all(session, devices_in(session, arguments),
                     [&](Crew& crew, const Endpoint& endpoint) { return compare_image(crew, endpoint, file); });
}

Task<Verdict> compare_own_image(Crew& crew, const Endpoint& endpoint,
                                const std::map<std::string, firmware::ImageFile>& images) {
  const mgmt::Identity identity = co_await mgmt::read_identity(crew.engine(), endpoint.lid);
  const auto file = images.find(identity.psid);
  if (file == images.end()) fail(ErrorKind::refused, "there is no image for its PSID, {}", quote(identity.psid));
  co_return co_await compare_image(crew, endpoint, file->second);
}

Result verify_collection(Session& session, const Arguments& arguments) {
  if (storage_in(arguments)) fail(ErrorKind::usage, "a raw method compares one file's bytes, not a zip or a folder");
  const Devices devices = devices_in(session, arguments);
  std::vector<engine::Request> requests;
  requests.reserve(devices.endpoints.size());
  for (const Endpoint& endpoint : devices.endpoints) requests.push_back(mgmt::read_general_info(endpoint.lid));
  engine::Engine& engine = session.engine();
  std::set<std::string> psids;
  for (const engine::Reply& reply : run_one(engine, ask_all(engine, requests), "checking the targets")) {
    if (reply.ok()) psids.insert(mgmt::identity_in(reply.attribute<wire::GeneralInfo>()).psid);
  }
  const auto images = firmware::choose_images(arguments.words[0], session.monitor(), psids);
  return compare_all(session, devices,
                     [&](Crew& crew, const Endpoint& endpoint) { return compare_own_image(crew, endpoint, images); });
}

Result verify_bytes(Session& session, const Arguments& arguments, Stretch stretch, const Content& expected) {
  stretch.size = expected.size();
  return compare_all(session, devices_in(session, arguments), [&](Crew& crew, const Endpoint& endpoint) {
    return compare_bytes(crew, endpoint, stretch, expected);
  });
}

}  // namespace

Result back_up_firmware(Session& session, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  const StorageChoice choice = *storage_in(arguments, Method::mfba);
  Stretch stretch = stretch_in(session, arguments, choice.geometry, choice.address);
  if (const auto size = arguments.option("size")) {
    // Only whole sectors can be restored again and again.
    const std::size_t sector = choice.geometry.sector_size;
    stretch.size = (parse_size(*size, 1, firmware::largest_storage) + sector - 1) / sector * sector;
  }
  if (!stretch.size && choice.geometry.method != Method::mfba)
    fail(ErrorKind::usage, "with this method a device does not tell how much it holds: add -size");
  // Opened first, so that a bad path costs no minutes of reading. An older backup may be the only sound one.
  AtomicFile file(replaceable(session, arguments, path, plain_bytes));
  const Endpoint endpoint = endpoint_of(session, locate(session, arguments.words[1], Purpose::read));
  Crew crew(session.engine(), session.monitor());
  crew.start_progress("reading " + endpoint.name);
  firmware::Backup backup;
  within(endpoint.name, [&] { crew.run(note_backup(crew, endpoint, stretch, backup)); });
  backup.is_simulated = session.is_simulated();
  save_backup(backup, file);
  return {Record{{"guid", endpoint.guid}, {"name", endpoint.name}, {"file", path}, {"bytes", backup.content.size()}}};
}

Result verify_firmware(Session& session, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  if (firmware::is_collection(path)) return verify_collection(session, arguments);
  Content expected = read_firmware_file(path);
  if (firmware::is_backup(expected)) {
    if (std::ranges::any_of(arguments.options, [](const auto& option) {
          return option.first != "format" && !option.first.starts_with("microcode");
        }))
      fail(ErrorKind::usage, "a backup records its own method and geometry");
    const firmware::Backup backup = backup_in(expected, path);
    // A restore puts the image into whichever half is free.
    if (const auto file = firmware::image_in(backup, path)) return verify_image(session, arguments, *file);
    return verify_bytes(session, arguments, stretch_in(session, arguments, backup.geometry, backup.address),
                        backup.content);
  }
  if (const auto choice = storage_in(arguments))
    return verify_bytes(session, arguments, stretch_in(session, arguments, choice->geometry, choice->address),
                        expected);
  return verify_image(session, arguments, firmware::ImageFile::parse(path, std::move(expected)));
}

}  // namespace ibsh::commands
