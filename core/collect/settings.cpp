#include "collect/settings.h"

#include "collect/directed_reader.h"

namespace ibsh::collect {
namespace {

using model::PortRef;
using model::Topic;
using namespace wire;

class SettingsReader {
 public:
  SettingsReader(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric)
      : fabric_(fabric), reader_(engine, fabric, settings) {}

  void read(Topic topic, void (SettingsReader::*read_port)(PortRef)) {
    for (model::NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      const model::Node& node = fabric_.nodes[id];
      for (std::size_t number = 0; number < node.ports.size(); ++number) {
        if (node.ports[number].info) (this->*read_port)({id, static_cast<PortNumber>(number)});
      }
      // SL2VL has a table for each pair of ports, which is too many to queue for all switches at once.
      if (topic == Topic::qos && node.is_switch()) reader_.run("reading qos");
    }
    reader_.run("reading " + to_string(topic));
    fabric_.topics.insert(topic);
  }

  void read_p_keys_at(std::span<const PortRef> ports) {
    for (const PortRef at : std::set(ports.begin(), ports.end())) {
      if (fabric_.port(at).info) read_p_keys(at);
    }
    reader_.run("reading pkeys");
  }

  void read_sl2vl_at(std::span<const Turn> turns) {
    std::map<PortRef, std::vector<PortNumber>> inputs;
    for (const Turn& turn : std::set(turns.begin(), turns.end())) inputs[turn.out].push_back(turn.in);
    for (const auto& [at, ports] : inputs) {
      const auto qos = std::make_shared<model::Qos>();
      fabric_.port(at).qos = qos;
      read_sl2vl(at, ports, *qos);
    }
    reader_.run("reading qos");
  }

  void read_manager(PortRef at) {
    if (!fabric_.claims_sm(at)) return;
    read_blocks<SmInfo>(Topic::managers, at, {0}, [this, at](std::span<const SmInfo> blocks) {
      fabric_.port(at).manager = {static_cast<SmState>(sm_info::state.get(blocks[0])),
                                  static_cast<std::uint8_t>(sm_info::priority.get(blocks[0]))};
    });
  }

  /// Of end ports, and of the switch ports that filter packets.
  void read_p_keys(PortRef at) {
    const model::Node& node = fabric_.nodes[at.node];
    const model::Port& port = fabric_.port(at);
    if (at.port != 0 && !is_active(at)) return;
    if (!node.is_switch() || at.port == 0) {
      read_p_key_table(at, 0, node.p_key_capacity.value_or(0));
      return;
    }
    const bool enforces = port_info::partition_enforcement_inbound.get(*port.info) != 0 ||
                          port_info::partition_enforcement_outbound.get(*port.info) != 0;
    if (!enforces || !port.peer) return;
    std::vector<PortRef>& enforcing = enforcing_[at.node];
    enforcing.push_back(at);
    if (enforcing.size() > 1) return;
    read_blocks<SwitchInfo>(Topic::p_keys, {at.node, 0}, {0}, [this, &enforcing](std::span<const SwitchInfo> blocks) {
      for (const PortRef each : enforcing) read_p_key_table(each, each.port, blocks[0].enforce_cap);
    });
  }

  void read_qos(PortRef at) {
    if (at.port == 0 || !is_active(at)) return;
    const model::Node& node = fabric_.nodes[at.node];
    const PortInfo& info = *fabric_.port(at).info;
    // A port with one VL needs neither table.
    if (port_info::vl_cap.get(info) <= 1) return;
    const auto qos = std::make_shared<model::Qos>();
    fabric_.port(at).qos = qos;
    std::vector<PortNumber> inputs = node.is_switch() ? node.linked_ports() : std::vector<PortNumber>{0};
    std::erase(inputs, at.port);
    if (has_sl2vl(fabric_, at)) read_sl2vl(at, inputs, *qos);
    read_arbitration(at, first_low_vl_arb_block, info.vl_arb_low_cap, qos->low);
    read_arbitration(at, first_high_vl_arb_block, info.vl_arb_high_cap, qos->high);
  }

 private:
  bool is_active(PortRef at) const {
    const PortInfo& info = *fabric_.port(at).info;
    return has_link(info) && state_of(info) == PortState::active;
  }

