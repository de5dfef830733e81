#pragma once

#include "readings/error_details.h"

namespace ibsh::checks {

struct ErrorCauses {
  std::string text;  ///< " (40 stalled at the head of the queue)"; empty unless the details tell
  std::string_view hint;
};

/// What lies behind an error counter, by the details that were counted after `before`. Either may be null.
ErrorCauses causes_of(std::size_t counter, const readings::ErrorDetails* before, const readings::ErrorDetails* now);

/// The hint for a counter whose causes are not known.
std::string_view usual_hint(std::string_view counter);
/// Whether a finding's hint starts with one of those here that lay the fault on the cable.
bool blames_cable(std::string_view hint);

}  // namespace ibsh::checks
