// libFuzzer's way in. `./dev fuzz` names the target in the environment.

#include <cstdlib>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data,
                                      std::size_t size) {  // NOLINT(readability-identifier-naming)
  static const char* const target = std::getenv("IBSH_FUZZ_TARGET");
  ibsh::fuzz::feed(target != nullptr ? target : "", {data, size});
  return 0;
}
