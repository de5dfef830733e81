#include "firmware/storage.h"

namespace ibsh::firmware {

using engine::Task;

std::unique_ptr<Storage> make_storage(engine::Engine& engine, const mgmt::Endpoint& endpoint,
                                      const mgmt::Identity& identity, const Geometry& geometry,
                                      const Microcode& microcode) {
  switch (geometry.method) {
    case Method::sector: return make_sector_flash(engine, endpoint.lid, geometry, microcode);
    case Method::i2c: return make_eeprom(engine, endpoint.lid, geometry);
    case Method::mfba: break;
  }
  return make_register_flash(registers_of(engine, endpoint.path, endpoint.lid, identity));
}

Task<mgmt::Identity> identity_if_told(engine::Engine& engine, Lid lid) {
  const engine::Reply reply = co_await ask(engine, mgmt::read_general_info(lid));
  if (reply.outcome == engine::Outcome::bad_status) co_return mgmt::Identity{};
  if (!reply.ok()) throw Error(reply.error_kind(), reply.describe("GeneralInfo"));
  co_return mgmt::identity_in(reply.attribute<wire::GeneralInfo>());
}

Task<Content> read_range(Crew& crew, Storage& storage, std::uint32_t address, std::size_t size, bool may_stop) {
  Content content;
  content.reserve(size + storage.block_size());
  while (content.size() < size) {
    if (may_stop) crew.stop_if_asked();
    const Content block =
        co_await storage.read(static_cast<std::uint32_t>(address + content.size()), storage.block_size());
    content.insert(content.end(), block.begin(), block.end());
    crew.advance(block.size());
  }
  content.resize(size);
  co_return content;
}

Task<> while_open(Storage& storage, Task<> work) {
  std::optional<Error> failure = co_await attempt(storage.open());
  if (!failure) failure = co_await attempt(std::move(work));
  if (!failure) failure = co_await attempt(storage.close(Storage::Closing::orderly));
  if (!failure) co_return;
  const std::optional<Error> stuck = co_await attempt(storage.close(Storage::Closing::forced));
  fail(failure->kind(), "{}{}", failure->what(), stuck ? "; the flash may still be open" : "");
}

}  // namespace ibsh::firmware
