{{ flags.FULL_REFRESH }} {{ flags.STORE_FAILURES }} {{ flags.FAIL_FAST }} {{ flags.INTROSPECT }} {{ flags.WARN_ERROR }}
{% if execute %}
    {{ factorial(3) }}
    {{ adapter.config.vars.to_dict().discount }} {{ adapter.config.quoting }} {{ adapter.config.on_run_end }}
    {{ adapter.config.credentials.schema }} {{ invocation_args_dict.validate_macro_args }}
{% endif %}
