// Preloaded into Debian's ibis, which sends directed SMPs through its agent for LID-routed ones. The kernel routes
// replies by transaction id, but ibsim's preload routes them by class, and crashes unless that class has an agent.

#include <dlfcn.h>
#include <infiniband/umad.h>

[[gnu::visibility("default")]] int umad_register(int portid, int mgmt_class, int mgmt_version, uint8_t rmpp_version,
                                                 long* method_mask) {
  constexpr int lid_routed = 0x01;
  constexpr int directed = 0x81;
  const auto real = reinterpret_cast<decltype(&umad_register)>(dlsym(RTLD_NEXT, "umad_register"));
  if (mgmt_class == lid_routed) real(portid, directed, mgmt_version, 0, nullptr);
  return real(portid, mgmt_class, mgmt_version, rmpp_version, method_mask);
}
