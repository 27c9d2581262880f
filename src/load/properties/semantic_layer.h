#pragma once

#include "load/properties/property_file.h"

// Semantic models, metrics and saved queries. plait does not query them; it carries them to the manifest.
namespace plait {

void add_semantic_model(Loading& loading, const Entry& entry, const Value& written, std::vector<Draft>& made);

// `owner` is the semantic model of a metric that is listed under a model; otherwise None.
Draft make_metric(Loading& loading, const Entry& entry, const Value& written, const YamlPlace& place,
                  const Value& owner = {});

Draft make_saved_query(Loading& loading, const Entry& entry);

// The newer spelling, where a model's own entry declares its semantic model and metrics.
void add_model_semantics(Loading& loading, const Entry& entry, const Value& properties, const Node& model,
                         std::vector<Draft>& made);

}  // namespace plait
