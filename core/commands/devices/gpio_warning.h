#pragma once

#include "commands/session.h"

namespace ibsh::commands {

/// Fails under --read-only. On a real port it warns, once, that the layout is a guess.
inline void before_gpio_write(Session& session) {
  session.require_writable();
  if (session.is_simulated()) return;
  session.warn_once(
      "the layout of a GPIO write is unconfirmed: no device has been seen to take the mask at bytes 32 and 36, and the "
      "data at 40 and 44");
}

}  // namespace ibsh::commands
