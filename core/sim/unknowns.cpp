#include "sim/unknowns.h"

#include "model/forwarding.h"
#include "readings/down_port.h"
#include "readings/error_details.h"
#include "readings/module.h"
#include "readings/product.h"
#include "readings/sensors.h"
#include "wire/module_registers.h"
#include "wire/product_register.h"
#include "wire/register_access.h"
#include "wire/sensor_registers.h"

namespace ibsh::sim {
namespace {

using model::Topic;
using namespace wire;

std::vector<std::uint16_t> registers_behind(const Topic& topic) {
  if (topic == readings::Temperature::topic) return {Mtcap::id, Mtmp::id};
  if (topic == readings::Fan::topic) return {Mfcr::id, Mfsm::id, Mfsl::id};
  if (topic == readings::Supply::topic) return {Msps::id};
  if (topic == readings::Product::topic) return {Msgi::id};
  if (topic == readings::Module::topic) return {Mcia::id};
  return {};
}

/// The port of a switch that an SMP is about.
PortNumber switch_port_in(std::uint16_t attribute_id, std::uint32_t modifier) {
  if (attribute_id == PKeyBlock::id) return static_cast<PortNumber>(modifier >> 16U);
  return attribute_id == SmInfo::id ? 0 : static_cast<PortNumber>(modifier);
}

}  // namespace

std::vector<Unknowns> Unknowns::in(const model::Fabric& saved) {
  std::vector<Unknowns> all(saved.nodes.size());
  // A topology file asked nothing, and leaves the rest to the simulator.
  if (!saved.topics.contains(Topic::ports)) return all;
  for (model::NodeId id = 0; id < saved.nodes.size(); ++id) all[id].add_sweep(saved, id);
  for (const model::Unread& unread : saved.unread) all[unread.at.node].add_failure(saved, unread);
  return all;
}

void Unknowns::add_sweep(const model::Fabric& saved, model::NodeId id) {
  const model::Node& node = saved.nodes[id];
  is_switch_ = node.is_switch();
  if (!node.description) smps_.emplace(NodeDescription::id, 0);
  for (unsigned place = is_switch_ ? 0 : 1; place <= node.port_count(); ++place) {
    const auto number = static_cast<PortNumber>(place);
    const model::Port& port = node.ports[number];
    // No sweep asks about an adapter's port that has no cable.
    if (!port.info && (is_switch_ || port.peer)) {
      for (const std::uint16_t attribute : {PortInfo::id, PKeyBlock::id, SlToVlTable::id, VlArbBlock::id})
        smps_.emplace(attribute, number);
      if (number != 0 && model::row_at<readings::Counters>(saved, {id, number}) == nullptr) {
        for (const std::uint16_t attribute : {PortCounters::id, PortCountersExtended::id})
          counters_.emplace(attribute, number);
      }
    }
    if (number != 0 && port.info && has_link(*port.info) && !port.rate.speed)
      smps_.emplace(MlnxExtPortInfo::id, number);
  }
}

void Unknowns::add_failure(const model::Fabric& saved, const model::Unread& unread) {
  const Topic& topic = unread.topic;
  const PortNumber port = unread.at.port;
  const model::Node& node = saved.nodes[unread.at.node];
  if (topic == Topic::managers) {
    smps_.emplace(SmInfo::id, port);
  } else if (topic == Topic::p_keys) {
    // On a switch it may be the SwitchInfo that failed, and with it the tables of all its ports.
    for (const PortNumber number : port == 0 ? node.linked_ports() : std::vector<PortNumber>()) {
      if (!node.ports[number].p_keys) smps_.emplace(PKeyBlock::id, number);
    }
    if (!node.ports[port].p_keys) smps_.emplace(PKeyBlock::id, port);
  } else if (topic == Topic::qos) {
    const auto& qos = node.ports[port].qos;
    if (!qos || qos->sl2vl.empty()) smps_.emplace(SlToVlTable::id, port);
    if (!qos || !qos->low || !qos->high) smps_.emplace(VlArbBlock::id, port);
  } else if (topic == Topic::routes || topic == Topic::multicast) {
    tables_ = node.forwarding ? node.forwarding : std::make_shared<model::Forwarding>();
  } else if (topic == readings::Counters::topic || topic == readings::DownPort::topic) {
    counters_.insert({{PortCounters::id, port}, {PortCountersExtended::id, port}});
  } else if (topic == readings::ErrorDetails::topic) {
    counters_.insert({{PortDetails::rcv_errors_id, port}, {PortDetails::xmit_discards_id, port}});
  }
  for (const std::uint16_t id : registers_behind(topic)) registers_.insert(id);
}

bool Unknowns::lacks_block(std::uint16_t attribute_id, std::uint32_t modifier) const {
  if (!tables_) return false;
  if (attribute_id == SwitchInfo::id) return tables_->unknown == model::Forwarding().unknown;
  const unsigned mft_block = modifier & 0x1ffU;
  if (attribute_id == MftBlock::id)
    return !tables_->knows(static_cast<std::uint16_t>(Lid::first_multicast + (mft_block * lids_per_mft_block)));
  return attribute_id == LftBlock::id && !tables_->knows(static_cast<std::uint16_t>(modifier * lids_per_lft_block));
}

bool Unknowns::covers_smp(std::uint16_t attribute_id, std::uint32_t modifier, PortNumber entry) const {
  if (lacks_block(attribute_id, modifier)) return true;
  if (smps_.empty()) return false;
  if (attribute_id == NodeDescription::id) return smps_.contains({attribute_id, 0});
  if (is_switch_) return smps_.contains({attribute_id, switch_port_in(attribute_id, modifier)});
  const bool names_port = attribute_id == PortInfo::id || attribute_id == MlnxExtPortInfo::id;
  const auto named = static_cast<PortNumber>(modifier);
  return smps_.contains({attribute_id, names_port && named != 0 ? named : entry});
}

bool Unknowns::covers(const Mad& request) const {
  const MadHeader& header = request.header;
  const std::uint16_t id = header.attribute_id;
  if (header.mad_class == MadClass::pma) {
    if (counters_.empty()) return false;
    const PortNumber port = recast<PortCounters>(recast<PmaMad>(request).data).port_select;
    return counters_.contains({id, 0}) || counters_.contains({id, port});
  }
  if (registers_.empty()) return false;
  if (id == RegisterTlvs::id) {
    const auto tlvs = load<RegisterTlvs>(bytes_of(request), data_offset(header.mad_class));
    return registers_.contains(tlvs.register_id);
  }
  return header.mad_class == MadClass::vendor && id == RegisterBlock::id &&
         registers_.contains(static_cast<std::uint16_t>(header.modifier));
}

}  // namespace ibsh::sim
