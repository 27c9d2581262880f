{#
  A view is bound to the table it was made on, not to its name. Replacing a table therefore points
  its views at the new one; failing that, makes them anew. Nothing is dropped with CASCADE.
#}
{% macro postgres__plait_swap(staged, existing, relation) %}
  {% set readers = plait_dependents(existing, direct_only=true) if plait_lock_dependents(existing) else [] %}
  {% if not readers %}{{ return(default__plait_swap(staged, existing, relation)) }}{% endif %}

  {% for reader in readers if reader.name == staged.identifier and reader.schema | lower == staged.schema | lower %}
    {% do plait_refuse(relation ~ ' cannot become a view that reads itself') %}
  {% endfor %}
  {% set locked_out = readers | rejectattr('alterable') | map(attribute='label') | list %}
  {% if locked_out %}{{ return(plait_refill(staged, existing, locked_out)) }}{% endif %}

  {% if readers | rejectattr('redefinition') | list or not plait_repoint(staged, existing, relation, readers) %}
    {% set dependents = plait_drop_dependents(existing) %}
    {% do default__plait_swap(staged, existing, relation) %}
    {% do plait_reattach(relation, dependents) %}
  {% endif %}
  {{ return(false) }}
{% endmacro %}

{# Swaps the relations under views that stay as they are. Returns false, having changed nothing, if one does not fit. #}
{% macro plait_repoint(staged, existing, relation, readers) %}
  {% set retired = plait_spare_relation(existing, '__dbt_backup') %}
  {% set steps = [plait_rename_sql('table', existing, retired), plait_rename_sql('table', staged, relation)]
      + readers | map(attribute='redefinition') | list + [plait_drop_sql(retired)] %}
  {# A query locks a view before its table. Locking in that order too keeps from deadlocking with it. #}
  {% set body -%}
    begin
      execute {{ plait_text(readers | reverse | map(attribute='locking') | join(';\n')) }};
      execute {{ plait_text(steps | join(';\n')) }};
      perform set_config('plait.outcome', 'fits', true);
    exception when {{ plait_misfit_conditions() }} then
      perform set_config('plait.outcome', sqlerrm, true);
    end
  {%- endset %}
  {{ return(plait_run_block(body) == 'fits') }}
{% endmacro %}

{# The errors that mean an object no longer fits, unlike a deadlock, a timeout or a full disk. #}
{% macro plait_misfit_conditions() -%}
  syntax_error_or_access_rule_violation or data_exception or integrity_constraint_violation
  or dependent_objects_still_exist or feature_not_supported or object_not_in_prerequisite_state
{%- endmacro %}

{# Runs PL/pgSQL in the node's transaction, and returns what it left in the setting plait.outcome. #}
{% macro plait_run_block(body) %}
  {% set fence = '$plait_' ~ local_md5(body)[:8] ~ '$' %}
  {% set script = 'do ' ~ fence ~ '\n' ~ body ~ '\n' ~ fence ~ ";\nselect current_setting('plait.outcome')" %}
  {{ return(adapter.execute(script, auto_begin=true, fetch=true)[1][0][0]) }}
{% endmacro %}
