#include "model/files/fabric_file.h"

#include "base/text.h"
#include "model/files/snapshot.h"
#include "model/files/subnet_list.h"
#include "model/files/topology.h"

namespace ibsh::model {

Fabric read_fabric_file(const std::string& path, Catalog catalog) {
  TextFile file = TextFile::read(path, most_mebibytes_of_a_fabric);
  // A subnet.lst starts with a brace too.
  const bool is_snapshot = looks_like_snapshot(file) && !is_subnet_line(trim(file.text()));
  return is_snapshot ? read_snapshot(std::move(file), catalog) : read_topology(file);
}

}  // namespace ibsh::model
