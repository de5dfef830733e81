#pragma once

// What the routing commands share.

#include "commands/source.h"
#include "readings/adaptive_routing.h"
#include "routing/ends.h"
#include "routing/min_hop.h"

namespace ibsh::commands {

constexpr Option tables_option{"tables", "FILE", "take the tables from a dump by ibroute, dump_fts, OpenSM or ibsh"};
constexpr Option output_option{"output", "FILE", "write the tables to a file, in ibroute's format"};
constexpr Option adaptive_option{"adaptive", "", "take adaptive routing to be on, as for a file that cannot tell"};
constexpr Option dor_option{"dor", "", "as OpenSM's -R dor"};
constexpr Option shifting_option{"port-shifting", "", "as OpenSM's port_shifting"};
constexpr Option scatter_option{"scatter", "SEED", "as OpenSM's scatter_ports"};

/// Whether the command has to ask the switches for their tables.
bool reads_live_tables(const Arguments& arguments);

/// The fabric of `fabric_for`, with the tables of -tables if that is given. What could not be read is only of `topics`.
/// Unless the tables are live, it fails if those of `needed` are not there.
model::Fabric routed_fabric(Session& session, const Arguments& arguments, model::Topics topics,
                            const model::Topics& needed = {model::Topic::routes});

/// A sentence for under a table: `if_on` if the switches route adaptively, a caveat if that is unknown, or else
/// nothing.
std::string adaptive_note(const model::Fabric& fabric, std::string_view if_on);
void add_line(std::string& footer, std::string_view line);

routing::MinHopOptions min_hop_options(const Arguments& arguments);

/// Fails, before a sweep is spent, if -output cannot be written or names one of the command's inputs.
void check_output(const Session& session, const Arguments& arguments);
/// Writes the -output file, if there is one.
void write_table_file(const Session& session, const Arguments& arguments, const model::Fabric& fabric);

}  // namespace ibsh::commands
