#include "engine/request.h"

namespace ibsh::engine {

std::string Reply::describe(std::string_view attribute_name) const {
  switch (outcome) {
    case Outcome::no_reply: return fmt::format("no reply to {}", attribute_name);
    case Outcome::malformed: return fmt::format("a malformed reply to {}", attribute_name);
    case Outcome::not_sent: return fmt::format("{} could not be sent: {}", attribute_name, send_error.message());
    case Outcome::bad_status: return fmt::format("{} was refused: {}", attribute_name, wire::describe_status(status));
    case Outcome::ok: break;
  }
  return fmt::format("{} was answered", attribute_name);
}

ErrorKind Reply::error_kind() const {
  if (outcome == Outcome::no_reply) return ErrorKind::timeout;
  return outcome == Outcome::bad_status ? ErrorKind::status : ErrorKind::io;
}

}  // namespace ibsh::engine
