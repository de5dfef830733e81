#pragma once

#include "model/reading.h"

namespace ibsh::readings {

/// Every reading that a file of this folder declares, by name.
model::Catalog catalog();
model::Topics all_topics();

/// Fails, with near names, if there is none.
const model::Reading& reading_named(std::string_view name);

/// An empty table of this reading, to fill and seal.
template <class Row>
std::shared_ptr<model::SamplesOf<Row>> new_samples() {
  return std::make_shared<model::SamplesOf<Row>>(reading_named(Row::topic.name()));
}

}  // namespace ibsh::readings
