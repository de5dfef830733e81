#include "suspects/job.h"

#include "base/hostlist.h"
#include "base/text.h"
#include "history/event.h"
#include "model/name_search.h"
#include "model/names.h"
#include "model/target.h"

namespace ibsh::suspects {
namespace {

using model::Fabric;
using model::PortRef;

std::string host_named_for(const model::Node& node) {
  const auto host = model::host_of(node);
  return host ? std::string(*host) : to_string(node.guid);
}

/// Returns the ports.
std::vector<PortRef> add_matches(Job& job, const Fabric& fabric, std::span<const model::Match> matches) {
  std::vector<PortRef> ports;
  for (const model::Match& match : matches) {
    const model::Node& node = fabric.nodes[match.node];
    if (node.is_switch()) fail(ErrorKind::target, "{} is a switch: name the job's hosts", node.name);
    auto& own = job.hosts[host_named_for(node)];
    for (const PortNumber number : match.port ? std::vector{*match.port} : node.linked_ports())
      own.insert(ports.emplace_back(PortRef{match.node, number}));
  }
  return ports;
}

/// A scheduler's names may have a domain that the adapters' descriptions lack.
std::vector<std::vector<model::Match>> search_hosts(const Fabric& fabric, std::vector<std::string> names) {
  auto found = model::search_names(fabric, names);
  for (std::string& name : names) {
    if (name.find_first_not_of("0123456789.") != std::string::npos) name = name.substr(0, name.find('.'));
  }
  auto without_domain = model::search_names(fabric, names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (found[i].empty()) found[i] = std::move(without_domain[i]);
  }
  return found;
}

/// Those of the adapter with this name, or else all.
std::vector<PortRef> on_adapter(const Fabric& fabric, std::vector<PortRef> ports, std::string_view adapter) {
  std::vector<PortRef> named;
  std::ranges::copy_if(ports, std::back_inserter(named), [&](PortRef at) {
    return !adapter.empty() && equal_ignoring_case(model::adapter_name(fabric.nodes[at.node]), adapter);
  });
  return named.empty() ? ports : named;
}

class LogReader {
 public:
  LogReader(Job& job, const Fabric& fabric, const Fabric& addressed, const JobLog& log)
      : job_(job), fabric_(fabric), log_(log) {
    const history::PortFinder finder(fabric);
    for (model::NodeId id = 0; id < addressed.nodes.size(); ++id) {
      for (const PortNumber number : addressed.nodes[id].linked_ports()) {
        const model::Port& port = addressed.port({id, number});
        const auto at = addressed.nodes[id].is_switch() ? std::nullopt : finder.find(addressed.key({id, number}));
        if (at && port.guid) by_guid_[*port.guid] = *at;
        for (unsigned offset = 0; at && port.lid && offset < 1U << port.lmc; ++offset)
          by_lid_[port.lid->value + offset] = *at;
      }
    }
  }

  void run() {
    std::set<std::string> all = log_.hosts;
    for (const Failure& failure : log_.failures) {
      const auto at = address_of(failure);
      if (at || !failure.peer.empty()) all.insert(at ? host_named_for(fabric_.nodes[at->node]) : peer_name(failure));
    }
    const std::vector<std::string> names(all.begin(), all.end());
    const auto found = search_hosts(fabric_, names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      const bool is_switch = !found[i].empty() && fabric_.nodes[found[i].front().node].is_switch();
      if (!is_switch) ports_[names[i]] = add_matches(job_, fabric_, found[i]);
      if (ports_[names[i]].empty() && log_.hosts.contains(names[i])) job_.unknown_hosts.insert(names[i]);
    }
    for (const Failure& failure : log_.failures) add_failure(failure);
  }

 private:
  std::optional<PortRef> address_of(const Failure& failure) const {
    if (failure.peer_guid && by_guid_.contains(*failure.peer_guid)) return by_guid_.at(*failure.peer_guid);
    if (failure.peer_lid && by_lid_.contains(failure.peer_lid->value)) return by_lid_.at(failure.peer_lid->value);
    return std::nullopt;
  }

  const std::string& peer_name(const Failure& failure) const {
    const auto known = log_.addresses.find(failure.peer);
    return known != log_.addresses.end() ? known->second : failure.peer;
  }

  void add_failure(const Failure& failure) {
    BrokenPair pair{on_adapter(fabric_, ports_[failure.host], failure.adapter), {}, failure.is_of_own_port};
    std::string peer = failure.peer_lid ? fmt::format("LID {}", failure.peer_lid->value) : peer_name(failure);
    if (const auto at = address_of(failure)) {
      const model::Node& node = fabric_.nodes[at->node];
      add_matches(job_, fabric_, std::array{model::Match{at->node, at->port}});
      // A socket's address tells the host, but not the adapter that the data took.
      pair.to =
          failure.peer_lid ? std::vector{*at} : on_adapter(fabric_, ports_[host_named_for(node)], failure.adapter);
      peer = failure.peer_lid ? fmt::format("{} ({})", node.name, peer) : host_named_for(node);
    } else if (!peer.empty()) {
      pair.to = on_adapter(fabric_, ports_[peer], failure.adapter);
      if (pair.to.empty()) job_.unknown_peers.insert(peer);
    }
    const std::string own = failure.host + (failure.adapter.empty() ? "" : " " + failure.adapter);
    job_.understood.push_back(failure.is_of_own_port
                                  ? own + " saw its port fail"
                                  : fmt::format("{} could not reach {}", own, peer.empty() ? "a peer" : peer));
    job_.broken.push_back(std::move(pair));
  }

  Job& job_;
  const Fabric& fabric_;
  const JobLog& log_;
  std::map<Guid, PortRef> by_guid_;
  std::map<unsigned, PortRef> by_lid_;
  std::map<std::string, std::vector<PortRef>> ports_;  ///< by the name in the log
};

}  // namespace

void add_hosts(Job& job, const Fabric& fabric, std::span<const std::string> hostlists) {
  std::vector<std::string> names;
  for (const std::string& list : hostlists) {
    if (!std::holds_alternative<model::Target::Name>(model::Target::parse(list).key)) {
      add_matches(job, fabric, model::resolve_all(fabric, list));
      continue;
    }
    for (const std::string& name : expand_hostlist(list)) names.push_back(printable(name));
    if (names.size() > most_hostlist_names) fail(ErrorKind::value, "there are more than {} hosts", most_hostlist_names);
  }
  const auto found = search_hosts(fabric, names);
  for (std::size_t i = 0; i < names.size(); ++i) {
    add_matches(job, fabric, found[i]);
    if (found[i].empty()) job.unknown_hosts.insert(names[i]);
  }
}

void add_log(Job& job, const Fabric& fabric, const Fabric& addressed, const JobLog& log) {
  LogReader(job, fabric, addressed, log).run();
}

}  // namespace ibsh::suspects
