// libFuzzer's way in. `./dev fuzz` names the target in the environment.

#include <cstdlib>

#include "tests/fuzz/targets.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const target = std::getenv("IBSH_FUZZ_TARGET");
  ibsh::fuzz::feed(target != nullptr ? target : "", {data, size});
  return 0;
}
