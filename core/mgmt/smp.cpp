#include "mgmt/smp.h"

#include "mgmt/agreement.h"

namespace ibsh::mgmt {
namespace {

using namespace wire;

/// A second try of these would bounce a link again, be refused though the first worked, or hand over twice.
/// Of an attribute without a layout, nothing is known.
bool orders_transition(std::uint16_t attribute_id, const SmpData& data) {
  if (attribute_id != PortInfo::id) return attribute_id == SmInfo::id || !has_smp_layout(attribute_id);
  const auto info = recast<PortInfo>(data);
  return state_of(info) != PortState::no_change || phys_state_of(info) == PhysState::polling;
}

/// Without what counts by itself, as fast as packets come.
SmpData steady_part(std::uint16_t attribute_id, const SmpData& data) {
  if (attribute_id != PortInfo::id) return data;
  auto info = recast<PortInfo>(data);
  info.m_key_violations = info.p_key_violations = info.q_key_violations = 0;
  return recast<SmpData>(info);
}

}  // namespace

std::string describe(const SmpPath& path) {
  const auto* route = std::get_if<DirectedRoute>(&path);
  return route != nullptr ? to_string(*route) : fmt::format("LID {}", std::get<Lid>(path).value);
}

engine::Request smp_request(const SmpPath& path, Method method, std::uint16_t attribute_id, std::uint32_t modifier,
                            const SmpData& data) {
  const auto* route = std::get_if<DirectedRoute>(&path);
  Smp smp{};
  smp.header = request_header(MadClass::lid_routed_smp, method, attribute_id, modifier);
  smp.data = data;
  if (route != nullptr) set_route(smp, *route);
  return {
      .to = {route != nullptr ? Lid{Lid::permissive} : std::get<Lid>(path)},
      .mad = recast<Mad>(smp),
      .changes_device = method != Method::get,
      .repeatable = method == Method::get || (method == Method::set && !orders_transition(attribute_id, data)),
      .awaits_reply = method != Method::trap,
      .least_reply_size = offsetof(Smp, data) + sizeof(SmpData),
  };
}

SmpClient SmpClient::reading_until_stable() const {
  SmpClient client = *this;
  client.reads_until_stable_ = true;
  return client;
}

SmpClient SmpClient::for_changing(Guid node) const {
  SmpClient client = reading_until_stable();
  client.node_ = node;
  return client;
}

std::vector<SmpClient::Block> SmpClient::get_blocks(std::uint16_t attribute_id,
                                                    std::span<const std::uint32_t> modifiers) const {
  // SMInfo counts the SM's activity, and an attribute without a layout may count anything.
  if (!reads_until_stable_ || attribute_id == SmInfo::id || !has_smp_layout(attribute_id))
    return get_once(attribute_id, modifiers);
  const std::string subject = fmt::format("{}: {}", label_, smp_attribute_name(attribute_id));
  std::vector<Block> blocks;
  blocks.reserve(modifiers.size());
  for (const std::uint32_t& modifier : modifiers) {
    blocks.push_back({modifier, read_until_agreed(
                                    subject,
                                    [&] {
                                      return get_once(attribute_id, {&modifier, 1}).front().data;
                                    },
                                    [&](const SmpData& data) { return steady_part(attribute_id, data); })});
  }
  return blocks;
}

std::vector<SmpClient::Block> SmpClient::get_once(std::uint16_t attribute_id,
                                                  std::span<const std::uint32_t> modifiers) const {
  std::vector<Block> blocks(modifiers.size());
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    engine_->submit(smp_request(path_, Method::get, attribute_id, modifiers[i]), [&, i](const engine::Reply& reply) {
      if (!reply.ok()) fail(reply.error_kind(), "{}: {}", label_, reply.describe(smp_attribute_name(attribute_id)));
      blocks[i] = {modifiers[i], reply.attribute<SmpData>()};
    });
  }
  engine_->run("reading");
  return blocks;
}

void SmpClient::require_node(Guid node) const {
  const Guid found{get<NodeInfo>().node_guid};
  if (found == node) return;
  fail(ErrorKind::target, "{}: {} now leads to another node, {}, so the change was not sent", label_, describe(path_),
       to_string(found));
}

SmpData SmpClient::set_block(std::uint16_t attribute_id, const Block& block) const {
  if (node_) require_node(*node_);
  const engine::Reply reply = engine_->call(smp_request(path_, Method::set, attribute_id, block.modifier, block.data));
  if (reply.ok()) return reply.attribute<SmpData>();

  fail(reply.error_kind(), "{}: {}{}", label_, reply.describe("a change of " + smp_attribute_name(attribute_id)),
       reply.is_in_doubt() ? ", so whether it took effect is unknown (a wrong M_Key looks like this too)" : "");
}

}  // namespace ibsh::mgmt
