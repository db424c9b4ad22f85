#pragma once

#include "app/options.hpp"

namespace weft {

Exit run_command(const Options& options);
Exit predict_command(const Options& options);
Exit saturate_command(const Options& options);
Exit optimise_command(const Options& options);
Exit calibrate_command(const Options& options);
Exit validate_command(const Options& options);
Exit report_command(const Options& options);
Exit reproduce_command(const Options& options);
Exit check_command(const Options& options);
Exit platform_command(const Options& options);
Exit import_command(const Options& options);
Exit record_command(const Options& options);
Exit describe_command(const Options& options);

}  // namespace weft
