#include "sa/reader.h"

namespace ibsh::sa {
namespace {

using mgmt::SaAnswer;
using mgmt::SaQuery;
using namespace wire;

/// Splits a query by the first of the fields that it is offered and does not give yet.
class Splitter {
 public:
  explicit Splitter(const SaQuery& query) : query_(query) {}

  template <class Layout, class Word, class Range, class Project = std::identity>
  void by(Word Layout::*member, const Range& values, Project project = {}) {
    if (!parts.empty() || query_.type->id != Layout::id || (query_.mask & mask_of(member)) != 0) return;
    for (const auto& value : values) parts.emplace_back(query_).with(member, std::invoke(project, value));
  }

  template <class Number, class Layout, class Word>
  void by_each(Word Layout::*member, std::size_t first, std::size_t last) {
    if (query_.type->id != Layout::id) return;
    std::vector<Number> values;
    for (std::size_t value = first; value <= last; ++value) values.push_back(static_cast<Number>(value));
    by(member, values);
  }

  std::vector<SaQuery> parts;

 private:
  const SaQuery& query_;
};

}  // namespace

std::vector<EndPort> end_ports_of(const model::Fabric& fabric) {
  std::vector<EndPort> ports;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (std::size_t number = 0; number < fabric.nodes[id].ports.size(); ++number) {
      const model::Port& port = fabric.nodes[id].ports[number];
      if (port.lid && port.guid && port.info)
        ports.push_back(
            {{id, static_cast<PortNumber>(number)}, *port.lid, {port.info->subnet_prefix, port.guid->value}});
    }
  }
  return ports;
}

SaReader::SaReader(mgmt::SaClient client, std::uint64_t sm_key, std::function<const model::Fabric&()> sweep)
    : sweep_(std::move(sweep)), client_(std::move(client)), sm_key_(sm_key) {
  transport::require_link(port());
}

const model::Fabric& SaReader::fabric() {
  if (!fabric_) std::ranges::move(problems_in(fabric_.emplace(sweep_())), std::back_inserter(problems));
  return *fabric_;
}

std::vector<SaQuery> SaReader::parts_of(const SaQuery& query) {
  const std::vector<EndPort> ports = end_ports_of(fabric());
  std::set<std::uint16_t> lids;
  std::size_t last_port = 0;
  for (const EndPort& port : ports) {
    lids.insert(port.lid.value);
    last_port = std::max<std::size_t>(last_port, fabric().nodes[port.at.node].port_count());
  }
  Splitter split(query);
  const auto by_lid = [&](auto... members) { (split.by(members, lids), ...); };
  by_lid(&NodeRecord::lid, &PortInfoRecord::lid, &SwitchInfoRecord::lid, &SmInfoRecord::lid, &LinkRecord::from_lid,
         &LftRecord::lid, &MftRecord::lid, &SlToVlRecord::lid, &VlArbRecord::lid, &PKeyRecord::lid, &GuidRecord::lid);
  // A path's GID counts for more than its LID.
  if (query.type->id == PathRecord::id && (query.mask & mask_of(&PathRecord::dgid)) == 0) by_lid(&PathRecord::dlid);
  const auto by_port = [&](auto... members) { (split.by_each<PortNumber>(members, 0, last_port), ...); };
  by_port(&PortInfoRecord::port_num, &LinkRecord::from_port_num, &SlToVlRecord::out_port_num,
          &SlToVlRecord::in_port_num, &VlArbRecord::port_num, &PKeyRecord::port_num);
  split.by_each<std::uint8_t>(&VlArbRecord::block_num, first_low_vl_arb_block, first_high_vl_arb_block + 1);
  split.by_each<std::uint8_t>(&GuidRecord::block_num, 0, UINT8_MAX / 8);
  split.by_each<std::uint16_t>(&LftRecord::block_num, 0, Lid::last_unicast / lids_per_lft_block);
  split.by_each<std::uint16_t>(&MemberRecord::mlid, Lid::first_multicast, Lid::permissive - 1);
  if (query.sm_key != 0) split.by(&MemberRecord::port_gid, ports, &EndPort::gid);
  split.by(&ServiceRecord::service_gid, ports, &EndPort::gid);
  return std::move(split.parts);
}

SaReader::Records SaReader::complete(const SaQuery& query, SaAnswer answer) {
  answer.require_records();
  Records records = std::move(answer.records);
  if (answer.outcome == SaAnswer::Outcome::cut) {
    const std::vector<SaQuery> parts = parts_of(query);
    records.resize(parts.empty() ? records.size() - answer.spoilt : 0);
    for (Records& part : read_all(parts)) std::ranges::move(part, std::back_inserter(records));
    if (parts.empty() && std::ranges::count(problems, answer.message, &Problem::message) == 0)
      problems.push_back({.message = answer.message});
  }
  std::erase_if(records, [&](const auto& record) { return !query.type->matches(record, query.data, query.mask); });
  return records;
}

SaReader::Records SaReader::read(const SaQuery& query) { return complete(query, client_.ask(query)); }

std::vector<SaReader::Records> SaReader::read_all(std::span<const SaQuery> queries) {
  std::vector<SaAnswer> answers = client_.ask_all(queries);
  std::vector<Records> tables;
  tables.reserve(queries.size());
  for (std::size_t i = 0; i < queries.size(); ++i) tables.push_back(complete(queries[i], std::move(answers[i])));
  return tables;
}

}  // namespace ibsh::sa
