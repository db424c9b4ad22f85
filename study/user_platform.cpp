#include "study/user_platform.hpp"

#include "core/errors.hpp"
#include "core/text.hpp"
#include "platforms/edited_file.hpp"
#include "platforms/platform.hpp"
#include "platforms/simgrid/user_file.hpp"
#include "sim/engine.hpp"
#include "study/encoding.hpp"
#include "study/fingerprint.hpp"
#include "study/scenario/points.hpp"
#include "study/shipped.hpp"
#include "study/workers.hpp"

namespace weft {

namespace {

/// A file that a key names may be read from a copy, so its path does not count.
std::string shape_of(const System& system, const Values& values) {
  return fingerprint(system, values, [](const Parameter& parameter) {
    return parameter.role == Role::shape && parameter.kind != Kind::file;
  });
}

}  // namespace

UserPlatform::UserPlatform(const Path& file, const Snapshots& snapshots, const System& system,
                           const std::vector<const Values*>& shapes)
    : name_(file.string()), system_(&system) {
  write_file(loadable(), name_.starts_with(shipped_prefix)
                             ? shipped_file("network/" + name_.substr(shipped_prefix.size()))
                             : checked_simgrid_xml(snapshots.path_of(file)));
  for (const Values* values : shapes) {
    if (system.survey) {
      surveyed_[shape_of(system, *values)] = std::make_shared<Fabric>(decode_surveyed(with_engine(
          [&](const LoadedPlatform& loaded) { return encode_surveyed(system.survey(*values, loaded.contents())); })));
    } else {
      check_edits(*values);
      with_engine([&](const LoadedPlatform& loaded) {
        static_cast<void>(laid_out_fabric(system, *values, &loaded));
        return "";
      });
    }
  }
}

std::shared_ptr<const Fabric> UserPlatform::surveyed(const Values& values) const {
  return surveyed_.at(shape_of(*system_, values));
}

void UserPlatform::check_edits(const Values& values) const {
  try {
    check_edited_file(system_->platform(values), loadable());
  } catch (const InputError& error) {
    refuse("{}", replaced(error.what(), loadable().string(), name_));
  }
}

std::string UserPlatform::with_engine(const std::function<std::string(const LoadedPlatform&)>& job) const {
  try {
    return run_isolated(name_, [&] { return job(Engine(loadable())); });
  } catch (const InputError& error) {
    // SimGrid names the line in the copy, which is the same in the original.
    const std::string copy = absolute(loadable()).string();
    refuse("{}", replaced(replaced(error.what(), ": Parse error at " + copy, ""), copy, name_));
  }
}

Fabric laid_out_fabric(const System& system, const Values& values, const LoadedPlatform* file) {
  Platform platform = system.platform(values);
  if (file != nullptr) platform.adopt(*file);
  return system.fabric(values, platform);
}

}  // namespace weft
