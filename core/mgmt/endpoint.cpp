#include "mgmt/endpoint.h"

namespace ibsh::mgmt {

engine::Task<> confirm_endpoint(engine::Engine& engine, const Endpoint& endpoint) {
  const std::array<SmpPath, 2> ways{endpoint.lid, endpoint.path};
  for (const SmpPath& way : ways) {
    const engine::Reply reply = co_await ask(engine, smp_request(way, wire::Method::get, wire::NodeInfo::id));
    if (!reply.ok()) fail(reply.error_kind(), "{} at {}", reply.describe("NodeInfo"), describe(way));
    const Guid found{reply.attribute<wire::NodeInfo>().node_guid};
    if (found != endpoint.guid)
      fail(ErrorKind::target, "{} now leads to another node, {}", describe(way), to_string(found));
  }
}

}  // namespace ibsh::mgmt
