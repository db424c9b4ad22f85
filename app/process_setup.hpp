#pragma once

namespace weft {

/// Resets the streams, signals and limits that weft may have inherited. To be called before any file is opened.
void prepare_process();

}  // namespace weft
