#pragma once

#include "mgmt/sa.h"
#include "model/fabric.h"
#include "model/problems.h"

namespace ibsh::sa {

/// The SA, for one command.
class SaReader {
 public:
  using Records = std::vector<std::vector<std::uint8_t>>;

  /// `sweep` is called at most once, and only if the fabric is needed. Fails if the local port is down.
  SaReader(mgmt::SaClient client, std::uint64_t sm_key, std::function<const model::Fabric&()> sweep);

  std::uint64_t sm_key() const { return sm_key_; }
  const transport::LocalPort& port() const { return client_.port(); }

  /// The records that match, since an SA may ignore components. Fails unless the SA answers. A table that comes
  /// cut short is asked for in parts; if that does not make it whole, there is a problem that says so.
  Records read(const mgmt::SaQuery& query);
  /// The same for many questions, once `read` has shown that the SA is there.
  std::vector<Records> read_all(std::span<const mgmt::SaQuery> queries);
  /// A sweep, whose gaps count as problems.
  const model::Fabric& fabric();

  std::vector<Problem> problems;

 private:
  Records complete(const mgmt::SaQuery& query, mgmt::SaAnswer answer);
  std::vector<mgmt::SaQuery> parts_of(const mgmt::SaQuery& query);

  std::function<const model::Fabric&()> sweep_;
  mgmt::SaClient client_;
  std::uint64_t sm_key_;
  std::optional<model::Fabric> fabric_;
};

struct EndPort {
  model::PortRef at;
  Lid lid;
  wire::WireGid gid;
};

/// The ports of a live fabric that have a LID, in order.
std::vector<EndPort> end_ports_of(const model::Fabric& fabric);

}  // namespace ibsh::sa
