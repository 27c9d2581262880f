#pragma once

#include "adapter/table.h"
#include "analysis/nodes/tables.h"

namespace plait {

inline constexpr std::string_view kMadeUpValue = "plaitvalue";

// Answers what a template asks of the warehouse: about relations and columns from the inferred schemas, as
// if the node's parents had just been built, and about data through the reader. Nothing is ever written.
class Introspection final : public Interceptor {
 public:
  // What the render's result rests on.
  struct Record {
    std::string unanswered;  // The first question without an answer, as in "the columns of x".
    bool guessed = false;    // An answer may not be the one that a run would get.
    bool read_data = false;
    bool got_no_rows = false;  // Which may only mean that a table is not filled yet.
    bool got_null = false;     // Likewise.
    bool saw_a_part = false;   // Of the rows that a run will see.
    bool asked_about_itself = false;
    Strings words;       // The texts among the data, which may have become names.
    bool wrote = false;  // Or rather, tried to.
  };

  Introspection(Scope& scope, Tables& tables) : scope_(scope), tables_(tables) {}

  Record take_record();
  void make_up_data() { makes_up_data_ = true; }
  void leave_warehouse_alone() { may_ask_ = false; }
  Value columns_of(const Value& relation);

  std::optional<Value> call(std::string_view method, const Args& args) override;
  Executed execute(std::string_view sql, const ExecuteOptions& options,
                   const std::function<Executed()>& send) override;
  void before_sending() override { give_up("a statement's result"); }

 private:
  [[noreturn]] void give_up(std::string question);
  Value find_relation(const RelationName& name);
  Value list_relations(const std::optional<std::string>& database, const std::string& schema);
  Value existing(const RelationName& name, std::string_view type) const;
  const Node* node_named(const RelationName& name) const;
  std::vector<DescribedTable> describe_schema(const RelationName& name);
  std::optional<sql::TableSchema> columns_of_query(std::string_view sql);
  Executed rows_of(std::string_view sql);
  void note_data(const Table& rows);

  Scope& scope_;
  Tables& tables_;
  Record record_;
  std::shared_ptr<bool> read_unknown_type_ = std::make_shared<bool>();
  bool makes_up_data_ = false;
  bool may_ask_ = true;
};

}  // namespace plait