  /// All of the blocks or none. They go one after another, so a silent node costs one timeout a table.
  template <class Layout>
  void read_blocks(Topic topic, PortRef at, std::vector<std::uint32_t> modifiers,
                   std::function<void(std::span<const Layout>)> take, std::vector<Layout> blocks = {}) {
    if (blocks.size() == modifiers.size()) return take(blocks);
    const std::uint32_t next = modifiers[blocks.size()];
    reader_.ask(at, Layout::id, next,
                [this, topic, at, modifiers = std::move(modifiers), take = std::move(take),
                 blocks = std::move(blocks)](const engine::Reply& reply) mutable {
                  if (!reply.ok())
                    return fabric_.unread.push_back({at, topic, reply.describe(smp_attribute_name(Layout::id))});
                  blocks.push_back(reply.attribute<Layout>());
                  read_blocks<Layout>(topic, at, std::move(modifiers), std::move(take), std::move(blocks));
                });
  }

  void read_p_key_table(PortRef at, unsigned modifier_port, std::size_t capacity) {
    if (capacity == 0) return;
    std::vector<std::uint32_t> modifiers;
    for (unsigned block = 0; block * std::size(PKeyBlock().pkey_entry) < capacity; ++block)
      modifiers.push_back(pkey_modifier(modifier_port, block));
    read_blocks<PKeyBlock>(Topic::p_keys, at, modifiers, [this, at, capacity](std::span<const PKeyBlock> blocks) {
      std::vector<std::uint16_t> keys;
      for (const PKeyBlock& block : blocks) keys.insert(keys.end(), block.pkey_entry.begin(), block.pkey_entry.end());
      keys.resize(capacity);
      while (!keys.empty() && keys.back() == 0) keys.pop_back();
      fabric_.port(at).p_keys.emplace(keys.begin(), keys.end());
    });
  }

  void read_sl2vl(PortRef at, const std::vector<PortNumber>& inputs, model::Qos& qos) {
    const model::Node& node = fabric_.nodes[at.node];
    std::vector<std::uint32_t> modifiers(inputs.size());
    std::ranges::transform(inputs, modifiers.begin(),
                           [&](PortNumber input) { return sl2vl_modifier(input, node.is_switch() ? at.port : 0); });
    read_blocks<SlToVlTable>(Topic::qos, at, modifiers, [&qos, inputs](std::span<const SlToVlTable> tables) {
      for (std::size_t i = 0; i < tables.size(); ++i) {
        auto same = std::ranges::find(qos.sl2vl, tables[i].raw_vl_by_sl, &model::SlMap::vls);
        if (same == qos.sl2vl.end()) same = qos.sl2vl.insert(same, {{}, tables[i].raw_vl_by_sl});
        same->in_ports.push_back(inputs[i]);
      }
    });
  }

  void read_arbitration(PortRef at, unsigned first_block, std::size_t capacity, model::Arbitration& table) {
    const unsigned port = fabric_.nodes[at.node].is_switch() ? at.port : 0;
    std::vector<std::uint32_t> modifiers;
    for (unsigned block = 0; block < 2 && block * std::size(VlArbBlock().vl_entry) < capacity; ++block)
      modifiers.push_back(vl_arb_modifier(port, first_block + block));
    read_blocks<VlArbBlock>(Topic::qos, at, modifiers, [&table, capacity](std::span<const VlArbBlock> blocks) {
      table.emplace();
      for (const VlArbBlock& block : blocks) table->insert(table->end(), block.vl_entry.begin(), block.vl_entry.end());
      table->resize(std::min(capacity, table->size()));
    });
  }

  model::Fabric& fabric_;
  DirectedReader reader_;
  std::map<model::NodeId, std::vector<PortRef>> enforcing_;
};

}  // namespace

void read_settings(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                   const model::Topics& topics) {
  SettingsReader reader(engine, settings, fabric);
  if (topics.contains(Topic::managers)) reader.read(Topic::managers, &SettingsReader::read_manager);
  if (topics.contains(Topic::p_keys)) reader.read(Topic::p_keys, &SettingsReader::read_p_keys);
  if (topics.contains(Topic::qos)) reader.read(Topic::qos, &SettingsReader::read_qos);
}

void read_p_keys_at(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                    std::span<const PortRef> ports) {
  SettingsReader(engine, settings, fabric).read_p_keys_at(ports);
}

bool has_sl2vl(const model::Fabric& fabric, PortRef at) {
  const auto& info = fabric.port(at).info;
  if (at.port == 0 || !info || port_info::vl_cap.get(*info) <= 1) return false;
  return fabric.nodes[at.node].is_switch() || (info->capability_mask & capability::sl_mapping) != 0;
}

void read_sl2vl_at(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                   std::span<const Turn> turns) {
  SettingsReader(engine, settings, fabric).read_sl2vl_at(turns);
}

}  // namespace ibsh::collect
