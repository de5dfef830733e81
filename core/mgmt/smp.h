#pragma once

#include <variant>

#include "engine/engine.h"
#include "wire/smp_fields.h"

namespace ibsh::mgmt {

using SmpPath = std::variant<DirectedRoute, Lid>;

/// "dr:0,1,5" or "LID 12"
std::string describe(const SmpPath& path);

/// A Get only reads. A Set may be repeated unless it orders a change of state; a trap has no reply.
engine::Request smp_request(const SmpPath& path, wire::Method method, std::uint16_t attribute_id,
                            std::uint32_t modifier = 0, const wire::SmpData& data = {});

/// The subnet management agent of one device, for callers that wait for each answer. Failures name the device.
class SmpClient {
 public:
  struct Block {
    std::uint32_t modifier = 0;
    wire::SmpData data{};
  };

  SmpClient(engine::Engine& engine, const SmpPath& path, std::string label)
      : engine_(&engine), path_(path), label_(std::move(label)) {}

  const SmpPath& path() const { return path_; }
  const std::string& label() const { return label_; }

  engine::Engine& engine() const { return *engine_; }

  /// The same agent, but each block is read until two readings agree.
  SmpClient reading_until_stable() const;
  /// That, and right before each Set it makes sure that the path still leads to the node with this GUID.
  SmpClient for_changing(Guid node) const;
  bool is_for_changing() const { return node_.has_value(); }

  /// Fails unless the path leads to the node with this GUID.
  void require_node(Guid node) const;

  /// Reads the blocks together, and returns them in the order of `modifiers`.
  std::vector<Block> get_blocks(std::uint16_t attribute_id, std::span<const std::uint32_t> modifiers) const;
  /// Returns the block as the device has it afterwards.
  wire::SmpData set_block(std::uint16_t attribute_id, const Block& block) const;

  template <class Layout>
  Layout get(std::uint32_t modifier = 0) const {
    return wire::recast<Layout>(get_blocks(Layout::id, {&modifier, 1}).front().data);
  }

  template <class Layout>
  Layout set(std::uint32_t modifier, const Layout& value) const {
    return wire::recast<Layout>(set_block(Layout::id, {modifier, wire::recast<wire::SmpData>(value)}));
  }

 private:
  std::vector<Block> get_once(std::uint16_t attribute_id, std::span<const std::uint32_t> modifiers) const;

  engine::Engine* engine_;
  SmpPath path_;
  std::string label_;
  bool reads_until_stable_ = false;
  std::optional<Guid> node_;
};

}  // namespace ibsh::mgmt
