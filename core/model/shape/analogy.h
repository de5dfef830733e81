#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ibsh::model {

/// The name that is to `known` as `to` is to `from`, where those two differ only in their numbers: "leaf-01-02",
/// "leaf-03-02" and "leaf-01-01" give "leaf-03-01".
std::optional<std::string> name_by_analogy(std::string_view from, std::string_view to, std::string_view known);

}  // namespace ibsh::model
