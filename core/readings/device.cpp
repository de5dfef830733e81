#include "readings/device.h"

#include "base/text.h"
#include "model/reading.h"

namespace ibsh::readings {

std::string text_of_field(std::span<const std::uint8_t> field) { return printable(trim(wire::text_in(field))); }

void Device::add_failure(const Error& error, PortNumber port) {
  access.fabric.unread.push_back({{access.id, port}, samples_.reading().topic, error.what(), error.kind()});
}

engine::Task<mgmt::RegisterReply> Device::await_reply(engine::Task<mgmt::RegisterReply> request,
                                                      std::string_view name) {
  if (access.silence) throw Error(*access.silence);
  mgmt::RegisterReply reply = co_await request;
  if (reply.mad.outcome == engine::Outcome::no_reply) {
    access.silence = Error(reply.mad.error_kind(), reply.mad.describe(name));
    throw Error(*access.silence);
  }
  co_return reply;
}

}  // namespace ibsh::readings
