#pragma once

#include "history/series.h"

namespace ibsh::report {

/// What the report shows of the history.
struct Timeline {
  history::Window window;
  model::Fabric atlas;
  std::vector<history::Event> events;  ///< oldest first
  bool is_cut = false;                 ///< there were earlier ones
  std::vector<std::pair<history::Trend, std::vector<history::Point>>> worsening;
  std::size_t worsening_count = 0;  ///< of which those are the worst
};

/// Sections for the page.
std::string timeline_html(const Timeline& timeline);

}  // namespace ibsh::report
