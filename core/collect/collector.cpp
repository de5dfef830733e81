#include "collect/collector.h"

#include <deque>
#include <list>
#include <unordered_map>

#include "base/text.h"
#include "collect/vendor_probe.h"
#include "model/lid_owners.h"
#include "model/traits.h"
#include "readings/declare.h"

namespace ibsh::collect {
namespace {

using model::NodeId;
using model::PortRef;
using readings::Declaration;
using Via = Declaration::Via;

class Collector {
 public:
  Collector(engine::Engine& engine, model::Fabric& fabric, const model::Topics& topics, model::Timestamp now,
            const Scope& scope)
      : engine_(engine),
        fabric_(fabric),
        scope_(scope),
        owners_(fabric),
        epoch_(now - std::chrono::round<std::chrono::milliseconds>(engine.now())),
        lid_of_([this](PortRef at) { return own_lid(at); }),
        probe_(engine, fabric, scope.asks_each,
               [this](NodeId id, const VendorProbe::Outcome& outcome) { take_probe(*targets_.at(id), outcome); }) {
    for (const Declaration& declaration : readings::Entry::all()) {
      if (topics.contains(declaration.reading.topic))
        tables_.push_back({&declaration, declaration.reading.make_samples(declaration.reading)});
    }
  }

  Collector(const Collector&) = delete;
  Collector& operator=(const Collector&) = delete;

  void run() {
    if (tables_.empty()) return;
    fabric_.number_twins();
    std::vector<std::string> names;
    for (const Table& table : tables_) {
      const model::Topic& topic = table.declaration->reading.topic;
      std::erase_if(fabric_.unread,
                    [&](const model::Unread& unread) { return unread.topic == topic && !is_kept(unread.at); });
      if (scope_.keeps_the_rest) keep_other_rows(*table.samples);
      fabric_.readings.erase(topic);
      names.push_back(to_string(topic));
    }
    const std::size_t unread_before = fabric_.unread.size();
    const std::vector<NodeId> order = fabric_.nodes_in_order();
    for (const NodeId id : order) {
      if (!scope_.only || scope_.only->contains(id)) plan(id);
    }
    // These go first, so that their timeouts pass while the counters are read.
    probe_.start();
    for (const NodeId id : order) {
      if (targets_.contains(id)) start(*targets_.at(id), false);
    }
    const std::string task = names.size() == 1 ? "reading " + names.front() : "reading the devices";
    engine_.run(task);
    probe_.finish(task);
    for (engine::Task<>& each : tasks_) each.result();
    sort_failures(order, unread_before);
    for (Table& table : tables_) store(table);
    if (scope_.memories != nullptr) remember();
  }

 private:
  struct Table {
    const Declaration* declaration;
    std::shared_ptr<model::Samples> samples;
  };
  struct Job {
    const Table* table;
    readings::Device device;
    bool is_vendors() const { return table->declaration->via != Via::standard; }
  };
  struct Target {
    readings::Access access;
    std::list<Job> jobs;
    PortRef entry;            ///< the end port by which vendor MADs reach it
    bool is_unheard = false;  ///< it was to be probed, and nothing has come of that
  };

  bool is_kept(PortRef at) const {
    if (!scope_.keeps_the_rest || !scope_.only) return false;
    const auto asked = scope_.only->find(at.node);
    return asked == scope_.only->end() || (!asked->second.empty() && !asked->second.contains(at.port));
  }

  void keep_other_rows(model::Samples& samples) const {
    const model::Samples* old = samples_of(fabric_, samples.reading().topic);
    if (old == nullptr) return;
    for (NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      for (std::size_t number = 0; number < fabric_.nodes[id].ports.size(); ++number) {
        const PortRef at{id, static_cast<PortNumber>(number)};
        if (!is_kept(at)) continue;
        const model::PortKey key = fabric_.key(at);
        for (auto [place, last] = old->places_of(key); place < last; ++place) samples.add_copy(key, old->row(place));
        if (std::ranges::binary_search(old->unsupported, key)) samples.unsupported.push_back(key);
      }
    }
  }

