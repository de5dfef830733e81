#pragma once

#include "mgmt/sa.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// If the fabric's tables close a credit loop on one VL, asks the SA for the SLs of the few routes that close it. If
/// those differ, it asks for all that could close one, unless they are too many. What is not answered stays unknown.
void read_route_levels(mgmt::SaClient& sa, model::Fabric& fabric);

}  // namespace ibsh::collect
