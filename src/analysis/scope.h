#pragma once

#include "analysis/inputs/embedded_engine.h"
#include "analysis/inputs/source_schemas.h"
#include "analysis/nodes/altering_hooks.h"
#include "analysis/nodes/property_places.h"
#include "analysis/nodes/stand_ins.h"
#include "analysis/order.h"

namespace plait {

// What the nodes of one analysis share. Its templates have their own adapter, which never connects, and
// their own `graph`, so that nothing they do can reach a run in the same process.
struct Scope {
  Scope(const Configuration& loaded, const Manifest& manifest, const std::vector<NodeId>& wanted,
        const AnalysisOptions& options);

  const Manifest& manifest;
  const Configuration configuration;
  const std::unique_ptr<Adapter> adapter;
  const sql::Dialect& dialect;
  Services services;
  const RelationIndex relations;
  NodeOrder order;
  const AlteringHooks hooks;
  WarehouseReader reader;
  EmbeddedEngine embedded{dialect};
  SourceSchemas sources;
  StandIns stand_ins{*this};
  PropertyPlaces places;
  std::vector<uint8_t> has_names_from_data = std::vector<uint8_t>(manifest.nodes.size());  // Like `nodes`.
  std::vector<NodeAnalysis> nodes;  // By NodeId. An entry is written by its own node's task.
};

}  // namespace plait
