#pragma once

#include "readings/catalog.h"

namespace ibsh::test {

/// Gives a fabric these rows of a reading, in place of any that it had.
template <class Row>
void set_rows(model::Fabric& fabric, const std::map<model::PortRef, Row>& rows) {
  const auto samples = readings::new_samples<Row>();
  for (const auto& [at, row] : rows) samples->add(fabric.key(at), row);
  samples->seal();
  fabric.readings[Row::topic] = samples;
  fabric.topics.insert(Row::topic);
}

}  // namespace ibsh::test
