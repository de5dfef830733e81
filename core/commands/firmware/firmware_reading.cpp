#include "commands/firmware/firmware_reading.h"

#include <filesystem>

#include "base/text.h"
#include "commands/firmware/firmware_options.h"
#include "commands/vendor_device.h"
#include "firmware/boot_place.h"
#include "firmware/raw_burn.h"

namespace ibsh::commands {
namespace {

using engine::Task;
using firmware::Content;
using firmware::Crew;
using firmware::Method;
using firmware::Storage;
using mgmt::Endpoint;

struct Reading {
  firmware::Geometry geometry;
  firmware::Microcode microcode;
  std::optional<std::uint32_t> address;  ///< none for wherever the image that boots is
  std::optional<std::size_t> size;       ///< none for the rest of the flash
};

Task<> read_open(Crew& crew, Storage& storage, const Reading& reading, firmware::Backup& copy) {
  if (!reading.address) {
    const auto address = co_await find_boot_image(storage);
    if (!address) fail(ErrorKind::not_applied, "its flash holds no image that could boot");
    copy.address = *address;
  }
  const std::size_t end = storage.size().value_or(firmware::largest_storage);
  if (!reading.size && !storage.size()) fail(ErrorKind::usage, "the device does not tell how much it holds: add -size");
  if (copy.address >= end || reading.size.value_or(0) > end - copy.address)
    fail(ErrorKind::value, "that goes past the end of the flash, at {:#x}", end);
  const std::size_t size = reading.size.value_or(end - copy.address);
  crew.expect(size);
  copy.content = co_await read_range(crew, storage, copy.address, size);
}

Task<> read_device(Crew& crew, const Endpoint& endpoint, const Reading& reading, firmware::Backup& copy) {
  const mgmt::Identity identity = co_await identity_if_told(crew.engine(), endpoint.lid);
  copy = make_backup(endpoint, identity, reading.geometry, reading.address.value_or(0), {});
  const auto storage = make_storage(crew.engine(), endpoint, identity, reading.geometry, reading.microcode);
  co_await while_open(*storage, read_open(crew, *storage, reading, copy));
  co_await confirm_endpoint(crew.engine(), endpoint);
}

Reading prepare(Session& session, const Arguments& arguments, const firmware::Geometry& geometry) {
  // This method cannot read without opening the flash, which is a change.
  if (geometry.method == Method::sector) session.require_writable();
  return {geometry, microcode_in(arguments)};
}

struct Comparison {
  std::optional<std::size_t> first_difference;
  std::optional<Error> failure;
};

Task<> compare(Crew& crew, const Endpoint& endpoint, const Reading& reading, const Content& expected,
               Comparison& result) {
  firmware::Backup copy;
  result.failure = co_await firmware::attempt(read_device(crew, endpoint, reading, copy));
  const auto difference = std::ranges::mismatch(copy.content, expected).in1;
  if (difference != copy.content.end()) result.first_difference = difference - copy.content.begin();
}

Result compare_all(Session& session, const Arguments& arguments, const Reading& reading, const Content& expected) {
  Result result;
  const auto endpoints =
      named_endpoints(session, std::span(arguments.words).subspan(1), Purpose::read, result.problems);
  Crew crew(session.engine(), session.monitor());
  crew.start_progress("reading");
  std::vector<Comparison> comparisons(endpoints.size());
  std::vector<Task<>> tasks;
  tasks.reserve(endpoints.size());
  for (std::size_t i = 0; i < endpoints.size(); ++i)
    tasks.push_back(compare(crew, endpoints[i], reading, expected, comparisons[i]));
  crew.run(std::move(tasks));
  if (session.monitor().take_stop_request()) fail(ErrorKind::interrupted, "interrupted");
  if (std::ranges::all_of(comparisons, [](const Comparison& each) { return each.failure.has_value(); }))
    fail(comparisons.front().failure->kind(), "{}: {}", endpoints.front().name, comparisons.front().failure->what());
  List rows;
  for (std::size_t i = 0; i < endpoints.size(); ++i) {
    const auto& [difference, failure] = comparisons[i];
    if (failure) result.problems.push_back({endpoints[i].guid, endpoints[i].name, {}, failure->what()});
    result.has_findings |= difference.has_value();
    const std::string detail = difference ? fmt::format("first differs at byte {:#x}", *difference)
                                          : fmt::format("{} are the same", counted(expected.size(), "byte"));
    rows.emplace_back(Record{{"guid", endpoints[i].guid},
                             {"name", endpoints[i].name},
                             {"matches", failure ? Value() : Value(!difference)},
                             {"detail", failure ? failure->what() : detail}});
  }
  result.value = std::move(rows);
  return result;
}

}  // namespace

Result back_up_firmware(Session& session, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  const StorageChoice choice = *storage_in(arguments, Method::mfba);
  Reading reading = prepare(session, arguments, choice.geometry);
  reading.address = choice.address;
  if (const auto size = arguments.option("size")) {
    // Only whole sectors can be restored again and again.
    const std::size_t sector = choice.geometry.sector_size;
    reading.size = (parse_size(*size, 1, firmware::largest_storage) + sector - 1) / sector * sector;
  }
  if (!reading.size && choice.geometry.method != Method::mfba)
    fail(ErrorKind::usage, "with this method a device does not tell how much it holds: add -size");
  std::error_code left_to_the_write;
  if (std::filesystem::exists(path, left_to_the_write) && !arguments.has("force"))
    fail(ErrorKind::refused, "{} exists. Add -force to replace it", quote(path));
  // Opened first, so that a bad path costs no minutes of reading.
  AtomicFile file(path);
  const Endpoint endpoint = endpoint_of(session, locate(session, arguments.words[1], Purpose::read));
  Crew crew(session.engine(), session.monitor());
  crew.start_progress("reading " + endpoint.name);
  firmware::Backup backup;
  within(endpoint.name, [&] { crew.run(read_device(crew, endpoint, reading, backup)); });
  backup.is_simulated = session.is_simulated();
  save_backup(backup, file);
  return {Record{{"guid", endpoint.guid}, {"name", endpoint.name}, {"file", path}, {"bytes", backup.content.size()}}};
}

Result verify_firmware(Session& session, const Arguments& arguments) {
  const std::string& path = arguments.words[0];
  Content expected = read_firmware_file(path);
  Reading reading;
  if (firmware::is_backup(expected)) {
    if (std::ranges::any_of(arguments.options, [](const auto& option) {
          return option.first != "format" && !option.first.starts_with("microcode");
        }))
      fail(ErrorKind::usage, "a backup records its own method and geometry");
    firmware::Backup backup = backup_in(expected, path);
    reading = prepare(session, arguments, backup.geometry);
    reading.address = backup.address;
    expected = std::move(backup.content);
  } else if (const auto choice = storage_in(arguments)) {
    reading = prepare(session, arguments, choice->geometry);
    reading.address = choice->address;
  } else {
    expected.resize(image_in(expected, path).boot_size);
    reading.geometry = firmware::Geometry::usual_for(Method::mfba);
  }
  reading.size = expected.size();
  return compare_all(session, arguments, reading, expected);
}

}  // namespace ibsh::commands
