#include "model/files/fabric_file.h"

#include "model/files/snapshot.h"
#include "model/files/topology.h"

namespace ibsh::model {

Fabric read_fabric_file(const std::string& path, Catalog catalog, Monitor& monitor) {
  TextFile file = TextFile::read(path, most_mebibytes_of_a_fabric);
  return looks_like_snapshot(file) ? read_snapshot(std::move(file), catalog) : read_topology(file, monitor);
}

}  // namespace ibsh::model
