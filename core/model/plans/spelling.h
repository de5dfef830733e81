#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "wire/link_rate.h"

// The ways in which cabling sheets spell ports and rates.
namespace ibsh::model {

/// One end of a cable, before a fabric has told what its name stands for. Its texts are printable.
struct PlannedEnd {
  std::string name;
  std::string cell;                        ///< the port as the sheet spells it
  std::optional<PortNumber> number;        ///< a port's, or an adapter's in its host
  std::string label;                       ///< a panel's, as in "1/17/1"
  std::string adapter;                     ///< "mlx5_4", or "ib0", which also gives a number
  std::optional<PortNumber> adapter_port;  ///< the 2 in "mlx4_0/P2"
  bool is_on_blade = false;                ///< then `name` ends in the director's leaf and chip
  std::string rack;
  bool is_own_rack = false;  ///< else the sheet has one rack for both ends
};

/// None if `cell` is neither empty nor a port.
std::optional<PlannedEnd> read_planned_end(std::string_view name, std::string_view cell);

/// Which of its host's adapters a name says that it is, from 1: 5 for "mlx5_4" and for "HCA-5".
std::optional<unsigned> adapter_number(std::string_view adapter);

struct PlannedRate {
  wire::Rate rate;
  std::optional<double> gbps;  ///< of the whole link, which several widths and speeds may give

  /// Adds what a cell says: "4xHDR", "NDR", "400G", "200000" in Mb/s, or "HDR100". Fails on anything else.
  void read(std::string_view cell);
  /// The width and speed to demand of a link that runs at `actual`.
  wire::Rate against(const wire::Rate& actual) const;
};

}  // namespace ibsh::model
