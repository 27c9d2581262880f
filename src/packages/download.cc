#include "packages/download.h"

#include <curl/curl.h>
#include <unistd.h>

#include <cmath>
#include <memory>

#include "base/diagnostic.h"
#include "base/environment.h"
#include "base/interrupt.h"
#include "base/shared_library.h"
#include "base/text.h"
#include "base/version.h"

namespace plait {
namespace {

constexpr size_t kLargestDownload = size_t{1} << 30;
constexpr long kPatienceSeconds = 30;
constexpr long kMostRedirects = 10;
constexpr unsigned kAttempts = 4;
constexpr unsigned kFirstPauseMicroseconds = 200'000;

long patience_seconds() {
  const std::string text = environment_variable("DBT_HTTP_TIMEOUT").value_or("");
  if (text.empty()) return kPatienceSeconds;
  const double seconds = std::strtod(text.c_str(), nullptr);
  if (seconds > 0) return std::lround(std::ceil(std::min(seconds, 86'400.0)));
  throw Error(ErrorKind::kUsage,
              cat("Invalid value for DBT_HTTP_TIMEOUT: '", text, "' is not a number of seconds."));
}

struct Curl {
  SharedLibrary library{"libcurl.so.4", "Downloading packages needs libcurl (Debian and Ubuntu: libcurl4)."};
  decltype(&curl_easy_init) init = library.function<decltype(curl_easy_init)>("curl_easy_init");
  decltype(&curl_easy_cleanup) cleanup = library.function<decltype(curl_easy_cleanup)>("curl_easy_cleanup");
  decltype(&curl_easy_setopt) set = library.function<decltype(curl_easy_setopt)>("curl_easy_setopt");
  decltype(&curl_easy_perform) perform = library.function<decltype(curl_easy_perform)>("curl_easy_perform");
  decltype(&curl_easy_getinfo) info = library.function<decltype(curl_easy_getinfo)>("curl_easy_getinfo");
  decltype(&curl_easy_strerror) describe =
      library.function<decltype(curl_easy_strerror)>("curl_easy_strerror");
};

const Curl& curl() {
  static const Curl kLoaded;
  return kLoaded;
}

struct Response {
  CURLcode result = CURLE_OK;
  long status = 0;
  std::string body;

  bool may_pass() const {
    if (result != CURLE_OK) return result != CURLE_WRITE_ERROR && result != CURLE_PEER_FAILED_VERIFICATION;
    return status >= 500 || status == 429;
  }
  std::string failure() const {
    if (result == CURLE_WRITE_ERROR) return "it is larger than the limit of 1 GiB";
    return result != CURLE_OK ? curl().describe(result) : cat("the server answered ", status);
  }
};

size_t collect(const char* bytes, size_t /*one*/, size_t count, void* target) {
  std::string& body = *static_cast<std::string*>(target);
  if (body.size() + count > kLargestDownload) return 0;
  body.append(bytes, count);
  return count;
}

int should_stop(void* /*unused*/, curl_off_t /*total*/, curl_off_t /*done*/, curl_off_t /*to_send*/,
                curl_off_t /*sent*/) {
  return interrupted() ? 1 : 0;
}

Response get(const std::string& url) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl().init(), curl().cleanup);
  const auto set = [&](CURLoption option, auto value) { curl().set(handle.get(), option, value); };
  Response response;
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, cat("plait/", kVersion).c_str());
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMostRedirects);
  set(CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, patience_seconds());
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, patience_seconds());
  set(CURLOPT_WRITEFUNCTION, collect);
  set(CURLOPT_WRITEDATA, &response.body);
  set(CURLOPT_XFERINFOFUNCTION, should_stop);
  set(CURLOPT_NOPROGRESS, 0L);
  // Where dbt users name their company's certificates; the later one wins.
  for (const std::string_view name : {"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
    const std::string bundle = environment_variable(name).value_or("");
    if (!bundle.empty()) set(CURLOPT_CAINFO, bundle.c_str());
  }
  response.result = curl().perform(handle.get());
  curl().info(handle.get(), CURLINFO_RESPONSE_CODE, &response.status);
  throw_if_interrupted();
  return response;
}

}  // namespace

std::optional<std::string> download(const std::string& url, std::string_view what) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) {
    throw Error(ErrorKind::kRuntime, cat("The address of ", what, " must start with https:// or http://."));
  }
  Response response = get(url);
  for (unsigned attempt = 1; attempt < kAttempts && response.may_pass(); ++attempt) {
    usleep(kFirstPauseMicroseconds << (attempt - 1));
    response = get(url);
  }
  if (response.result == CURLE_OK && response.status == 200) return std::move(response.body);
  if (response.result == CURLE_OK && response.status == 404) return std::nullopt;
  throw Error(ErrorKind::kRuntime, cat("Cannot download ", what, ": ", response.failure(), "."));
}

}  // namespace plait
