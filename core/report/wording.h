#pragma once

#include <initializer_list>

#include "checks/finding.h"

namespace ibsh::report {

/// `text`, with each of these characters replaced.
std::string escaped(std::string_view text, std::initializer_list<std::pair<char, std::string_view>> replacements);

/// Safe between HTML's tags, and in a quoted attribute.
std::string html_text(std::string_view text);

/// A table's rows, which are HTML. A browser lays out only the first, and page.js finds the rest in the template.
std::string table_body(std::span<const std::string> rows);

/// "leaf2/5", or "leaf2" for a node as a whole.
std::string place_text(const model::Fabric& fabric, const checks::Place& place);

/// Gives nodes that share a name, as with factory descriptions, the end of their GUID too.
void tell_names_apart(model::Fabric& fabric);

/// For each node, 1; for a second node with one GUID, 2, and so on.
std::vector<unsigned> copy_numbers(const model::Fabric& fabric);

/// What a link can carry each way, after encoding.
std::optional<double> bytes_per_second(const wire::Rate& rate);

}  // namespace ibsh::report
