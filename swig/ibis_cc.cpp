#include "swig/ibis_cc.h"

#include "mgmt/congestion.h"
#include "swig/ibis_session.h"

namespace ibsh::tcl {

int exchange_cc(Context& context, Lid lid, wire::Method method, std::uint16_t attribute_id, std::uint32_t modifier,
                std::span<std::uint8_t> object) {
  const engine::Reply reply =
      bound_engine(context).call(mgmt::congestion_request(lid, method, attribute_id, modifier, object));
  const std::size_t offset = wire::congestion::offset_of(attribute_id);
  if (reply.bytes.size() > offset) wire::store(object, 0, std::span(reply.bytes).subspan(offset));
  if (reply.ok()) return 0;
  log_failure(context, fmt::format("LID {}: {}", lid.value,
                                   reply.describe(fmt::format("congestion attribute {:#06x}", attribute_id))));
  return reply.outcome == engine::Outcome::bad_status ? reply.status : no_reply_code;
}

std::size_t checked_index(std::size_t index, std::size_t count) {
  if (index >= count) fail(ErrorKind::value, "index: {} is not from 0 to {}", index, count - 1);
  return index;
}

}  // namespace ibsh::tcl