  Lid own_lid(PortRef at) const {
    const model::Node& node = fabric_.nodes[at.node];
    const auto wrong = scope_.misaddressed.find({at.node, node.is_switch() ? PortNumber{0} : at.port});
    if (wrong != scope_.misaddressed.end()) throw Error(wrong->second);
    const auto& lid = node.end_port(at.port).lid;
    if (!lid) fail(ErrorKind::port_down, "it has no LID, and these MADs need one: is an SM running?");
    if (owners_.is_shared(*lid)) fail(ErrorKind::ambiguous, "another port has its LID {} too", lid->value);
    if (!fabric_.is_routable(at))
      fail(ErrorKind::port_down, "these MADs need an Active link at this host and at that node: is an SM running?");
    return *lid;
  }

  std::vector<PortNumber> subjects(const model::Reading& reading, NodeId id) const {
    const model::Node& node = fabric_.nodes[id];
    if (!scope_.only || !reading.is_of_ports() || !reading.applies_to(node) || scope_.only->at(id).empty())
      return reading.subjects_in(node);
    return {scope_.only->at(id).begin(), scope_.only->at(id).end()};
  }

  void plan(NodeId id) {
    auto target = std::make_unique<Target>(Target{{engine_, fabric_, id, lid_of_, epoch_, scope_.detail}});
    for (const Table& table : tables_) {
      std::vector<PortNumber> ports = subjects(table.declaration->reading, id);
      if (const auto is_called_for = table.declaration->is_called_for)
        std::erase_if(ports, [&](PortNumber port) { return !is_called_for(fabric_, {id, port}); });
      if (!ports.empty()) target->jobs.push_back({&table, {target->access, *table.samples, std::move(ports)}});
    }
    if (target->jobs.empty()) return;
    Target& planned = *(targets_[id] = std::move(target));
    planned.access.is_brief = scope_.is_brief;
    if (!scope_.asks_each) planned.access.boards = &boards_;
    if (const readings::Memory* memory = memory_of(id)) {
      planned.access.pma = memory->pma;
      planned.access.shared = memory->shared;
      if (memory->lacks_vendor_mads) return;
    }
    // SHARP's engine is part of its switch.
    if (is_aggregation_node(fabric_.nodes[id]) && !scope_.asks_each) return;
    if (std::ranges::any_of(planned.jobs, &Job::is_vendors)) plan_probe(planned);
  }

  const readings::Memory* memory_of(NodeId id) const {
    if (scope_.memories == nullptr) return nullptr;
    const auto found = scope_.memories->find(fabric_.key({id}));
    return found == scope_.memories->end() ? nullptr : &found->second;
  }

  void remember() const {
    for (const auto& [id, target] : targets_) {
      readings::Memory& memory = (*scope_.memories)[fabric_.key({id})];
      memory.pma = target->access.pma;
      memory.shared = std::move(target->access.shared);
      if (target->access.identity.pci_id != 0) memory.identity = target->access.identity;
      memory.lacks_vendor_mads |= target->is_unheard && !memory.identity;
    }
  }

  void plan_probe(Target& target) {
    const NodeId id = target.access.id;
    const model::Node& node = fabric_.nodes[id];
    std::vector<PortNumber> entries = node.is_switch() ? std::vector<PortNumber>{0} : node.linked_ports();
    if (entries.empty()) entries = {1};
    std::optional<Error> failure;
    for (const PortNumber port : entries) {
      try {
        const Lid lid = own_lid({id, port});
        target.entry = {id, port};
        const readings::Memory* memory = memory_of(id);
        const auto reads_identity = [](const Job& job) { return job.table->declaration->via == Via::general_info; };
        if (memory != nullptr && memory->identity && std::ranges::none_of(target.jobs, reads_identity))
          return take_probe(target, {.identity = memory->identity});
        target.is_unheard = true;
        return probe_.add(target.entry, lid);
      } catch (const Error& error) {
        if (!failure) failure = error;
      }
    }
    target.entry = {id, entries.front()};
    take_probe(target, {.failure = failure});
  }

