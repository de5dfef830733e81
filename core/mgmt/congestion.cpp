#include "mgmt/congestion.h"

namespace ibsh::mgmt {

using namespace wire;

engine::Request congestion_request(Lid lid, Method method, std::uint16_t attribute_id, std::uint32_t modifier,
                                   std::span<const std::uint8_t> attribute) {
  Mad mad{request_header(MadClass::congestion, method, attribute_id, modifier)};
  mad.header.class_version = congestion::class_version;
  const std::size_t offset = congestion::offset_of(attribute_id);
  if (method != Method::get) store(writable_bytes_of(mad), offset, attribute);
  return {
      .to = {lid, 1},
      .mad = mad,
      .changes_device = method != Method::get,
      .repeatable = method == Method::get || (method == Method::set && attribute_id != CongestionKeyInfo::id),
      .awaits_reply = method != Method::trap,
      .least_reply_size = offset + attribute.size(),
  };
}

}  // namespace ibsh::mgmt
