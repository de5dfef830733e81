#include "collect/tables.h"

#include <deque>

#include "collect/directed_reader.h"
#include "model/forwarding.h"

namespace ibsh::collect {
namespace {

using model::LidRange;
using model::Topic;
using namespace wire;

LidRange range_of(unsigned first, unsigned last) {
  return {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(last)};
}

/// Reads one switch, a few blocks at a time: to queue every block of a large fabric would take gigabytes.
class SwitchReader {
 public:
  SwitchReader(DirectedReader& reader, model::Fabric& fabric, model::NodeId id, const model::Topics& topics,
               std::span<const Lid> only)
      : reader_(reader), fabric_(fabric), at_{id, 0}, topics_(topics), only_(only) {
    fabric.nodes[id].forwarding = tables_;
    reader.ask(at_, SwitchInfo::id, 0, [this](const engine::Reply& reply) { begin(reply); });
  }

 private:
  void begin(const engine::Reply& reply) {
    if (!reply.ok()) {
      for (const Topic topic : {Topic::routes, Topic::multicast}) {
        if (topics_.contains(topic)) note_failure(topic, reply.describe(smp_attribute_name(SwitchInfo::id)));
      }
      return;
    }
    const auto info = reply.attribute<SwitchInfo>();
    if (topics_.contains(Topic::routes)) size_lft(info);
    if (topics_.contains(Topic::multicast)) size_mft(info);
    for (unsigned i = 0; i < engine::Window::most_per_device; ++i) ask_next();
  }

  void size_lft(const SwitchInfo& info) {
    if (info.lin_cap == 0) {
      note_failure(Topic::routes, "it has no linear forwarding table");
      return;
    }
    lft_end_ = std::min({info.lin_top + 1U, unsigned{info.lin_cap}, unsigned{Lid::first_multicast}});
    tables_->lft.assign(lft_end_, no_route);
    // A switch drops what is above its top, whatever its blocks hold there.
    if (lft_end_ <= Lid::last_unicast) tables_->mark_known(range_of(lft_end_, Lid::last_unicast));
  }

  void size_mft(const SwitchInfo& info) {
    constexpr unsigned most_blocks = 512;
    mft_end_ = Lid::first_multicast + std::min<unsigned>(info.mcast_cap, (most_blocks * lids_per_mft_block) - 1);
    // A switch that does not know MulticastFDBTop leaves it 0.
    if (info.mcast_top >= Lid::last_unicast) mft_end_ = std::min(mft_end_, info.mcast_top + 1U);
    if (mft_end_ < Lid::permissive) tables_->mark_known(range_of(mft_end_, model::multicast_lids.last));
  }

  /// The next block that is wanted, from `next` on.
  std::optional<LidRange> take_block(unsigned& next, unsigned end, unsigned size) const {
    while (next < end) {
      const LidRange block = range_of(next, std::min(next + size, end) - 1);
      next += size;
      const auto holds = [&](Lid lid) { return lid.value >= block.first && lid.value <= block.last; };
      if (only_.empty() || std::ranges::any_of(only_, holds)) return block;
    }
    return std::nullopt;
  }

  void ask_next() {
    if (const auto block = take_block(next_lid_, lft_end_, lids_per_lft_block)) {
      ask_lft(*block);
      return;
    }
    if (const auto block = take_block(next_mlid_, mft_end_, lids_per_mft_block)) ask_mft(*block, {});
  }

  void ask_lft(LidRange block) {
    reader_.ask(at_, LftBlock::id, block.first / lids_per_lft_block, [this, block](const engine::Reply& reply) {
      if (!reply.ok()) {
        go_on_after(reply, Topic::routes, LftBlock::id);
        return;
      }
      std::copy_n(reply.attribute<LftBlock>().lft.begin(), block.last - block.first + 1, &tables_->lft[block.first]);
      tables_->mark_known(block);
      ask_next();
    });
  }

  /// A block comes in parts, for 16 ports each, and is known only with all of them.
  void ask_mft(LidRange block, std::vector<MftBlock> parts) {
    const auto position = static_cast<unsigned>(parts.size());
    if (position * ports_per_mft_mask > fabric_.nodes[at_.node].port_count()) {
      store_mft(block, parts);
      ask_next();
      return;
    }
    const unsigned number = (unsigned{block.first} - Lid::first_multicast) / lids_per_mft_block;
    reader_.ask(at_, MftBlock::id, mft_modifier(number, position),
                [this, block, parts = std::move(parts)](const engine::Reply& reply) mutable {
                  if (!reply.ok()) {
                    go_on_after(reply, Topic::multicast, MftBlock::id);
                    return;
                  }
                  parts.push_back(reply.attribute<MftBlock>());
                  ask_mft(block, std::move(parts));
                });
  }

  void store_mft(LidRange block, std::span<const MftBlock> parts) {
    const unsigned last_port = fabric_.nodes[at_.node].port_count();
    for (unsigned mlid = block.first; mlid <= block.last; ++mlid) {
      for (unsigned position = 0; position < parts.size(); ++position) {
        unsigned port = position * ports_per_mft_mask;
        for (unsigned mask = parts[position].mft[mlid - block.first]; mask != 0 && port <= last_port; mask >>= 1U) {
          if ((mask & 1U) != 0) tables_->add_out_port(static_cast<std::uint16_t>(mlid), static_cast<PortNumber>(port));
          ++port;
        }
      }
    }
    tables_->mark_known(block);
  }

  /// A switch that keeps silent is given up, so that it does not cost a timeout for every block.
  void go_on_after(const engine::Reply& reply, Topic topic, std::uint16_t attribute_id) {
    constexpr unsigned most_losses = 4;
    const std::string why = reply.describe(smp_attribute_name(attribute_id));
    note_failure(topic, why);
    if (is_lost(reply) && ++losses_ >= most_losses) {
      if (next_mlid_ < mft_end_) note_failure(Topic::multicast, why);
      next_lid_ = lft_end_;
      next_mlid_ = mft_end_;
    }
    ask_next();
  }

  void note_failure(Topic topic, const std::string& why) {
    if (failed_.insert(topic).second) fabric_.unread.push_back({at_, topic, why});
  }

  DirectedReader& reader_;
  model::Fabric& fabric_;
  model::PortRef at_;
  const model::Topics& topics_;
  std::span<const Lid> only_;
  std::shared_ptr<model::Forwarding> tables_ = std::make_shared<model::Forwarding>();
  unsigned next_lid_ = 0;
  unsigned lft_end_ = 0;
  unsigned next_mlid_ = Lid::first_multicast;
  unsigned mft_end_ = Lid::first_multicast;
  unsigned losses_ = 0;
  model::Topics failed_;
};

}  // namespace

void read_tables(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                 const model::Topics& topics, std::span<const Lid> only) {
  model::Topics wanted;
  for (const Topic topic : {Topic::routes, Topic::multicast}) {
    if (topics.contains(topic)) wanted.insert(topic);
  }
  if (wanted.empty()) return;
  DirectedReader reader(engine, fabric, settings);
  std::deque<SwitchReader> readers;
  for (model::NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (fabric.nodes[id].is_switch()) readers.emplace_back(reader, fabric, id, wanted, only);
  }
  reader.run("reading routes");
  fabric.topics.insert(wanted.begin(), wanted.end());
}

}  // namespace ibsh::collect
