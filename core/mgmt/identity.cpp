#include "mgmt/identity.h"

#include "base/text.h"

namespace ibsh::mgmt {

Identity identity_in(const wire::GeneralInfo& info) {
  return {printable(wire::text_in(info.psid)), version_of(info), info.pci_id, info.capability_mask,
          std::chrono::seconds(info.uptime.value())};
}

engine::Task<Identity> read_identity(engine::Engine& engine, Lid lid) {
  const engine::Reply reply = co_await ask(engine, read_general_info(lid));
  if (!reply.ok()) throw Error(reply.error_kind(), reply.describe("GeneralInfo"));
  co_return identity_in(reply.attribute<wire::GeneralInfo>());
}

RegisterClient registers_of(engine::Engine& engine, const SmpPath& path, Lid lid, const Identity& identity) {
  const bool has_blocks = (identity.capabilities & wire::GeneralInfo::has_register_access) != 0;
  // GeneralInfo is of class 0x0A itself, so a device that has told anything answers that class.
  const bool has_class = lid.is_unicast() && (has_blocks || identity.pci_id != 0);
  return {engine, path, has_class ? std::optional(lid) : std::nullopt, has_blocks};
}

}  // namespace ibsh::mgmt
