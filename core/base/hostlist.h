#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ibsh {

/// The most names that a hostlist may stand for.
constexpr std::size_t most_hostlist_names = 65536;
/// The most bytes in each of them.
constexpr std::size_t longest_hostlist_name = 255;

/// Whether `text` has a comma or a bracket, and so is more than one plain name.
bool is_hostlist(std::string_view text);

/// The names in a Slurm hostlist such as "gpu[001-016,020],login1", in order and each once.
std::vector<std::string> expand_hostlist(std::string_view text);

/// The hostlist of these names, sorted and each once. Only a number that ends a name goes in brackets, which every
/// release of Slurm reads. Names must have no comma or bracket.
std::string compress_hostlist(std::vector<std::string> names);

}  // namespace ibsh
