#pragma once

#include <gmock/gmock.h>

#include "base/error.h"
#include "model/files/topology.h"
#include "model/names.h"

namespace ibsh::test {

inline model::Fabric topology(std::string text) { return model::read_topology({"test.net", std::move(text)}); }

/// Each cable as "a/1-b/2 4xHDR".
inline std::vector<std::string> cables(const model::Fabric& fabric) {
  std::vector<std::string> lines;
  for (const model::Link& link : fabric.links()) {
    const wire::Rate rate = rate_of(fabric, link);
    lines.push_back(fmt::format("{}-{} {}{}", numbered_name(fabric, link.a), numbered_name(fabric, link.b),
                                rate.width ? to_string(*rate.width) : "?", rate.speed ? to_string(*rate.speed) : "?"));
  }
  return lines;
}

/// "KIND: message" of the Error that `work` fails with.
template <class Work>
std::string failure_of(Work&& work) {
  try {
    work();
  } catch (const Error& error) {
    return fmt::format("{}: {}", to_string(error.kind()), error.what());
  }
  return "no failure";
}

/// A two-port host, a router, a loopback cable, parallel cables, ports above 127, and most rates.
constexpr const char* odd_fabric = R"(
Hca 2 "h1"
[1] "s1"[1] # 4xHDR
[2] "s2"[1] # 4xNDR

Switch 200 "s1"
[1] "h1"[1] # 4xHDR
[2] "s1"[3] # 1xDDR
[3] "s1"[2] # 1xDDR
[130] "s2"[2] # 4xFDR10
[131] "s2"[5] # 4xXDR
[200] "r1"[1] w=16 s=4 e=2

Switch 5 "s2"
[1] "h1"[2] # 4xNDR
[2] "s1"[130] # 4xFDR10
[3] "h2"[2] # 12xQDR
[4] "h3"[1] # 8xFDR
[5] "s1"[131] # 4xXDR

Rt 2 "r1"
[1] "s1"[200] w=16 s=4 e=2

Hca 2 "h2"
[2] "s2"[3] # 12xQDR

Hca 1 "h3"
[1] "s2"[4] # 8xFDR
)";

}  // namespace ibsh::test
