{#- Builds a model in exactly the schema that it names, and a helper model or seed in its product's private schema. -#}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ (custom_schema_name or env_var('DPB_SCHEMA', target.schema)) | trim }}
{%- endmacro %}
