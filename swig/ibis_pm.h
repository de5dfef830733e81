#pragma once

// ibis's pm* commands. SWIG reads this file too: names are those that ibis's usage messages show.

#include <cstdint>
#include <string>
#include <vector>

namespace ibsh::tcl {

struct Context;
using LidList = std::vector<std::uint16_t>;
using PortList = std::vector<std::uint8_t>;

// NOLINTBEGIN(readability-identifier-naming)
int pmMultiMaxGet(Context& context);
std::string pmGetPortCounters(Context& context, std::uint16_t lid, std::uint8_t port_select);
std::string pmGetPortCountersMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                                   const PortList& port_select_list);
std::string pmGetExtPortCountersMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                                      const PortList& port_select_list);
int pmClrAllCounters(Context& context, std::uint16_t lid, std::uint8_t port_select);
int pmClrAllCountersMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                          const PortList& port_select_list);
// NOLINTEND(readability-identifier-naming)

}  // namespace ibsh::tcl
