#include "model/files/cable_claims.h"

#include "base/error.h"
#include "model/traits.h"

namespace ibsh::model {

namespace {

bool widths_differ(const wire::Rate& a, const wire::Rate& b) { return a.width && b.width && *a.width != *b.width; }

bool speeds_differ(const wire::Rate& a, const wire::Rate& b) {
  // FDR10 reads as QDR on a device that cannot be asked about it.
  const auto comparable = [](wire::Speed speed) { return speed == wire::fdr10 ? wire::qdr : speed; };
  return a.speed && b.speed && comparable(*a.speed) != comparable(*b.speed);
}

void note_disagreement(Fabric& fabric, PortRef at, std::string_view how) {
  fabric.gaps.push_back(
      {at, fmt::format("the ends of its cable disagree in the file: {}", how), {}, Gap::Kind::changed});
}

void connect_agreed(Fabric& fabric, PortRef a, PortRef b, const CableClaims& claims) {
  fabric.connect(a, b);
  wire::Rate& here = fabric.port(a).rate;
  wire::Rate& there = fabric.port(b).rate;
  const std::string rates = rate_disagreement(here, there);
  if (rates.empty()) return;
  note_disagreement(fabric, a, fmt::format("lines {} and {} have {}", claims.at(a).line, claims.at(b).line, rates));
  if (widths_differ(here, there)) here.width = there.width = std::nullopt;
  if (speeds_differ(here, there)) here.speed = there.speed = std::nullopt;
}

std::string account_of(const Fabric& fabric, const CableClaims::value_type& claim) {
  return fmt::format("line {} leads from {} to {}", claim.second.line, fabric.label(claim.first),
                     fabric.label(claim.second.to));
}

}  // namespace

std::string rate_disagreement(const wire::Rate& here, const wire::Rate& there) {
  return widths_differ(here, there) || speeds_differ(here, there) ? rate_text(here) + " and " + rate_text(there) : "";
}

void connect_claimed(Fabric& fabric, const CableClaims& claims) {
  CableClaims doubtful;
  std::map<PortRef, PortRef> doubtful_by_target;
  for (const auto& [at, claim] : claims) {
    if (const auto back = claims.find(claim.to); back == claims.end() || back->second.to != at) {
      doubtful.emplace(at, claim);
      doubtful_by_target.emplace(claim.to, at);
    } else if (at <= claim.to) {
      connect_agreed(fabric, at, claim.to, claims);
    }
  }
  // Each end knows its own number best.
  for (const auto& claim : doubtful) {
    const auto other = doubtful_by_target.find(claim.first);
    if (other == doubtful_by_target.end() || other->second.node != claim.second.to.node) continue;
    if (fabric.port(claim.first).peer || fabric.port(other->second).peer) continue;
    fabric.connect(claim.first, other->second);
    note_disagreement(fabric, std::min(claim.first, other->second),
                      account_of(fabric, *doubtful.find(other->second)) + ", but " + account_of(fabric, claim));
  }
  for (const auto& claim : doubtful) {
    if (fabric.port(claim.first).peer) continue;
    const auto back = claims.find(claim.second.to);
    note_disagreement(fabric, claim.first,
                      account_of(fabric, claim) + ", but " +
                          (back == claims.end() ? "that port lists no cable" : account_of(fabric, *back)));
  }
}

}  // namespace ibsh::model
