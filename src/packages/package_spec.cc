#include "packages/package_spec.h"

#include <algorithm>
#include <array>

#include "base/hash.h"
#include "base/secrets.h"
#include "value/json.h"
#include "value/yaml.h"

namespace plait {
namespace {

struct KindKeys {
  std::string_view key;
  std::string_view required;
  std::string_view optional;  // Besides `name`.
};

constexpr auto kKinds = std::to_array<KindKeys>({
    {"package", "version", "install_prerelease"},
    {"git", "", "revision warn-unpinned subdirectory"},
    {"private", "", "revision warn-unpinned subdirectory provider"},
    {"tarball", "name", ""},
    {"local", "", ""},
});

// A shorter lone user name, such as an organization's, is no token.
constexpr size_t kShortestToken = 16;

Strings keys_of(PackageKind kind) {
  const KindKeys& row = kKinds[static_cast<size_t>(kind)];
  Strings keys = split(cat(row.key, " ", row.required, " ", row.optional, " name"), ' ');
  std::erase(keys, "");
  return keys;
}

// The "user:password" or token before the host; empty where there is none.
std::string_view credentials_in(std::string_view url) {
  if (!url.starts_with("http://") && !url.starts_with("https://")) return {};
  url.remove_prefix(url.find("//") + 2);
  const size_t at = url.substr(0, url.find('/')).rfind('@');
  const std::string_view user = url.substr(0, at == std::string_view::npos ? 0 : at);
  return contains(user, ":") || user.size() >= kShortestToken ? user : std::string_view();
}

void register_credentials(std::string_view url) {
  const std::string_view credentials = credentials_in(url);
  register_secret(credentials);
  for (const std::string& part : split(credentials, ':')) {
    if (part.size() >= kShortestToken) register_secret(part);
  }
}

std::string without_credentials(std::string_view written) {
  const std::string_view credentials = credentials_in(written);
  if (credentials.empty() || contains(credentials, "{")) return mask_secrets(std::string(written));
  return mask_secrets(replace_all(written, cat(credentials, "@"), ""));
}

void check_keys(const PackageSpec& spec) {
  const Strings keys = keys_of(spec.kind);
  for (const Dict::Entry& entry : spec.fields.entries()) {
    const std::string key = entry.key.str();
    if (!includes(keys, key)) {
      spec.fail(cat("A `", key_of(spec.kind), "` entry has no key '", key, "'.", did_you_mean(key, keys)));
    }
  }
  for (const std::string_view key : {key_of(spec.kind), kKinds[static_cast<size_t>(spec.kind)].required}) {
    if (!key.empty() && !spec.fields[key].truthy())
      spec.fail(cat("This package needs a value for `", key, "`."));
  }
}

PackageSpec parse_spec(PackageSpec spec) {
  const auto* found = std::ranges::find_if(
      kKinds, [&](const KindKeys& row) { return spec.fields.entries().contains(row.key); });
  if (found == kKinds.end())
    spec.fail("A package needs one of the keys package, git, private, tarball and local.");
  spec.kind = static_cast<PackageKind>(found - kKinds.begin());
  spec.address = spec.text(found->key);
  const bool is_url = spec.kind != PackageKind::kHub && spec.kind != PackageKind::kLocal;
  spec.shown_address =
      without_credentials(is_url ? spec.written[found->key].string_or(spec.address) : spec.address);
  register_credentials(spec.address);
  check_keys(spec);
  return spec;
}

// As dbt reads a version or revision such as 7.
Value integers_as_text(const Value& field) {
  if (!field.is_list()) return field.is_int() && !field.is_bool() ? Value(field.str()) : field;
  List items;
  for (const Value& item : field.items()) items.push_back(integers_as_text(item));
  return Value::list(std::move(items));
}

}  // namespace

std::string_view key_of(PackageKind kind) { return kKinds[static_cast<size_t>(kind)].key; }

std::string PackageSpec::identity() const {
  if (kind == PackageKind::kTarball) return text("name");
  const bool has_suffix = kind == PackageKind::kGit && address.ends_with(".git");
  return cat(key_of(kind), " ", address.substr(0, address.size() - (has_suffix ? 4 : 0)), " ",
             text("subdirectory"));
}

void PackageSpec::fail(std::string_view message) const {
  throw Error(ErrorKind::kRuntime,
              cat(message, asked_by.empty() ? "" : cat(" (It is needed by ", asked_by, ".)")), location);
}

std::vector<PackageSpec> parse_package_specs(const PackageList& list, std::string_view asked_by) {
  const auto place = [&](const List& path) { return locate_in_yaml(list.file, path); };
  if (!list.rendered.is_none() && !list.rendered.is_list()) {
    throw Error(ErrorKind::kRuntime, "`packages` must be a list, with a dash before each package.",
                place({"packages"}));
  }
  std::vector<PackageSpec> specs;
  for (size_t i = 0; i < list.rendered.items().size(); ++i) {
    specs.push_back(
        parse_spec({.fields = list.rendered.items()[i],
                    .written = i < list.written.items().size() ? list.written.items()[i] : Value(),
                    .asked_by = std::string(asked_by),
                    .location = place({"packages", i})}));
  }
  return specs;
}

std::string fingerprint_of(const std::vector<PackageSpec>& specs) {
  Strings entries;
  for (const PackageSpec& spec : specs) {
    Dict entry;
    for (const std::string& key : keys_of(spec.kind)) entry.set(key, integers_as_text(spec.fields[key]));
    if (entry["name"].is_none()) entry.take("name");
    if (spec.kind == PackageKind::kHub && !spec.fields.entries().contains("install_prerelease")) {
      entry.set("install_prerelease", false);
    }
    entry.set("unrendered", spec.written);
    entries.push_back(to_json(std::move(entry), {.sort_keys = true}));
  }
  std::ranges::sort(entries);
  return sha1_hex(join(entries, "\n"));
}

}  // namespace plait
