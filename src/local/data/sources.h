#pragma once

#include <map>

#include "adapter/session.h"
#include "context/services.h"
#include "local/store/table.h"

// The tables that stand in for sources: from a file, from a sample, or without rows.
namespace plait::local {

inline constexpr std::string_view kDataFolder = "local_data";

// Of the sources that the nodes read, at any distance. None is one whose table the project builds.
std::vector<NodeId> sources_behind(const Services& services, std::vector<NodeId> nodes);

enum class SourceRows : uint8_t { kSome, kNone, kNoTable };

// Makes the tables that are missing or out of date; those without rows only if `makes_empty` says so.
std::map<NodeId, SourceRows> provide_sources(Services& services, Session& session,
                                             const std::vector<NodeId>& sources,
                                             const std::function<bool(NodeId)>& makes_empty);

Strings unclaimed_files(const Services& services);  // Those in local_data that are no source's.

// The columns that a source has locally, given those that the caches and its YAML say.
using SourceColumns =
    std::function<std::optional<sql::TableSchema>(const Node& source, const sql::TableSchema& known)>;
SourceColumns columns_of_files(const Services& services);  // Makes no table.

std::string sample_path(const Configuration& configuration, const Node& source);
std::string source_label(const Node& source);  // "shop.orders"

// The node's table, or null. Not inside a transaction.
TableRef find_table(Services& services, Session& session, const Node& node);

}  // namespace plait::local
