#include "swig/ibis_sm.h"

#include "swig/context.h"
#include "swig/ibis_session.h"

namespace ibsh::tcl {

std::optional<std::uint32_t> mft_block_modifier(std::uint16_t first_lid, std::uint8_t first_port) {
  using namespace wire;
  if (first_lid < Lid::first_multicast || first_lid % lids_per_mft_block != 0 || first_port % ports_per_mft_mask != 0)
    return std::nullopt;
  return mft_modifier((unsigned{first_lid} - Lid::first_multicast) / lids_per_mft_block,
                      first_port / ports_per_mft_mask);
}

int exchange_smp(Context& context, const mgmt::SmpPath& path, wire::Method method, std::uint16_t attribute_id,
                 std::optional<std::uint32_t> modifier, std::span<std::uint8_t> object) {
  constexpr int bad_argument = 1;
  if (!modifier) return bad_argument;
  engine::Request request = mgmt::smp_request(path, method, attribute_id, *modifier, wire::load<wire::SmpData>(object));
  request.mad.key = context.ibis.options.m_key;
  engine::Engine& engine = bound_engine(context);
  const bool needs_route = engine.port().has_separate_smi && std::holds_alternative<Lid>(path);
  if (needs_route && !context.session->is_sweep_recent()) context.session->sweep();
  const engine::Reply reply = engine.call(request);
  if (!reply.bytes.empty()) {
    const auto data = reply.attribute<wire::SmpData>();
    std::copy_n(data.begin(), std::min(data.size(), object.size()), object.begin());
  }
  if (reply.ok()) return 0;

  const auto* route = std::get_if<DirectedRoute>(&path);
  log_failure(context,
              fmt::format("{}: {}", mgmt::describe(path), reply.describe(wire::smp_attribute_name(attribute_id))));
  if (reply.outcome != engine::Outcome::bad_status) return no_reply_code;
  return reply.status | (route != nullptr ? wire::status::returning : 0);
}

}  // namespace ibsh::tcl
