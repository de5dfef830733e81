#include "firmware/verification.h"

#include "base/text.h"
#include "firmware/boot_image.h"
#include "firmware/flash_layout.h"
#include "firmware/raw_burn.h"
#include "image/forms.h"

namespace ibsh::firmware {
namespace {

using engine::Task;

Task<> read_stretch(Crew& crew, Storage& storage, const Stretch& stretch, Content& content) {
  const std::size_t end = storage.size().value_or(largest_storage);
  if (!stretch.size && !storage.size()) fail(ErrorKind::usage, "the device does not tell how much it holds: add -size");
  if (stretch.address >= end || stretch.size.value_or(0) > end - stretch.address)
    fail(ErrorKind::value, "that goes past the end of the flash, at {:#x}", end);
  const std::size_t size = stretch.size.value_or(end - stretch.address);
  crew.expect(size);
  content = co_await read_range(crew, storage, stretch.address, size);
}

Verdict verdict_on_bytes(std::optional<std::size_t> difference, std::size_t size) {
  if (difference) return {false, false, fmt::format("first differs at byte {:#x}", *difference)};
  return {true, false, fmt::format("{} are the same", counted(size, "byte"))};
}

Task<> read_boot_bytes(Crew& crew, Storage& flash, std::size_t size, Content& content) {
  co_await flash.open();
  const Magics magics = co_await find_magics(flash);
  if (magics.whole.empty()) fail(ErrorKind::not_applied, "its flash holds no image that could boot");
  const std::size_t room = flash.size().value_or(largest_storage) - magics.whole.front();
  crew.expect(size);
  content = co_await read_range(crew, flash, magics.whole.front(), std::min(size, room));
}

Task<Verdict> compare_version(const mgmt::RegisterClient& registers, const mgmt::Identity& identity,
                              const image::Image& image, std::string_view why) {
  const BootImage boot = co_await read_boot_image(registers);
  if (boot.is_pending && !boot.pending_version)
    fail(ErrorKind::status, "{}, and it does not tell which version waits for a restart", why);
  const FirmwareVersion next = boot.pending_version.value_or(identity.version);
  const bool is_settled = boot.state != wire::ComponentState::in_progress && boot.state != wire::ComponentState::busy &&
                          boot.state != wire::ComponentState::failed;
  std::string said = fmt::format("it {} {}", boot.is_pending ? "will boot" : "runs", to_string(next));
  if (identity.psid != image.psid) said += fmt::format(" for the PSID {}", quote(identity.psid));
  if (!is_settled) said += ", and an update is under way or has failed";
  co_return Verdict{is_settled && next == image.version && identity.psid == image.psid, true,
                    fmt::format("{}; only the version was compared, since {}", said, why)};
}

}  // namespace

Task<Backup> read_backup(Crew& crew, const mgmt::Endpoint& endpoint, const Stretch& stretch) {
  const mgmt::Identity identity = co_await identity_if_told(crew.engine(), endpoint.lid);
  Backup backup = make_backup(endpoint, identity, stretch.geometry, stretch.address, {});
  const auto storage = make_storage(crew.engine(), endpoint, identity, stretch.geometry, stretch.microcode);
  const auto failure = co_await attempt(while_open(*storage, read_stretch(crew, *storage, stretch, backup.content)));
  if (failure && stretch.geometry.method != Method::mfba) throw Error(*failure);
  if (failure) {
    const mgmt::RegisterClient registers = registers_of(crew.engine(), endpoint.path, endpoint.lid, identity);
    co_await fail_explaining_secured(registers, *failure, "read or backed up");
  }
  co_await confirm_endpoint(crew.engine(), endpoint);
  co_return backup;
}

std::optional<ImageFile> image_in(const Backup& backup, std::string_view name) {
  if (backup.geometry.method != Method::mfba) return std::nullopt;
  for (const std::uint32_t address : image::boot_addresses(backup.address + backup.content.size())) {
    if (address < backup.address) continue;
    const ByteSpan rest = std::span(backup.content).subspan(address - backup.address);
    if (!image::has_magic(rest)) continue;
    try {
      constexpr auto scope = image::Scope::without_device_data;
      const image::Image image = image::parse(rest, scope);
      if (image.is_encrypted) break;
      return ImageFile::parse(name, {rest.begin(), rest.first(image.boot_size).end()}, scope);
    } catch (const Error&) {
      break;
    }
  }
  return std::nullopt;
}

Task<Verdict> compare_bytes(Crew& crew, const mgmt::Endpoint& endpoint, const Stretch& stretch, ByteSpan expected) {
  const Backup copy = co_await read_backup(crew, endpoint, stretch);
  const auto difference = std::ranges::mismatch(copy.content, expected).in1;
  co_return verdict_on_bytes(difference == copy.content.end()
                                 ? std::nullopt
                                 : std::optional(static_cast<std::size_t>(difference - copy.content.begin())),
                             expected.size());
}

Task<Verdict> compare_image(Crew& crew, const mgmt::Endpoint& endpoint, const ImageFile& file) {
  const mgmt::Identity identity = co_await mgmt::read_identity(crew.engine(), endpoint.lid);
  const mgmt::RegisterClient registers = registers_of(crew.engine(), endpoint.path, endpoint.lid, identity);
  const auto flash = make_register_flash(registers);
  Content held;
  std::optional<Error> failure;
  // A device may encrypt the image anew for its own flash.
  if (!file.image.is_encrypted) failure = co_await attempt(read_boot_bytes(crew, *flash, file.image.boot_size, held));
  Verdict verdict;
  if (!file.image.is_encrypted && !failure) {
    verdict = verdict_on_bytes(first_difference(file.image, file.bytes, held), file.image.boot_size);
  } else {
    if (failure && !is_refusal(*failure)) throw Error(*failure);
    const bool is_managed = co_await manages_updates(registers, identity);
    if (!is_managed) throw failure.value_or(Error(ErrorKind::refused, "it takes no encrypted image"));
    const std::string_view why = failure ? "its flash may not be read" : "the image is encrypted";
    verdict = co_await compare_version(registers, identity, file.image, why);
  }
  co_await confirm_endpoint(crew.engine(), endpoint);
  co_return verdict;
}

}  // namespace ibsh::firmware
