#pragma once

// The records that the simulated SA reads off the devices.

#include "sim/subnet_manager.h"
#include "wire/sa.h"

namespace ibsh::sim {

/// A request to the SA, and the records found for it.
struct SaCall {
  Network& network;
  SubnetManager& manager;
  model::PortRef home;    ///< the SA's end port
  model::PortRef sender;  ///< an end port too
  const wire::RecordType& type;
  wire::Method method;
  wire::SaData data;
  std::uint64_t mask;
  bool is_trusted;
  std::uint32_t request_modifier;
  std::vector<wire::SaData> found;

  template <class Layout>
  Layout query() const {
    return wire::recast<Layout>(data);
  }

  template <class Layout, class Word>
  bool gives(Word Layout::*member) const {
    return (mask & wire::mask_of(member)) != 0;
  }

  /// Adds the record if it matches.
  template <class Layout>
  void offer(const Layout& record) {
    const auto bytes = wire::recast<wire::SaData>(record);
    if (type.matches(bytes, data, mask)) found.push_back(bytes);
  }

  wire::WireGid gid_at(model::PortRef end_port) const;
  bool reaches(model::PortRef end_port) const;
  /// The end ports that the SM reaches: those with this LID and this GID, if they are given.
  std::vector<model::PortRef> end_ports(std::optional<Lid> lid, std::optional<Gid> gid = std::nullopt) const;
  /// Reads a device's attribute or, with `is_set`, writes it. None if the device has no such thing.
  std::optional<wire::SmpData> ask_device(model::PortRef at, std::uint16_t attribute_id, std::uint32_t modifier,
                                          bool is_set = false, wire::SmpData block = {}) const;
};

/// Finds the records of nodes, ports, links and tables.
void find_device_records(SaCall& call);
void find_paths(SaCall& call);

}  // namespace ibsh::sim
