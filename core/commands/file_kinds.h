#pragma once

#include <string>
#include <string_view>

namespace ibsh::commands {

/// What a command writes, and how an existing file is known to be the same kind of thing.
struct FileKind {
  std::string_view name;
  /// Null for plain bytes, which nothing tells from any other file.
  bool (*describes)(const std::string& path) = nullptr;
  /// Whether such a file says that it lacks something. Null if the newest one is always the most useful.
  bool (*is_partial)(const std::string& path) = nullptr;
};

extern const FileKind snapshot_file;
extern const FileKind bundle_file;
extern const FileKind topology_file;
extern const FileKind graph_file;
extern const FileKind slurm_file;
extern const FileKind table_file;
extern const FileKind metrics_file;
extern const FileKind report_file;
extern const FileKind made_up_image_file;
extern const FileKind ibis_log_file;
extern const FileKind plain_bytes;

}  // namespace ibsh::commands
