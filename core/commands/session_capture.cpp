#include "commands/session.h"
#include "transport/capture.h"

namespace ibsh::commands {

std::optional<std::string> Session::capture_failure() const { return capture_ ? capture_->failure() : std::nullopt; }

}  // namespace ibsh::commands
