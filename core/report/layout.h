#pragma once

#include <map>

#include "model/shape/shape.h"

namespace ibsh::report {

/// By its middle.
struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double top() const { return y - (height / 2); }
  double bottom() const { return y + (height / 2); }
};

struct Label {
  std::string text;
  bool is_upright = false;  ///< it reads from the bottom up
};

struct PlacedNode {
  Box box;
  Label label;                      ///< empty where there is no room
  std::size_t frame = 0;            ///< cables between two frames are drawn only if they are bad
  std::optional<Box> folded_hosts;  ///< a switch's hosts, if they have no places of their own
};

struct Frame {
  Box box;
  std::string title;
  std::string remark;
};

struct TierCaption {
  double y = 0;
  std::string text;
};

/// A line under the leaves of one unit or pod.
struct Bracket {
  double left = 0;
  double right = 0;
  double y = 0;
  std::string text;
};

/// Where everything goes in a picture of the fabric. A small one has a row for each tier. A large one has a frame for
/// its top tier, and one for each pod below it.
struct Layout {
  static constexpr double width = 1200;
  double height = 0;
  std::map<model::NodeId, PlacedNode> nodes;
  std::map<model::NodeId, PlacedNode> absent_leaves;  ///< by their ids in switch_rows.h
  std::vector<Frame> frames;
  std::vector<Bracket> brackets;
  std::vector<TierCaption> captions;
};

Layout lay_out(const model::Fabric& fabric, const model::Shape& shape);

}  // namespace ibsh::report
