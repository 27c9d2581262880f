#pragma once

#include <optional>
#include <string>

namespace plait {

// The body at an http or https URL; nullopt where the server has nothing there. A failure that may pass is
// tried again. Messages name `what`, never the URL, which may be signed.
std::optional<std::string> download(const std::string& url, std::string_view what);

}  // namespace plait
