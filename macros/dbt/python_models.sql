{# The Python that follows a model's own code and gives it the `dbt` argument. #}

{% macro resolve_model_name(input_model_name) %}
  {{ return(adapter.dispatch('resolve_model_name', 'dbt')(input_model_name)) }}
{% endmacro %}

{% macro default__resolve_model_name(input_model_name) %}{{ input_model_name }}{% endmacro %}

{% macro build_ref_function(model) %}
  {%- set relations = {} %}
  {%- for call in model.refs %}
    {%- set path = [call.get('package'), call['name']] | select | list %}
    {%- set found = ref(*path, v=call.get('version')) %}
    {%- set key = path | join('.') ~ ('.v' ~ call['version'] if call.get('version') else '') %}
    {%- do relations.update({key: resolve_model_name(found if found is string else found.render())}) %}
  {%- endfor %}
def ref(*path, dbt_load_df_function=None, version=None, v=None):
    if v or version:
        path += (f"v{v or version}",)
    return dbt_load_df_function({{ tojson(relations) }}[".".join(path)])
{% endmacro %}

{% macro build_source_function(model) %}
  {%- set relations = {} %}
  {%- for path in model.sources %}{% do relations.update({path | join('.'): resolve_model_name(source(*path))}) %}{% endfor %}
def source(*path, dbt_load_df_function):
    return dbt_load_df_function({{ tojson(relations) }}[".".join(path)])
{% endmacro %}

{% macro build_config_dict(model) %}
  {%- set settings = model.config %}
  {%- for variable, prefix, holder in [('config_dict', 'config', settings), ('meta_dict', 'meta', settings.get('meta') or {})] %}
    {%- set used = {} %}
    {%- for key, fallback in zip(settings.get(prefix ~ '_keys_used') or [], settings.get(prefix ~ '_keys_defaults') or []) %}
      {%- do used.update({key: holder.get(key, fallback)}) %}
    {%- endfor %}
{{ variable }} = {{ used }}
  {%- endfor %}
{% endmacro %}

{% macro py_script_postfix(model) %}
# What follows is generated.
{{ build_ref_function(model) }}
{{ build_source_function(model) }}
{{ build_config_dict(model) }}

class config:
    get = staticmethod(lambda key, default=None: config_dict.get(key, default))
    meta_get = staticmethod(lambda key, default=None: meta_dict.get(key, default))

    def __init__(self, *_, **__):
        """Settings were read when the project was parsed."""

class this:
    database, schema, identifier = {{ [this.database, this.schema, this.identifier] }}

    def __repr__(self):
        return {{ tojson(resolve_model_name(this)) }}

class dbtObj:
    config = config
    this = this()
    is_incremental = {{ is_incremental() }}

    def __init__(self, load_df_function):
        self._load = load_df_function

    def ref(self, *path, **version):
        return ref(*path, dbt_load_df_function=self._load, **version)

    def source(self, *path):
        return source(*path, dbt_load_df_function=self._load)

{{ py_script_comment() }}
{% endmacro %}

{% macro py_script_comment() %}{% endmacro %}
