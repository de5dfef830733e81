#include "report/details.h"

#include "base/cells.h"
#include "model/reading.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

/// A column for each row of the reading, so that a cable's ends, or a switch's fans, stand side by side.
std::string reading_table(const model::Fabric& fabric, const model::Samples& samples,
                          std::span<const checks::Place> places) {
  const model::Reading& reading = samples.reading();
  std::string headings;
  std::vector<const void*> rows;
  for (const checks::Place& place : places) {
    if (reading.is_of_ports() != (place.port.value_or(0) > 0)) continue;
    const auto [first, last] = samples.places_of(fabric.key({place.node, place.port.value_or(0)}));
    for (std::size_t each = first; each < last; ++each) {
      rows.push_back(samples.row(each));
      headings += "<th>" + html_text(place_text(fabric, place));
    }
  }
  std::string body;
  for (const model::Field& field : reading.fields) {
    std::string cells;
    bool is_any_known = false;
    for (const void* row : rows) {
      const Value value = field.get(row);
      is_any_known |= !value.is_unknown();
      cells += "<td>" + html_text(cell_text(value, "?"));
    }
    if (is_any_known && field.role != model::Field::Role::time)
      body += fmt::format(R"(<tr><td title="{}">{}{})", html_text(field.help), field.name, cells);
  }
  if (body.empty()) return "";
  return fmt::format(R"(<div class="scroll"><table><thead><tr><th>{}{}</thead>{}</table></div>)", reading.topic.name(),
                     headings, body);
}

}  // namespace

std::string finding_details(const model::Fabric& fabric, std::span<const checks::Finding> findings) {
  std::string out;
  for (std::size_t i = 0; i < std::min(findings.size(), most_details); ++i) {
    const checks::Finding& finding = findings[i];
    if (!finding.at) continue;
    std::vector<checks::Place> places{*finding.at};
    if (finding.peer) places.push_back(*finding.peer);
    std::string tables;
    for (const auto& entry : fabric.readings) tables += reading_table(fabric, *entry.second, places);
    if (tables.empty()) continue;
    out += fmt::format(R"(<details id="detail-{0}"><summary>{0}. {1} at {2}</summary><div>{3}</div></details>)", i + 1,
                       html_text(finding.code), html_text(place_text(fabric, *finding.at)), tables);
  }
  return out;
}

}  // namespace ibsh::report
