#include "commands/history/history_commands.h"

#include "base/text.h"
#include "commands/output_file.h"
#include "history/event.h"

namespace ibsh::commands {

std::vector<Command> history_commands() {
  static const std::string events =
      "It sends no MAD. For a port it also draws the traffic, the waiting and the bit error rate, and lists what the "
      "cable that is in it did in other ports. The events are " +
      join(std::vector<std::string>(history::event_names().begin(), history::event_names().end()), ", ") + ".";
  const Option until{"until", "TIME", "the end of the time to look at; now by default"};
  const Option metrics{"metrics", "FILE", "write Prometheus' metrics to this file after each round"};
  return {
      {"record",
       {},
       {metrics, replace_option},
       "Add one round to the history",
       "It changes nothing on the fabric. The history is the file of --history, or else "
       "~/.local/state/ibsh/history.db; on the simulator it is then kept in memory. The first round reads everything, "
       "and later ones take at most three MADs for each linked port.",
       "dict get [ib record] round",
       record_round},
      {"watch",
       {},
       {{"interval", "SECONDS", "between rounds; 60 by default"},
        {"count", "N", "stop after this many rounds"},
        metrics,
        replace_option},
       "Keep adding rounds to the history, and print each event",
       "With the format json, each event is one object on a line. A round that fails is tried again at the next. On "
       "the simulator, rounds with -count go by its clock and take no time.",
       "ib watch -interval 10 -count 3",
       watch_fabric},
      {"history",
       {{"TARGET", Parameter::Kind::target, Parameter::Count::any}},
       {{"since", "TIME", "as in 15m, 03:12, yesterday or 2026-03-01T03:12; 24h by default"},
        until,
        {"cable", "SERIAL", "only the events of this cable or module, wherever it was"},
        {"count", "N", "the most events to list, which are the latest; 10000 by default"},
        {"rates", "", "list the ports' rates in place of events"},
        {"worsening", "", "list the ports whose bit error rate has risen fivefold, by default in 7 days"}},
       "List what has happened on the fabric",
       events,
       "ib record; ib sim flap leaf1/5; ib sim clock 60; ib record; ib history leaf1/5 -since 2h",
       list_history},
      {"suspects",
       {},
       {{"hosts", "LIST", "the job's hosts: a hostlist, or the output of sacct, squeue or scontrol show job"},
        {"log", "FILE", "take the hosts, adapters, peers and time from a job's NCCL or UCX errors"},
        {"since", "TIME", "when the job began, or the trouble; 15m by default"},
        until},
       "Rank the links and devices that could have hurt a job",
       "Only what lies on a shortest path among the job's hosts counts, and only in that time. What changed ranks "
       "above what was so before. Without a history it goes by what the devices remember. As a command it exits with "
       "1 if there is a suspect.",
       "ib record; ib sim flap host2/1; ib sim clock 60; puts [ib suspects -hosts {host[1-2]} -since 1m -format table]",
       find_suspects},
  };
}

}  // namespace ibsh::commands
