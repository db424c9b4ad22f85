#pragma once

#include <map>

#include "core/files.hpp"
#include "study/snapshots.hpp"
#include "study/system.hpp"

namespace weft {

inline constexpr const char* platform_key = "platform";
/// Under `platform:`, this names a file of `scenarios/network/` that the program carries with it.
inline constexpr std::string_view shipped_prefix = "weft:";

/// The file under `platform:`, checked, and copied so that an edit during a run changes nothing.
class UserPlatform {
 public:
  /// Refuses, in one line, a file that SimGrid cannot load or that does not fit these values.
  UserPlatform(const Path& file, const Snapshots& snapshots, const System& system,
               const std::vector<const Values*>& shapes);

  /// The copy, as SimGrid can load it.
  [[nodiscard]] Path loadable() const { return scratch_ / "platform.xml"; }

  /// For a system that takes the platform as it is. SimGrid is slow to find the routes, so they are kept.
  [[nodiscard]] std::shared_ptr<const Fabric> surveyed(const Values& values) const;

  /// Runs a job in a worker that has loaded the file. If it fails, the file is refused with the cause.
  std::string with_engine(const std::function<std::string(const LoadedPlatform&)>& job) const;

 private:
  void check_edits(const Values& values) const;

  std::string name_;
  const System* system_;
  ScratchFolder scratch_;
  std::map<std::string, std::shared_ptr<const Fabric>> surveyed_;  ///< By fingerprint.
};

/// The fabric of a system that lays out its own platform, with its link times from a loaded file if there is one.
[[nodiscard]] Fabric laid_out_fabric(const System& system, const Values& values, const LoadedPlatform* file);

}  // namespace weft
