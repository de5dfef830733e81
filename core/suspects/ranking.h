#pragma once

#include "history/event.h"
#include "suspects/paths.h"

namespace ibsh::suspects {

struct Question {
  history::Window window;
  std::optional<model::Timestamp> failed_at;  ///< by the job's log
  model::Timestamp now;
};

struct Suspect {
  enum class Kind : std::uint8_t { link, switch_node, host, congestion };

  Kind kind = Kind::link;
  model::PortRef at;  ///< port 0 for a switch
  std::optional<model::PortRef> peer;
  model::Timestamp time;
  double score = 0;
  bool is_chronic = false;  ///< it was no better before the job
  std::string evidence;
  std::string hint;
};

std::string_view to_string(Suspect::Kind kind);

/// How far around the window the events must reach: back, to tell what is chronic, and on, to learn that a host which
/// went away was only restarting.
history::Window context_of(history::Window window);

/// Takes out the links between switches that were down for the whole window, and so carried nothing.
void drop_idle_links(model::Fabric& fabric, std::span<const history::Event> events, history::Window window);

/// Best first.
std::vector<Suspect> rank_suspects(const model::Fabric& fabric, const Job& job, const Paths& paths,
                                   std::span<const history::Event> events, const Question& question);

}  // namespace ibsh::suspects