  void take_probe(Target& target, const VendorProbe::Outcome& outcome) {
    target.is_unheard = false;
    readings::Access& access = target.access;
    const auto& lid = fabric_.port(target.entry).lid;
    const auto route = fabric_.route_to(target.entry);
    if (outcome.identity) access.identity = *outcome.identity;
    // An older device may meet a register access with silence, so it is tried only on request.
    const bool offers_registers = (access.identity.capabilities & wire::GeneralInfo::has_register_access) != 0;
    if ((offers_registers || scope_.asks_each) && (route || lid)) {
      access.registers = mgmt::registers_of(engine_, route ? mgmt::SmpPath(*route) : mgmt::SmpPath(*lid),
                                            lid.value_or(Lid{}), access.identity);
    }
    for (Job& job : target.jobs) {
      if (outcome.failure && job.is_vendors() && !can_run(job, target, false)) job.device.add_failure(*outcome.failure);
    }
    start(target, true, outcome.identity.has_value());
  }

  static bool can_run(const Job& job, const Target& target, bool has_identity) {
    const Via via = job.table->declaration->via;
    return via == Via::standard || (via == Via::general_info ? has_identity : target.access.registers.has_value());
  }

  void start(Target& target, bool vendors, bool has_identity = false) {
    if (std::ranges::count(target.jobs, vendors, &Job::is_vendors) == 0) return;
    tasks_.emplace_back(run_jobs(target, vendors, has_identity)).start();
  }

  /// One after another, so that silence costs a device one timeout.
  static engine::Task<> run_jobs(Target& target, bool vendors, bool has_identity) {
    for (Job& job : target.jobs) {
      if (job.is_vendors() != vendors || !can_run(job, target, has_identity)) continue;
      try {
        co_await job.table->declaration->read(job.device);
      } catch (const Error& error) {
        job.device.add_failure(error);
      }
    }
  }

  /// Replies come in any order.
  void sort_failures(std::span<const NodeId> order, std::size_t first) {
    std::vector<std::size_t> ranks(order.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
    std::stable_sort(fabric_.unread.begin() + static_cast<std::ptrdiff_t>(first), fabric_.unread.end(),
                     [&](const model::Unread& a, const model::Unread& b) {
                       return std::pair(ranks[a.at.node], a.at.port) < std::pair(ranks[b.at.node], b.at.port);
                     });
  }

  void store(Table& table) {
    const model::Topic& topic = table.declaration->reading.topic;
    table.samples->seal();
    fabric_.topics.insert(topic);
    fabric_.readings[topic] = table.samples;
    const model::Coverage coverage(fabric_, topic);
    std::vector<model::PortKey> unsupported = table.samples->unsupported;
    for (const auto& [id, target] : targets_) {
      for (const Job& job : target->jobs) {
        if (job.table != &table) continue;
        const std::size_t before = unsupported.size();
        for (const PortNumber port : job.device.ports) {
          if (coverage.status_of({id, port}) == model::Status::not_asked && !job.device.skipped.contains(port))
            unsupported.push_back(fabric_.key({id, port}));
        }
        if (scope_.keeps_the_rest || unsupported.size() - before < job.device.ports.size()) continue;
        unsupported.resize(before);
        unsupported.push_back(fabric_.key({id, 0}));
      }
    }
    std::ranges::sort(unsupported);
    table.samples->unsupported = std::move(unsupported);
  }

  engine::Engine& engine_;
  model::Fabric& fabric_;
  const Scope& scope_;
  const model::LidOwners owners_;
  const model::Timestamp epoch_;
  const std::function<Lid(PortRef)> lid_of_;
  readings::Boards boards_;
  std::vector<Table> tables_;
  std::unordered_map<NodeId, std::unique_ptr<Target>> targets_;
  VendorProbe probe_;
  std::deque<engine::Task<>> tasks_;
};

}  // namespace

void collect(engine::Engine& engine, model::Fabric& fabric, const model::Topics& topics, model::Timestamp now,
             const Scope& scope) {
  model::Topics first = topics;
  model::Topics following;
  for (const Declaration& declaration : readings::Entry::all()) {
    if (declaration.is_called_for != nullptr) following.insert(first.extract(declaration.reading.topic));
  }
  const auto started = engine.now();
  Collector(engine, fabric, first, now, scope).run();
  if (following.empty()) return;
  now += std::chrono::round<std::chrono::milliseconds>(engine.now() - started);
  Collector(engine, fabric, following, now, scope).run();
}

}  // namespace ibsh::collect
