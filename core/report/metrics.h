#pragma once

#include "host/sysfs.h"
#include "model/fabric.h"

namespace ibsh::report {

// Prometheus's text format. Null stands for what could not be read at all. What is unknown has no sample.

std::string fabric_metrics(const model::Fabric* fabric);
std::string host_metrics(const host::Host* host);

}  // namespace ibsh::report
