#pragma once

// An XDR cable is several links side by side, its planes. An adapter has a port for each, all with one GUID and LID.
// A Q3400 has a chip for each, and a cable takes the same port on all of them; a Q3200 has them on one chip.

#include <span>

#include "model/fabric.h"

namespace ibsh::model {

constexpr unsigned most_planes = 4;

/// Sets `Port::plane` on adapters, and on switches that have a chip for each plane. It comes before any reading, since
/// the plane is part of a port's key.
void number_planes(Fabric& fabric);

/// The plane that a chip serves; 0 for any other node.
std::uint8_t plane_of_chip(const Node& node);

/// Whether these are one port of an adapter, or planes of one.
bool is_same_port(const Fabric& fabric, PortRef a, PortRef b);

/// The linked planes of an adapter's port, rising; just `end` for any other port.
std::vector<PortRef> planes_at(const Fabric& fabric, PortRef end);

/// Whether a link is only part of a cable, and so is narrow by design.
bool is_plane(const Fabric& fabric, const Link& link);

/// The links of one cable as one: their lanes added up, and the worst of their speeds and states.
struct CableSummary {
  std::optional<std::string> width;  ///< "3x" is no width that a port can have
  std::optional<wire::Speed> speed;
  std::optional<wire::PortState> state;
};
CableSummary summary_of(const Fabric& fabric, std::span<const Link> cable);

/// The ports that people see, where those are several ports on the wire.
class Planes {
 public:
  explicit Planes(const Fabric& fabric);

  /// Each switch that has a chip for each plane, as its chips in the order of their planes.
  const std::vector<std::vector<NodeId>>& switches() const { return switches_; }
  /// The planes of each port: a switch's on all its chips, and an adapter's that have a link. Switches come first.
  const std::vector<std::vector<PortRef>>& ports() const { return ports_; }
  /// Empty for a port without planes.
  std::span<const PortRef> of(PortRef at) const;

  /// What all planes of one cable have in common at this end.
  PortRef socket_of(PortRef at) const;
  /// The links of `Fabric::links`, with the planes of each cable together.
  std::vector<std::vector<Link>> cables() const;

 private:
  void add(std::vector<PortRef> planes);

  const Fabric& fabric_;
  std::vector<std::vector<NodeId>> switches_;
  std::vector<std::vector<PortRef>> ports_;
  std::map<PortRef, std::size_t> places_;
};

}  // namespace ibsh::model
