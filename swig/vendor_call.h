#pragma once

#include "engine/request.h"
#include "swig/context.h"
#include "swig/ibis_vendor.h"

namespace ibsh::tcl {

/// One vs*, cr* or bbm* command: a request to each of its LIDs, all at once, and what became of each.
class VendorCall {
 public:
  using MakeRequest = std::function<engine::Request(Lid)>;
  using Show = std::function<std::string(const engine::Reply&)>;
  static constexpr int most_targets = 64;

  /// `failure` opens its error messages, as in ibis: "ERROR : Fail to write flash".
  VendorCall(Context& context, std::string_view command, std::string_view failure);

  /// Sends nothing unless every request can be made.
  VendorCall& send(std::uint32_t count, const LidList& lids, const MakeRequest& make);
  /// The reply of a lone target, which must be a good one.
  engine::Reply ask(std::uint16_t lid, const MakeRequest& make);

  /// Returns 0, or fails and names every target that did not succeed.
  int require_all() const;
  /// Fails if no target succeeded.
  const VendorCall& require_any() const;
  /// An element for each target: what `show` makes of its reply, or a TARGET_ERROR.
  std::string list(const Show& show, std::string_view silence = "Failed to obtain VS mad response") const;

 private:
  struct Target {
    Lid lid;
    engine::Reply reply;
    std::string trouble;  ///< empty for a success
  };

  Context& context_;
  std::string_view command_;
  std::string_view failure_;
  std::vector<Target> targets_;
};

/// "{vendor_key 0x0000000000000000}", with the key of a reply.
std::string key_pair(std::string_view name, const engine::Reply& reply);
/// "{size 0x1f}"
std::string hex_pair(std::string_view name, std::uint64_t value);

template <class Entry>
std::span<const std::uint8_t> bytes_of_list(const std::vector<Entry>& list) {
  return {reinterpret_cast<const std::uint8_t*>(list.data()), list.size() * sizeof(Entry)};
}

}  // namespace ibsh::tcl
